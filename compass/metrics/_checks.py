"""Turns arguments into arrays of floats, or says which value is at fault."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compass._base import limits
from compass._base.errors import CompassError, KeyPath, Place, Problem, show

Array = NDArray[np.float64]
Numbers = Sequence[float | None] | NDArray[Any]
Matrix = Sequence[Numbers] | NDArray[Any]

LARGEST = 1e100
"""Sums and squares of smaller numbers cannot overflow."""
_FAULTS_SHOWN = 10


class UndefinedMetric(CompassError):
    """The input is sound, but lacks what this metric needs: a second task, or a cell that was not measured."""


class BadValue(CompassError):
    """`paths` holds, for each problem, the argument's name and the indices, so that a reader can find the line."""

    paths: tuple[KeyPath, ...] = ()


def bad(path: KeyPath, message: str, fix: str) -> BadValue:
    raised = BadValue(Problem(message, fix, Place(key=str(path[0]) + "".join(f"[{i}]" for i in path[1:]))))
    raised.paths = (path,)
    return raised


def undefined(reason: str) -> UndefinedMetric:
    return UndefinedMetric(Problem(reason))


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def number(value: Any, path: KeyPath, *, gaps: bool = False) -> float:
    """With `gaps`, None and NaN pass, as NaN."""
    if value is None:
        value = math.nan
    elif isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise bad(path, f"{show(value)} is not a number.", "Write a number, without quotes or a unit.")
    if value != value:
        if gaps:
            return math.nan
        raise bad(path, "A number is missing here.", "Write the number, or leave out the whole key.")
    if not -LARGEST <= value <= LARGEST:
        fix = "Check the run that gave it." + (" Write null for what was not measured." if gaps else "")
        raise bad(path, f"{show(value)} is infinite or too large to compute with.", fix)
    return float(value)


def vector(values: Any, path: KeyPath, *, gaps: bool = False, empty: bool = False) -> Array:
    values = _plain(values)
    if not is_list(values) or not (len(values) or empty):
        raise bad(path, f"{show(values)} is not a list of numbers.", "Write a list such as [0.5, 0.7].")
    if _is_numeric(values, 1) or set(map(type, values)) <= {float, int, type(None)}:
        with suppress(OverflowError):
            array = np.asarray(values, dtype=np.float64)
            if not (np.abs(array) > LARGEST).any() and (gaps or not np.isnan(array).any()):
                return array
    return np.array(_each(values, lambda value, i: number(value, (*path, i), gaps=gaps)), dtype=np.float64)


def rectangle(rows: Any, path: KeyPath) -> Array:
    """Ragged rows, filled up with NaN."""
    rows = _plain(rows)
    if not is_list(rows) or not len(rows) or not all(is_list(_plain(row)) for row in rows):
        raise bad(path, f"{show(rows)} is not a matrix.", "Write a list of rows, such as [[0.9], [0.7, 0.8]].")
    width = max(map(len, rows))
    if max(len(rows), width) > limits.TASKS:
        message = f"The matrix is {len(rows):,} by {width:,}, over the limit of {limits.TASKS:,} tasks."
        raise bad(path, message, "Keep one row and one column for each task.")
    if _is_numeric(rows, 2):
        array = np.asarray(rows, dtype=np.float64)
        if not (np.abs(array) > LARGEST).any():
            return array
    array = np.full((len(rows), width), np.nan)
    for i, row in enumerate(_each(rows, lambda row, i: vector(row, (*path, i), gaps=True, empty=True))):
        array[i, : len(row)] = row
    return array


def square(scores: Matrix) -> Array:
    array = rectangle(scores, ("scores",))
    if array.shape[0] != array.shape[1]:
        message = f"The matrix is not square: it is {array.shape[0]} by {array.shape[1]}."
        raise bad(("scores",), message, "Give one row and one column for each task.")
    return array


def until(array: Array, step: int | None, *, least: int = 1) -> Array:
    """The matrix as it stood after `step` tasks."""
    if step is not None:
        if isinstance(step, bool) or not isinstance(step, Integral) or not 1 <= step <= len(array):
            raise bad(("step",), f"There is no step {show(step)}.", f"Steps count from 1 to {len(array)}.")
        array = array[:step, :step]
    if len(array) < least:
        raise undefined("It needs at least two tasks.")
    return array


def per_task_values(values: Numbers, name: str, tasks: int, *, gaps: bool = False) -> Array:
    array = vector(values, (name,), gaps=gaps)
    if len(array) != tasks:
        message = f"The list has {len(array)} values, but the number of tasks is {tasks}."
        raise bad((name,), message, "Give one value for each task, the first included.")
    return array


def positive(array: Array, name: str, *, zero: bool = False) -> Array:
    for i in np.flatnonzero(array < 0 if zero else array <= 0)[:1]:
        if zero:
            raise bad((name, int(i)), f"{array[i]:g} is negative.", "Write an amount of zero or more.")
        raise bad((name, int(i)), f"{array[i]:g} cannot be a divisor or weight here.", "Write a number above zero.")
    return array


def cells(array: Array, rows: Any, columns: Any) -> Array:
    """The cells at these indices, all of which must have been measured."""
    rows, columns = np.broadcast_arrays(rows, columns)
    found: Array = array[rows, columns]
    for k in np.flatnonzero(np.isnan(found))[:1]:
        raise undefined(f"Task {columns[k] + 1} was not measured after step {rows[k] + 1}.")
    return found


def is_padded(array: Array) -> bool:
    """Whether there are exact zeros above the diagonal, and no other values."""
    above = array[~np.tri(*array.shape, dtype=np.bool_)]
    return bool((above == 0).any() and not (np.abs(above) > 0).any())


def without_future(array: Array) -> Array:
    return np.where(np.tri(*array.shape, dtype=np.bool_), array, np.nan)


def _plain(values: Any) -> Any:
    """Tensors and data frames become arrays. What a mask hides was not measured."""
    if isinstance(values, np.ndarray) and type(values) is not np.ndarray:
        return values.tolist()
    return np.asarray(values) if hasattr(values, "__array__") else values


def _is_numeric(values: object, dimensions: int) -> bool:
    return isinstance(values, np.ndarray) and values.ndim == dimensions and values.dtype.kind in "fiu"


def _each(values: Any, convert: Callable[[Any, int], Any]) -> list[Any]:
    converted: list[Any] = []
    faults: list[tuple[Problem, KeyPath]] = []
    for i, value in enumerate(values):
        try:
            converted.append(convert(value, i))
        except BadValue as raised:
            faults.extend(zip(raised.problems, raised.paths, strict=True))
            if len(faults) >= _FAULTS_SHOWN:
                break
    if faults:
        gathered = BadValue(*(problem for problem, _ in faults))
        gathered.paths = tuple(path for _, path in faults)
        raise gathered
    return converted
