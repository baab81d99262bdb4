"""The metrics for programs, as JSON and CSV, and the observations behind them. Numbers keep all their digits."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from compass._model.method import Description, Method
from compass._model.results import NO_BENCHMARK, Computed, Evaluation, Given
from compass._model.results_schema import MEASURES
from compass._tables.csv_text import csv_text
from compass._tables.mark_reasons import reason
from compass.metrics._table import METRICS


def entries(description: Description) -> list[dict[str, Any]]:
    return [_entry(method) for method in description.methods]


def as_json(description: Description) -> str:
    return json.dumps({"entries": entries(description)}, indent=2, allow_nan=False) + "\n"


def records(description: Description) -> list[dict[str, Any]]:
    return [
        {
            "method": method.label.text,
            "benchmark": name or None,
            "run": number,
            "step": step,
            "task": task,
            "score": score,
        }
        for method in description.methods
        for name, found in method.results.benchmarks.items()
        for number, run in enumerate(found.runs, 1)
        for step, task, score in run.observations()
    ]


def _entry(method: Method) -> dict[str, Any]:
    benchmarks = method.results.benchmarks
    named = {name: _evaluation(found) for name, found in benchmarks.items() if name}
    return {
        "label": method.label.text,
        **_evaluation(benchmarks.get(NO_BENCHMARK, Evaluation())),
        **({"benchmarks": named} if named else {}),
        "outer_level": dict(method.marks),
        "reasons": {measure: reason(method, measure) for measure in method.marks},
    }


def _evaluation(found: Evaluation) -> dict[str, Any]:
    metrics = {name: _computed(name, computed) for name, computed in found.metrics.items()}
    for key, given in found.given.items():
        if key in metrics:
            metrics[key]["given"] = _given(given)
        else:
            metrics[key] = _given(given) | {"origin": "given", "fills": key if key in MEASURES else METRICS[key].fills}
    return {
        "runs": len(found.runs),
        "tasks": len(found.tasks),
        "task_names": list(found.tasks),
        "held_out": list(found.runs[0].held_out) if found.runs else [],
        "higher_is_better": found.higher_is_better,
        "metrics": metrics,
        "left_out": {name: why for name, why in found.left_out.items() if name not in metrics},
        "printed": [asdict(printed) for printed in found.printed],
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
    value, std = (
        [item if item == item else None for item in part] if isinstance(part, tuple) else part
        for part in (given.value, given.std)
    )
    runs = {"per_run": list(given.per_run)} if given.per_run else {}
    return {"value": value, "std": std, "unit": given.unit or None, **runs}


def as_csv(description: Description, per_task: bool) -> str:
    """One line a value, so that the columns do not depend on the metrics. Benchmarks, if any, add a last one."""
    found = [(m.label.text, name, one) for m in description.methods for name, one in m.results.benchmarks.items()]
    header = ["label", "metric", "task", "value", "std", "unit", "runs", "origin"]
    if any(name for _, name, _ in found):
        header.append("benchmark")
    rows = ((label, *row, name)[: len(header)] for label, name, one in found for row in _rows(one, per_task))
    return csv_text([header, *rows])


def _rows(found: Evaluation, per_task: bool) -> Iterator[tuple[object, ...]]:
    for name, computed in found.metrics.items():
        yield (
            name,
            None,
            computed.value.mean,
            computed.value.std,
            computed.unit,
            len(computed.per_run) or None,
            "computed",
        )
        for task, (value, runs) in enumerate(
            zip(computed.per_task, computed.terms, strict=True) if per_task else (), 1
        ):
            if value:
                yield name, task, value.mean, value.std, computed.unit, len(runs), "computed"
    for key, given in found.given.items():
        if given.scalar:
            yield key, None, given.value, given.std, given.unit, len(given.per_run) or None, "given"
        for task, item, std in given.series:
            yield key, task + 1, item, std, given.unit, None, "given"
