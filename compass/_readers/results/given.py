"""Values that the author already has, under a measure's own key."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from compass._base.errors import KeyPath, Locator, show
from compass._base.notices import warn
from compass._model.results import PERCENT, Computed, Given
from compass.metrics._checks import bad, is_list, number, vector

CLASS_COUNTS = ("train", "test", "target")
_COMPARABLE = {
    "forgetting": ("forgetting", "forgetting_rate"),
    "backward_transfer": ("backward_transfer",),
    "forward_transfer": ("forward_transfer", "forward_transfer_rate"),
    "per_task_metric": ("average_performance", "average_incremental_performance"),
    "openness": ("openness",),
}
_UNIT_CHARACTERS = 40


def read_given(key: str, written: Any) -> Given | None:
    """None where `openness` holds only class counts."""
    if key == "task_order":
        return _task_order(written)
    if not isinstance(written, Mapping):
        return Given(_numbers(key, written, (key,)))
    if "value" not in written:
        if key == "openness" and written.keys() & CLASS_COUNTS and not written.keys() & {"std", "unit"}:
            return None
        raise bad((key,), 'The key "value" is missing.', 'Write {"value": 1.5, "unit": "h"}, or just the number.')
    unit = " ".join(written.get("unit", "").split())
    if len(unit) > _UNIT_CHARACTERS or not unit.isprintable():
        raise bad((key, "unit"), f"{show(unit)} is not a unit.", f"Use up to {_UNIT_CHARACTERS} printable characters.")
    value, std = _numbers(key, written["value"], (key, "value"), unit), written.get("std")
    if std is not None:
        std = _numbers("std", std, (key, "std"))
        if isinstance(std, tuple) != isinstance(value, tuple) or len(_items(std)) != len(_items(value)):
            raise bad((key, "std"), '"std" and "value" differ in length.', "Give one deviation for each value.")
    return Given(value, std, unit)


def _items(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _numbers(key: str, written: Any, path: KeyPath, unit: str = "") -> float | tuple[float, ...]:
    value = tuple(vector(written, path).tolist()) if is_list(written) else number(written, path)
    for i, item in enumerate(_items(value)):
        at = (*path, i) if isinstance(value, tuple) else path
        if key == "openness" and not 0 <= item <= (100 if unit == PERCENT else 1):
            raise bad(at, f"{item:g} is not a probability.", "Write one from 0 to 1, or give train, test and target.")
        if item < 0 and key not in _COMPARABLE:
            raise bad(at, f"{item:g} is negative.", "Write an amount of zero or more.")
    return value


def _task_order(written: Any) -> Given:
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
    lengths = (tasks, tasks - 1) if key in ("forgetting", "backward_transfer", "forward_transfer") else (tasks,)
    if tasks and is_series and len(values) not in lengths:
        warn(f"The list has {len(values)} values, but the scores have {tasks} tasks.", locate((key,)))
    if key == "forward_transfer" and is_series and len(values) == tasks - 1:
        given = replace(given, first_task=1)
    candidates = {name: metrics[name] for name in _COMPARABLE.get(key, ()) if name in metrics}
    if not candidates:
        return given
    factors = (1, 100) if given.unit == PERCENT else (1,)
    for computed in candidates.values():
        ours = computed.per_task if is_series else (computed.value,)
        ours = ours if len(ours) == len(values) else tuple(item for item in ours if item)
        if len(ours) == len(values) and any(
            all(b is None or _rounds_to(b.mean * factor, a) for a, b in zip(values, ours, strict=True))
            for factor in factors
        ):
            return replace(given, agrees=True)
    name, computed = next(iter(candidates.items()))
    shown = [float(f"{item.mean:.6g}") for item in computed.per_task if item] if is_series else None
    warn(
        f"The given value {show(given.value)} disagrees with {name} as computed from {' and '.join(computed.inputs)}, "
        f"{show(shown) if shown else format(computed.value.mean, '.6g')}. The tables show both.",
        locate((key,)),
    )
    return replace(given, agrees=False)


def _rounds_to(computed: float, given: float) -> bool:
    decimals = max(0, -int(Decimal(repr(given)).normalize().as_tuple().exponent))
    # A whole number stands for itself among fractions: 0 is not a rounding of 0.3.
    step = 10.0 ** -max(decimals, 0 if abs(given) > 1 else 2)
    return abs(computed - given) <= step / 2 + 1e-9 * max(1, abs(given))
