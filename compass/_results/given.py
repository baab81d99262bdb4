"""Values that the author already has, under the name of a measure or a metric."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from math import isnan
from typing import Any

from compass._base.errors import KeyPath, Locator, show
from compass._base.notices import warn
from compass._model.results import PERCENT, Computed, Given, Value
from compass._model.results_schema import MEASURES
from compass._results.by_name import TaskLists
from compass.metrics._checks import bad, is_list, number, vector
from compass.metrics._table import METRICS, Metric

_UNIT_CHARACTERS = 40


def _rivals(key: str) -> list[Metric]:
    """The metrics that a value under this key may be the author's own computation of."""
    return [m for m in METRICS.values() if m.name == key or (m.fills == key and m.unit == "score")]


def read_given(key: str, written: Any, lists: TaskLists) -> Given | None:
    """None where a metric's object holds only its inputs, such as the class counts of `openness`."""
    if not isinstance(written, Mapping):
        return Given(_numbers(key, written, (key,), lists))
    if not written.keys() & {"value", "per_run"}:
        if key in METRICS and written.keys() & METRICS[key].parts and not written.keys() & {"std", "unit"}:
            return None
        raise bad((key,), 'The key "value" is missing.', 'Write {"value": 1.5, "unit": "h"}, or just the number.')
    unit = " ".join(written.get("unit", "").split())
    if len(unit) > _UNIT_CHARACTERS or not unit.isprintable():
        raise bad((key, "unit"), f"{show(unit)} is not a unit.", f"Use up to {_UNIT_CHARACTERS} printable characters.")
    if "per_run" in written:
        if written.keys() & {"value", "std"}:
            raise bad((key, "per_run"), '"per_run" gives the value and its deviation.', 'Remove "value" and "std".')
        runs = _items(_numbers(key, written["per_run"], (key, "per_run"), lists, unit))
        over = Value.over(runs)
        return Given(over.mean, over.std, unit, per_run=runs)
    value, std = _numbers(key, written["value"], (key, "value"), lists, unit), written.get("std")
    if std is not None:
        std = _numbers("std", std, (key, "std"), lists)
        if isinstance(std, tuple) != isinstance(value, tuple) or list(map(isnan, _items(std))) != list(
            map(isnan, _items(value))
        ):
            raise bad((key, "std"), '"std" and "value" differ in length.', "Give one deviation for each value.")
    return Given(value, std, unit)


def _items(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _numbers(key: str, written: Any, path: KeyPath, lists: TaskLists, unit: str = "") -> float | tuple[float, ...]:
    value: float | tuple[float, ...]
    if isinstance(written, Mapping):
        value = tuple(lists.ordered(written, path, complete=key in MEASURES and not _rivals(key)))
    else:
        value = tuple(vector(written, path).tolist()) if is_list(written) else number(written, path)
    for i, item in enumerate(_items(value)):
        at = (*path, i) if is_list(written) else path
        if key == "openness" and (item < 0 or item > (100 if unit == PERCENT else 1)):
            raise bad(at, f"{item:g} is not a probability.", "Write one from 0 to 1, or give train, test and target.")
        if item < 0 and not _rivals(key):
            raise bad(at, f"{item:g} is negative.", "Write an amount of zero or more.")
    return value


def read_task_order(written: Any) -> Given:
    if not is_list(written) or not written:
        raise bad(("task_order",), "The list of tasks is empty.", 'Name them in order, as in ["MNIST", "SVHN"].')
    for i, name in enumerate(written):
        if type(name) not in (str, int) or not str(name).strip() or not str(name).isprintable():
            raise bad(("task_order", i), f"{show(name)} is not a task's name.", 'Write a name such as "MNIST".')
    return Given(tuple(map(str, written)))


def compare(key: str, given: Given, metrics: Mapping[str, Computed], tasks: int, locate: Locator) -> Given:
    """Say where a given value contradicts the scores."""
    values = _items(given.value)
    is_series = isinstance(given.value, tuple)
    # Forgetting and transfer have no value for the last task, or for the first.
    metric = METRICS.get(key)
    start = metric.first_task if metric and metric.needs == "matrix" else None
    if is_series and start is not None and len(values) == tasks - 1:
        given = replace(given, first_task=start)
    elif is_series and tasks and len(values) != tasks:
        warn(f"The list has {len(values)} values, but the scores have {tasks} tasks.", locate((key,)))
    rivals = sorted(_rivals(key), key=lambda rival: rival.name != key)
    candidates = {rival.name: metrics[rival.name] for rival in rivals if rival.name in metrics}
    if not candidates:
        return given
    factors = (1, 100) if given.unit == PERCENT else (1,)
    values = given.per_run or values
    for computed in candidates.values():
        ours = computed.per_task if is_series else (computed.value,)
        ours = tuple(map(Value, computed.values)) if given.per_run else ours
        ours = ours if len(ours) == len(values) else tuple(item for item in ours if item)
        if len(ours) == len(values) and any(
            all(b is None or isnan(a) or _rounds_to(b.mean * factor, a) for a, b in zip(values, ours, strict=True))
            for factor in factors
        ):
            return replace(given, agrees=True)
    name, computed = next(iter(candidates.items()))
    shown = [float(f"{item.mean:.6g}") for item in computed.per_task if item] if is_series else None
    warn(
        f"The given value {show(given.value)} disagrees with {name} as computed from {' and '.join(computed.inputs)}, "
        f"{show(shown) if shown else format(computed.value.mean, '.6g')}. Outputs print the computed one.",
        locate((key,)),
    )
    return replace(given, agrees=False)


def _rounds_to(computed: float, given: float) -> bool:
    decimals = max(0, -int(Decimal(repr(given)).normalize().as_tuple().exponent))
    # A whole number stands for itself among fractions: 0 is not a rounding of 0.3.
    step = 10.0 ** -max(decimals, 0 if abs(given) > 1 else 2)
    return abs(computed - given) <= step / 2 + 1e-9 * max(1, abs(given))
