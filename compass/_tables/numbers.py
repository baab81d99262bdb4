"""Macros that print a table's numbers in the running text."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from compass._base.errors import Problems, error
from compass._base.writing import GENERATED
from compass._description.selection import chosen_benchmarks, method_named, named_methods
from compass._model.label import Label
from compass._model.method import Description, Method
from compass._model.outputs import Output
from compass._model.outputs_schema import column_names
from compass._model.results import FRACTION, NO_BENCHMARK, PERCENT, Evaluation
from compass._render.jinja import render_template
from compass._tables.paper_columns import column_of, wish_of
from compass._tables.paper_table import content
from compass._tables.reported import Reported, is_score, reported, scale_of, shared
from compass._tables.table import Column, PrintedCell


class Number(NamedTuple):
    """The arguments of one definition, as TeX."""

    id: str
    benchmark: str
    metric: str
    value: str
    std: str
    differences: str
    r"""The difference to each entry in order, as the cases of an \ifcase."""


def as_macros(description: Description, output: Output) -> str:
    methods = named_methods(description, output) or [m for m in description.methods if any(_evaluations(m))]
    if not methods:
        raise error("No entry has results, so there are no numbers.", 'Add "results" to an entry.', output.place)
    problems = Problems()
    for method in methods:
        with problems.gather(lambda: output.place):
            method_named(methods, method.id)
    problems.raise_any()
    benchmarks = chosen_benchmarks(description, output, lambda name: any(method.on(name) for method in methods))
    ids = [_name(method.id) for method in methods]
    numbers = []
    for benchmark, key, column, values in _columns(description, output, methods, benchmarks):
        kinds = list(map(_kind, values))
        for name, cell, own, kind in zip(ids, column.printed, values, kinds, strict=True):
            if cell and own and cell.value is not None:
                pairs = zip(column.printed, kinds, strict=True)
                others = (other if _are_alike(kind, its, output) else None for other, its in pairs)
                differences = r"\or ".join(_difference(cell, other, column) for other in others)
                value = _tex(cell.number, cell.text, column, cell.upper)
                std = _tex(cell.std, cell.text, column) if cell.std else ""
                numbers.append(Number(name, _name(benchmark), key, value, std, differences))
    return render_template(
        "numbers.tex.j2",
        generated=GENERATED,
        ids=ids,
        order=f"{zlib.crc32(repr(ids).encode()):08x}",
        numbers=numbers,
        # Two names that differ only in letter case would be one in capitals.
        has_capitals=all(len({name.upper() for name in names}) == len(names) for names in (ids, benchmarks)),
        benchmarks=", ".join(dict.fromkeys(number.benchmark or "(empty)" for number in numbers)),
        metrics=", ".join(dict.fromkeys(number.metric for number in numbers)),
    )


def _evaluations(method: Method) -> list[Evaluation]:
    return [found for found in method.results.benchmarks.values() if found.metrics or found.given]


def _columns(
    description: Description, output: Output, methods: Sequence[Method], benchmarks: Sequence[str]
) -> Iterator[tuple[str, str, Column, Sequence[Reported | None]]]:
    """A column for each benchmark and metric.

    A value that holds for all benchmarks also gets one for the empty name.
    """
    as_in_tables = _table_columns(description, output)
    problems = Problems()
    for key in column_names(description.definition):
        rows: dict[str, list[Reported | None]] = {
            name: [reported(method.on(name), key) for method in methods] for name in benchmarks
        }
        if NO_BENCHMARK not in rows:
            once = (shared(method, benchmarks, key) for method in methods)
            rows[NO_BENCHMARK] = [reported(one, key) if isinstance(one, Evaluation) else None for one in once]
        for name, values in rows.items():
            if any(values):
                with problems.gather():
                    wish = wish_of(key, output, output.place)
                    column = column_of(wish, methods, values, output)
                    like = as_in_tables.get((name, key)) or as_in_tables.get((None, key))
                    if like and wish.digits is None:
                        column = replace(column, decimals=like.decimals, prefixes=like.prefixes)
                    yield name, key, column, values
    problems.raise_any()


def _table_columns(description: Description, numbers: Output) -> dict[tuple[str | None, str], Column]:
    """The columns of the first table that prints each value in the same unit.

    The macros take their digits from those.
    """
    found: dict[tuple[str | None, str], Column] = {}
    for output in description.outputs:
        if output.kind == "table" and bool(output.keys.get("percent")) == bool(numbers.keys.get("percent")):
            shown = content(description, output)
            for slot in (slot for slot in shown.slots if slot.task is None):
                column = column_of(slot.wish, shown.methods, slot.values, output)
                found.setdefault((slot.benchmark, slot.wish.key), column)
    return found


def _kind(one: Reported | None) -> tuple[bool, str] | None:
    """The direction and the scale of a score."""
    return (one.found.higher_is_better, scale_of(one)) if one and is_score(one.key) else None


def _are_alike(one: tuple[bool, str] | None, other: tuple[bool, str] | None, output: Output) -> bool:
    """Whether two values may be subtracted. A loss and a score may not, nor a fraction and percent."""
    if not one or not other:
        return True
    is_mixed = {one[1], other[1]} == {FRACTION, PERCENT} and not output.keys.get("percent")
    return one[0] == other[0] and not is_mixed


def _difference(cell: PrintedCell, other: PrintedCell | None, column: Column) -> str:
    """The exact difference of two printed values. Counts with different prefixes give it in the smaller unit."""
    if not other or cell.value is None or other.value is None or cell.upper or other.upper:
        return r"\cleva@none"
    if cell.text != other.text and not column.prefixes:
        return r"\cleva@none"
    finer = min(cell, other, key=lambda one: one.power)
    difference = (cell.value - other.value).scaleb(-finer.power)
    return _tex(f"{difference if difference else abs(difference):,f}", finer.text, column)


def _tex(digits: str, text: str, column: Column, upper: str = "") -> str:
    """A number as TeX that works in text, mathematics and PDF bookmarks."""

    def number(digits: str) -> str:
        tex = digits.replace(",", "{,}")
        if "e" in tex:
            return r"\ensuremath{" + tex.replace("e", r"{\times}10^{") + "}}"
        return tex.replace("-", r"\ensuremath{-}")

    unit = text or column.unit
    tex = number(digits) + (rf"\mbox{{--}}{number(upper)}" if upper else "")
    return tex + (rf"\cleva@unit{{{Label.plain(unit).tex}}}" if unit else "")


def _name(text: str) -> str:
    r"""An id as an author types it in a macro's argument. It only ever passes through \detokenize."""
    escaped = re.sub(r"[\\%#{}^]", lambda c: r"\textbackslash " if c[0] == "\\" else "\\" + c[0], text)
    return " ".join(escaped.split())
