"""Converts arrays, tensors, data frames and paths to JSON values. It goes by their methods, and imports no library."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from compass._base import limits
from compass._base.errors import error
from compass._model.results_schema import MEASURES, METRIC_NAMES

TOO_DEEP = f"The data is nested more than {limits.NESTING} levels deep."


def as_json(value: Any, key: str = "", depth: int = 0) -> Any:
    """A copy of `value` in JSON's types. `key` is the key under which it stands in its parent."""
    if value is None or type(value) in (float, int, str, bool):
        return value
    if depth >= limits.NESTING:
        raise error(TOO_DEEP, "Check that it does not contain itself.")
    if key == "scores" and _is_labelled_table(value):
        value = {"values": value}
    if isinstance(value, Mapping):
        if key == "scores" and _is_labelled_table(value.get("values")):
            value = {"header": True, "index": True, **value, "values": _as_csv(value["values"])}
        return {str(name): as_json(item, str(name), depth + 1) for name, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_json(item, key if hasattr(item, "isna") else "", depth + 1) for item in value]
    if isinstance(value, os.PathLike | str):
        return str(os.fspath(value))
    if hasattr(value, "isna"):
        return as_json(_from_pandas(value, key), "", depth + 1)
    if hasattr(value, "tolist"):
        return as_json(value.tolist(), "", depth + 1)
    if type(value).__name__ == "NAType":
        return None
    return as_json(value.__array__(), "", depth + 1) if hasattr(value, "__array__") else value


def _is_labelled_table(value: Any) -> bool:
    """A data frame or a series, or a list of them."""
    tables = value if isinstance(value, list | tuple) else [value]
    return bool(tables) and all(hasattr(table, "to_csv") for table in tables)


def _as_csv(value: Any) -> str | list[str]:
    """The table as CSV text, so that it is read exactly as its file would be."""
    if isinstance(value, list | tuple):
        return [str(_as_csv(table)) for table in value]
    frame = (
        value if hasattr(value, "columns") else value.to_frame(value.name if isinstance(value.name, str) else "score")
    )
    return str(frame.to_csv())


def _from_pandas(value: Any, key: str) -> Any:
    """A series whose index has names becomes an object by name."""
    plain = value.astype(object).where(~value.isna(), None)
    is_by_name = key in (
        "untrained",
        "single_task",
        "test_sizes",
        "mac_per_pass",
        "value",
        "std",
        *MEASURES,
        *METRIC_NAMES,
    )
    if not hasattr(value, "index") or hasattr(value, "columns") or not is_by_name or key == "task_order":
        return plain.to_numpy().tolist()
    if list(value.index) == list(range(len(value))):
        return plain.tolist()
    by_name = dict(zip(map(str, value.index), plain.tolist(), strict=True))
    if len(by_name) < len(value):
        raise error(f'The series under "{key}" names a task twice.', "Give each task one value.")
    return {"value": by_name} if key in (*MEASURES, *METRIC_NAMES) else by_name
