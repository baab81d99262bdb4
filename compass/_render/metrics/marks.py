"""Why each measure is marked, or is not."""

from __future__ import annotations

from compass._model.method import Method
from compass._model.results_schema import MEASURES
from compass.metrics._table import METRICS


def reason(method: Method, measure: str) -> str:
    mark, origin = method.marks[measure], method.origins.get(measure)
    fill = method.evaluation.fills.get(measure) if method.evaluation else None
    if origin == "results" and fill:
        return fill
    if origin:
        stated = "stated by the author" if origin == "author" else "stated in the catalogue"
        return f"{stated}, {'and' if mark is True else 'although'} {fill}" if fill else stated
    if measure not in MEASURES:
        return "not stated in outer_level"
    metric = next((metric for metric in METRICS.values() if metric.fills == measure), None)
    if metric is None or "scores" not in metric.inputs:
        return f"needs results.{measure}"
    others = ", single_task, learning_curves, codelength" if measure == "forward_transfer" else ""
    if method.evaluation and method.evaluation.runs:
        why = method.evaluation.left_out[metric.name]
        why = why.removeprefix("It ") if why.startswith("It needs") else why[0].lower() + why[1:]
        return f"{why.rstrip('.')}; or give results.{measure}{others}"
    return f"needs results.scores{' with untrained' if others else ''}; or give results.{measure}{others}"
