"""Result files' numbers as a `results` object that needs no file."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from compass._base.errors import Place, error
from compass._base.notices import collect
from compass._model.reading import Reading
from compass._model.run import Run
from compass._results.doubtful_runs import remark_on
from compass._results.evaluate import evaluate
from compass._results.formats import registry
from compass._results.join import join
from compass._results.read_runs import runs_of_file
from compass._results.result_file import ResultFile
from compass._results.select import check_alike, finished
from compass.metrics._checks import Array


def inline_results(files: list[tuple[str, bytes]], reading: Reading) -> dict[str, Any]:
    """The runs of these files, each a name with its content. The object gives the same metrics without a notice."""
    found = [
        run
        for name, content in files
        for run in runs_of_file(ResultFile(Path(name), content=content), reading, registry.read)
    ]
    runs, place = finished(found), Place(files[0][0])
    higher = not runs[0].is_loss
    check_alike(runs, higher)
    joined = join(runs, None, lambda _: place)
    remark_on(runs, {}, reading, higher, lambda _: place)
    if len({run.holds for run in runs}) > 1:
        raise error("Some runs hold a matrix, and others less.", "Give runs of one kind.", place)

    keys: dict[str, Any] = {}
    if runs[0].holds != "matrix":
        keys["holds"] = runs[0].holds
    is_one_order = not joined.orders_differ
    if is_one_order and (joined.is_named or runs[0].held_out):
        keys["tasks"] = list(joined.tasks)
    values = [_lists(run) if is_one_order and not run.held_out else _table(run) for run in runs]
    results: dict[str, Any] = {"scores": {"values": _one_or_all(values), **keys} if keys else _one_or_all(values)}
    if not is_one_order and not keys:
        results["scores"] = {"values": values}
    results |= _recorded(runs, joined.tasks, joined.places)
    if not higher:
        results["higher_is_better"] = False
    if not _is_read_in_silence(results):
        pinned = {"values": _one_or_all(values), **keys, "rows": "time", "zeros": "measured"}
        results["scores"] = pinned
    return results


def _is_read_in_silence(results: Mapping[str, Any]) -> bool:
    try:
        with collect() as said:
            evaluate(results, Path(), lambda _: Place())
    except ValueError:
        return False
    return not said


def _lists(run: Run) -> list[Any]:
    if run.matrix is None:
        return _with_nulls(run.curve)
    return _with_nulls(run.matrix[-1]) if run.holds == "final" else [_ragged(row) for row in run.matrix]


def _table(run: Run) -> str:
    """As CSV, which keeps the names of this run's own tasks."""
    columns = [*([] if run.matrix is None else run.matrix.T), *(scores[1:] for scores in run.held_out.values())]
    rows = [_with_nulls(row) for row in np.transpose(columns)]
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    if run.holds == "final":
        writer.writerows([[*run.tasks, *run.held_out], rows[-1]])
    else:
        writer.writerow(["after", *run.tasks, *run.held_out])
        writer.writerows([step, *row] for step, row in zip(run.tasks or range(1, len(rows) + 1), rows, strict=True))
    return stream.getvalue()


def _recorded(runs: list[Run], tasks: tuple[str, ...], places: list[list[int]]) -> dict[str, Any]:
    """What the files hold beside the scores."""
    found = {}
    for key in ("untrained", "test_sizes", "curve"):
        lists: list[Any] = []
        for run, own in zip(runs, places, strict=True):
            if (values := getattr(run, key)) is None or (key == "curve" and run.holds == "curve"):
                break
            lists.append(_with_nulls(values if key == "curve" else values[np.argsort(own).astype(int)]))
            if key == "untrained" and run.held_out:
                baselines = _with_nulls(np.array([scores[0] for scores in run.held_out.values()]))
                lists[-1] = dict(zip((*tasks, *run.held_out), lists[-1] + baselines, strict=True))
        else:
            found[key] = lists[0] if all(values == lists[0] for values in lists) else lists
    return found


def _one_or_all(runs: list[Any]) -> Any:
    return runs[0] if len(runs) == 1 else runs


def _with_nulls(values: Array | None) -> list[float | None]:
    return [None if math.isnan(value) else value for value in ([] if values is None else values.tolist())]


def _ragged(row: Array) -> list[float | None]:
    values = _with_nulls(row)
    while values and values[-1] is None:
        values.pop()
    return values
