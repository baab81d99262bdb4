"""The metrics for programs, as JSON and CSV. Numbers keep all their digits."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from compass._model.method import Description, Method
from compass._model.results import Computed, Evaluation, Given
from compass._render.metrics.marks import reason
from compass.metrics._table import METRICS


def entries(description: Description) -> list[dict[str, Any]]:
    return [_entry(method) for method in description.methods]


def as_json(description: Description) -> str:
    return json.dumps({"entries": entries(description)}, indent=2, allow_nan=False) + "\n"


def _entry(method: Method) -> dict[str, Any]:
    found = method.evaluation or Evaluation()
    metrics = {name: _computed(name, computed) for name, computed in found.metrics.items()}
    for key, given in found.given.items():
        if key in metrics:
            metrics[key]["given"] = _given(given)
        else:
            metrics[key] = _given(given) | {"origin": "given", "fills": key}
    return {
        "label": method.label.text,
        "runs": found.runs,
        "tasks": found.tasks,
        "higher_is_better": found.higher_is_better,
        "metrics": metrics,
        "left_out": {name: why for name, why in found.left_out.items() if name not in metrics},
        "printed": [asdict(printed) for printed in found.printed],
        "outer_level": dict(method.marks),
        "reasons": {measure: reason(method, measure) for measure in method.marks},
    }


def _computed(name: str, computed: Computed) -> dict[str, Any]:
    item: dict[str, Any] = {"value": computed.value.mean, "std": computed.value.std, "unit": computed.unit or None}
    item |= {"origin": "computed", "fills": METRICS[name].fills, "inputs": list(computed.inputs)}
    if computed.per_run:
        item["per_run"] = list(computed.per_run)
    if computed.per_task:
        item["per_task"] = [value and value.mean for value in computed.per_task]
        item["per_task_std"] = [value and value.std for value in computed.per_task]
    return item


def _given(given: Given) -> dict[str, Any]:
    value, std = (list(part) if isinstance(part, tuple) else part for part in (given.value, given.std))
    return {"value": value, "std": std, "unit": given.unit or None}


def as_csv(description: Description, per_task: bool) -> str:
    """One line a value, so that the columns are the same for every description."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["label", "metric", "task", "value", "std", "unit", "runs", "origin"])
    for method in description.methods:
        for row in _rows(method.evaluation or Evaluation(), per_task):
            writer.writerow(map(_inert, (method.label.text, *row)))
    return stream.getvalue()


def _rows(found: Evaluation, per_task: bool) -> Iterator[tuple[object, ...]]:
    for name, computed in found.metrics.items():
        rest = (computed.unit, len(computed.per_run) or None, "computed")
        yield name, None, computed.value.mean, computed.value.std, *rest
        for task, value in enumerate(computed.per_task if per_task else (), 1):
            if value:
                yield name, task, value.mean, value.std, *rest
    for key, given in found.given.items():
        if not isinstance(given.value, tuple):
            yield key, None, given.value, given.std, given.unit, None, "given"
            continue
        for task, item, std in given.series:
            yield key, task + 1, item, std, given.unit, None, "given"


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula; after an apostrophe it is text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
