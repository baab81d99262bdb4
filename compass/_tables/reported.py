"""The value that a paper reports for one method, benchmark and metric: as computed, else as given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from compass._model.method import Method
from compass._model.results import PERCENT, Evaluation, Value
from compass._model.results_schema import MEASURES
from compass.metrics._table import METRICS, is_in_score_units


@dataclass(frozen=True)
class Reported:
    found: Evaluation
    key: str
    value: Value | None = None
    runs: int = 0
    """The number of runs that the value is the mean of; 0 where that is not known."""
    unit: str = ""
    upper: float | None = None
    """Where amounts were given for each task, `value` is the smallest and this the largest."""
    names: tuple[str, ...] = ()
    """Instead of a value: the tasks in their order."""


def is_score(key: str) -> bool:
    """Whether a metric or a measure is a score or a change in scores, and so may be a fraction or percent."""
    return is_in_score_units(key) or (key in METRICS and METRICS[key].has_own_scores)


def reported(found: Evaluation | None, key: str) -> Reported | None:
    if found is None:
        return None
    if computed := found.metrics.get(key):
        unit = "" if is_score(key) else computed.unit
        return Reported(found, key, computed.value, len(computed.per_run), unit)
    if not (given := found.given.get(key)):
        return None
    if given.scalar:
        return Reported(found, key, given.scalar, len(given.per_run), given.unit)
    numbers = [item for _, item, _ in given.series if isinstance(item, float)]
    if not numbers:
        names = tuple(str(item) for _, item, _ in given.series)
        return Reported(found, key, names=names) if names else None
    if is_score(key):  # Such a metric is the mean of its values for single tasks.
        return Reported(found, key, Value(Value.over(numbers).mean), unit=given.unit)
    if min(numbers) == max(numbers):  # Without the word, the same value for each task would read as their total.
        return Reported(found, key, Value(numbers[0]), unit=f"{given.unit} each".strip())
    return Reported(found, key, Value(min(numbers)), unit=given.unit, upper=max(numbers))


def for_each_task(found: Evaluation | None, key: str) -> dict[int, Reported]:
    """A metric's value for each task, by the task's index. Empty if it has no values for single tasks."""
    if found is None:
        return {}
    if computed := found.metrics.get(key):
        pairs = enumerate(zip(computed.per_task, computed.terms, strict=True))
        return {task: Reported(found, key, value, len(runs)) for task, (value, runs) in pairs if value}
    given = found.given.get(key)
    return {
        task: Reported(found, key, Value(item, std), unit=given.unit)
        for task, item, std in (given.series if given else ())
        if given and isinstance(item, float)
    }


def task_names(found: Evaluation) -> tuple[str, ...]:
    """The tasks' names. Empty where the tasks have only numbers."""
    if order := found.given.get("task_order"):
        return tuple(str(name) for _, name, _ in order.series)
    return found.tasks if any(run.naming == "names" for run in found.runs) else ()


def shared(method: Method, benchmarks: Sequence[str], key: str) -> Evaluation | bool:
    """The evaluation whose value holds for all these benchmarks. Else whether the method has any value on them."""
    inputs = METRICS[key].inputs if key in METRICS and key not in MEASURES else (key,)
    results = method.source.get("results", {})
    own = [results.get("benchmarks", {}).get(name, {}) for name in benchmarks]
    values = [reported(method.on(name), key) for name in benchmarks]
    if is_score(key) or "scores" in inputs:
        return any(values)
    if not any(name in keys for keys in own for name in (key, *inputs)):  # It stands outside "benchmarks", if anywhere.
        values = [value for value in values if value]
    if values and values[0] and len({v and (v.value, v.unit, v.upper, v.names) for v in values}) == 1:
        return values[0].found
    return any(values)


def scale_of(value: Reported) -> str:
    """Whether a value in the unit of the scores is PERCENT or FRACTION. Empty for losses, and for other units."""
    if value.unit:
        return PERCENT if value.unit == PERCENT else ""
    return value.found.own_scales.get(value.key, value.found.scale)
