"""A result file's numbers as a `results` object that needs no file."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

from compass._base.errors import Place
from compass._base.notices import notice, warn
from compass._readers.results.formats import read_file
from compass._readers.results.orientation import TRANSPOSED, looks_transposed, matrix_run
from compass._readers.results.runs import Choice, Run
from compass._readers.results.scores import check_alike
from compass.metrics._checks import Array


def inline_results(paths: list[Path], choice: Choice) -> dict[str, Any]:
    runs = [run for path in paths for run in read_file(path, choice)]
    higher, place = not runs[0].is_loss, Place(runs[0].place.file)
    check_alike(runs, higher, lambda _: place)
    for remark in dict.fromkeys(remark for run in runs for remark in run.remarks):
        notice(remark, place)
    if choice.rows is None and any(run.is_plain and looks_transposed(run.scores, higher) for run in runs):
        warn(TRANSPOSED, place)

    scores: Any = _one_or_all([[_ragged(row) for row in run.scores] for run in runs])
    if not all(_reads_the_same(run, higher) for run in runs):
        scores = {"values": scores, "rows": "time", "zeros": "measured"}
    results: dict[str, Any] = {"scores": scores}
    for key in ("untrained", "test_sizes"):
        recorded = [getattr(run, key) for run in runs]
        if all(values is not None for values in recorded):
            lists = [_with_nulls(values) for values in recorded]
            results[key] = lists[0] if all(values == lists[0] for values in lists) else lists
    if not higher:
        results["higher_is_better"] = False
    return results


def _reads_the_same(run: Run, higher: bool) -> bool:
    again = matrix_run(run.scores, Place(), Choice())
    return not (again.remarks or again.defect or looks_transposed(run.scores, higher))


def _one_or_all(matrices: list[Any]) -> Any:
    return matrices[0] if len(matrices) == 1 else matrices


def _with_nulls(values: Array) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]


def _ragged(row: Array) -> list[float | None]:
    values = _with_nulls(row)
    while values and values[-1] is None:
        values.pop()
    return values
