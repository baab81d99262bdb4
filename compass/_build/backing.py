"""Finds which declared output prints each measure, so that the ring follows the paper."""

from __future__ import annotations

from compass._base.errors import Problems, show
from compass._base.notices import notice
from compass._description.selection import chosen_benchmarks, named_groups
from compass._model.method import Description, Method


def with_backing(description: Description) -> Description:
    """Also checks every name in the outputs."""
    problems = Problems()
    for output in description.outputs:
        for key in ("entries", "repeat"):
            with problems.gather():
                named_groups(description, output, key)
        with problems.gather():
            chosen_benchmarks(description, output, bool)
    problems.raise_any()
    for method in description.methods:
        _remark_on_overruled(method)
    return description


def _remark_on_overruled(method: Method) -> None:
    for key in method.results.fills:
        if method.source.get("outer_level", {}).get(key, True) is not True:
            message = f"The results hold this measure, but you wrote {show(method.marks[key])}, so it is not marked."
            notice(message, method.locate(("outer_level", key)))
