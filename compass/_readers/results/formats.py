"""Recognises a result file, and gives its usable runs. A new format is one module and one row of `_READERS`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Protocol

from compass._base.errors import CompassError, Place, Problem, error, show, suggest
from compass._base.notices import notice
from compass._model.results import FORMATS, ROWS
from compass._readers.results import (
    avalanche_csv,
    avalanche_log,
    facil,
    gem,
    json_file,
    long_table,
    mammoth,
    numpy_file,
    pycil,
    table,
)
from compass._readers.results.frame import Frame
from compass._readers.results.runs import Choice, Run
from compass._readers.results.source import Source


class NoCompleteRun(CompassError):
    """Among several files, such a one is left out."""


class Reader(Protocol):
    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source, choice: Choice) -> list[Run]: ...


# The first that recognises a file reads it. A format that the user names falls back on its last module.
# The last column says whether `head` applies.
_READERS: tuple[tuple[Reader, tuple[str, ...], bool], ...] = (
    (numpy_file, ("table",), True),
    (json_file, ("table", "avalanche"), True),
    (mammoth, ("mammoth",), False),
    (pycil, ("pycil",), True),
    (avalanche_csv, ("avalanche",), True),
    (avalanche_log, ("avalanche",), True),
    (gem, ("gem",), False),
    (long_table, ("long",), True),
    (facil, ("facil",), False),
    (table, ("table",), False),
)
_LISTED = 12
_CHOOSE = 'Choose one with "run" in "scores" (--run N for a bare file).'


def read_file(path: Path, choice: Choice) -> list[Run]:
    """The runs to average."""
    source = Source(path)
    try:
        reader, has_heads = _reader(source, choice)
        if not has_heads:
            choice.refuse_head(source.place)
        runs = reader.read(source, choice)
        return select(runs, choice, source.place)
    except MemoryError:
        raise source.error("The file does not fit in memory.", "Keep only the runs that you report.") from None


def _reader(source: Source, choice: Choice) -> tuple[Reader, bool]:
    for name, value, known in (("format", choice.format, FORMATS), ("rows", choice.rows, ROWS)):
        if value is not None and value not in known:
            raise source.error(f"{show(value)} is not a choice of {name}.", suggest(str(value), known))
    if not source.head.strip() and source.size == len(source.start):
        raise source.error("The file is empty.", "Check whether the run wrote its results.")
    if re.match(rb"\x80[\x02-\x05]|\([dl]p[01]\r?\n|cnumpy", source.start):
        raise source.error("This is a pickle, which could run code, so it is never read.", numpy_file.SAVE_NUMBERS)
    if source.head.startswith("version https://git-lfs"):
        raise source.error("This is a pointer of Git LFS, not the file.", "Fetch the file with git lfs pull.")
    if source.start.startswith(b"\x1f\x8b"):
        raise source.error("The file is compressed.", "Unpack it with gunzip.")
    candidates = [(reader, has_heads) for reader, names, has_heads in _READERS if choice.format in (None, *names)]
    for reader, has_heads in candidates:
        if reader.recognises(source):
            return reader, has_heads
    if "\0" in source.head:
        raise Frame.unknown(source)
    return candidates[-1]


def select(runs: list[Run], choice: Choice, place: Place) -> list[Run]:
    """The run that was asked for, or all complete ones if they repeat one experiment."""
    if choice.rows == "tasks" and not all(run.is_plain for run in runs):
        raise error("This format says itself which index is time.", 'Leave out "rows" (--rows).', place)
    if len(runs) > 1:
        for number, run in enumerate(runs, 1):
            run.name = f"run {number}"
    if choice.run is not None:
        if not 1 <= choice.run <= len(runs):
            fix = f'Set "run" (--run) to a number from 1 to {max(len(runs), 1)}.'
            raise error(f"There is no run {choice.run}.", fix, place)
        runs = [runs[int(choice.run) - 1]]
    complete = [run for run in runs if not run.lack()]
    lacks = _listing([f"{_called(run)}: {run.lack()}" for run in runs if run.lack()])
    if not complete:
        fix = "A run needs each task's score just after its training, and after the last step. Use a finished run."
        raise NoCompleteRun(Problem(f"No run is complete: {lacks or 'there are no scores'}.", fix, place))
    longest = max(runs, key=lambda run: max(run.planned, len(run.scores)))
    # A run that stopped after two tasks of five looks like a complete run of two.
    if longest.lack() and all(len(run.scores) < max(longest.planned, len(longest.scores)) for run in complete):
        listed = _listing([f"{_called(run)}: {describe(run, [])}" for run in complete])
        message = f"The longest run is incomplete ({_called(longest)}: {longest.lack()}), as may be {listed}."
        raise error(message, _CHOOSE, place)
    if len(complete) < len(runs):
        notice(f"{len(runs) - len(complete)} of {len(runs)} runs are incomplete and left out: {lacks}.", place)
    differing = differences(complete)
    if differing or len({len(run.scores) for run in complete}) > 1:
        listed = _listing([f"{_called(run)}: {describe(run, differing)}" for run in complete])
        message = f"The runs are not repeats of one experiment, so they are not averaged: {listed}."
        raise error(message, _CHOOSE, place)
    return complete


def differences(runs: list[Run]) -> list[str]:
    """The settings in which the runs differ."""
    keys = dict.fromkeys(key for run in runs for key in run.settings)
    return [key for key in keys if len({run.settings.get(key) for run in runs}) > 1]


def describe(run: Run, keys: list[str]) -> str:
    settings = [f"{key[:40]} {run.settings.get(key, 'unset')[:40]}" for key in keys[:4]]
    return ", ".join([f"{len(run.scores)} task{'s' * (len(run.scores) > 1)}", *settings])


def _called(run: Run) -> str:
    return (run.name or "the run") + (f" (line {run.place.line})" if run.name and run.place.line else "")


def _listing(parts: list[str]) -> str:
    return "; ".join(parts[:_LISTED]) + (f"; and {len(parts) - _LISTED} more" if len(parts) > _LISTED else "")
