"""GEM's result file: the untrained row, a bar, the matrix, and summary lines (metrics/metrics.py)."""

from __future__ import annotations

import re

import numpy as np

from compass._base import limits
from compass._readers.results.cells import NUMBER, logged_number
from compass._readers.results.orientation import matrix_run
from compass._readers.results.runs import Choice, Figure, Run, too_many_tasks
from compass._readers.results.source import Source
from compass.metrics._checks import Array

_BAR = re.compile(r"\d[ \t]*\n+[ \t]*\|[ \t]*$", re.MULTILINE)
_SUMMARY = re.compile(rf"(Final Accuracy|Backward|Forward):\s*({NUMBER})")
_ROUNDING = 1.6e-4  # A difference of two cells, and the figure itself, each with four decimals.


def recognises(source: Source) -> bool:
    return bool(_BAR.search(source.head))


def read(source: Source, choice: Choice) -> list[Run]:
    untrained: Array | None = None
    before = (0, "")
    rows: list[Array] = []
    printed: dict[str, float] = {}
    for number, line in source.lines():
        text = line.strip()
        if text == "|":
            if untrained is not None:
                raise source.error("A second run begins here.", "Keep one run in each file, as GEM does.", number)
            untrained = _row(source, *before)
        elif untrained is None:
            before = (number, text) if text else before
        elif summary := _SUMMARY.fullmatch(text[:100]):
            printed[summary[1]] = float(summary[2])
        elif text and ":" not in text and not text.startswith("#") and len(rows) <= len(untrained):
            if len(rows) == len(untrained) and text[0].isalpha():
                continue
            rows.append(_row(source, number, text))
            if len(rows[-1]) != len(untrained):
                message = f"The row has {len(rows[-1])} scores, and the untrained row has {len(untrained)}."
                raise source.error(message, "Check whether the file was cut short.", number)
    if untrained is None or not rows:
        fix = "GEM writes the untrained scores, a line with |, and then one row for each task."
        raise source.error("The file has no scores below a line with a bar.", fix)

    run = matrix_run(np.array(rows), source.place, Choice(rows="time", zeros=choice.zeros))
    run.untrained, run.is_plain = untrained, False
    run.figures = _figures(printed, np.array(rows), untrained)
    return [run]


def _row(source: Source, number: int, text: str) -> Array:
    cells = text.split(None, limits.TASKS)
    if len(cells) > limits.TASKS:
        raise too_many_tasks("The number of columns", source.at(number))
    return np.array([logged_number(source, cell, number, f"in column {i}") for i, cell in enumerate(cells, 1)])


def _figures(printed: dict[str, float], scores: Array, untrained: Array) -> list[Figure]:
    tasks = len(scores)
    convention = f"GEM divides by T = {tasks}, and the definition by T - 1"
    backward = float((scores[-1] - scores.diagonal()).sum()) / tasks
    forward = float((scores.diagonal(1) - untrained[1:]).sum()) / tasks
    known = {
        "Final Accuracy": ("average_performance", "", None),
        "Backward": ("backward_transfer", convention, (backward, backward)),
        "Forward": ("forward_transfer", convention, (forward, forward)),
    }
    return [Figure(name, value, known[name][0], _ROUNDING, *known[name][1:]) for name, value in printed.items()]
