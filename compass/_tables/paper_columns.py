"""One column of a paper's table: its unit, its digits, its direction and its best values."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from compass._base.errors import Place, Problems, error, listing, show
from compass._base.notices import warn
from compass._model.definition import Definition
from compass._model.label import Label, Span, Style
from compass._model.method import Method
from compass._model.outputs import Output
from compass._model.results import FRACTION, PERCENT, Value, tidy
from compass._model.results_schema import MEASURES
from compass._model.spread import SPREAD_WORDS, spread
from compass._tables.digits import decimals_for, significant
from compass._tables.reported import Reported, is_score, scale_of
from compass._tables.table import Cell, Column
from compass.metrics._table import METRICS

_SHORT_HEADINGS = {
    "parameters": "Params",
    "compute_time": "Time",
    "mac_operations": "MACs",
    "communication": "Comm.",
    "per_task_metric": "Score",
    "optimization_steps": "Steps",
}
_PREFIXES = dict.fromkeys(
    ("parameters", "data_per_task", "optimization_steps", "generated_data", "stored_data"), "KMBT"
) | {"mac_operations": "KMGTPE"}
_SHORTENED_FROM = 100_000
_RANKS = {"none": 0, "bold": 1, "bold+underline": 2}


@dataclass(frozen=True)
class Wish:
    """What an output says about one column."""

    key: str
    place: Place
    heading: Label | None = None
    digits: int | None = None
    better: str | None = None


def wish_of(written: str | Mapping[str, Any], output: Output, place: Place) -> Wish:
    keys = {"metric": written} if isinstance(written, str) else written
    is_metric = keys["metric"] in METRICS or is_score(keys["metric"])
    digits = keys.get("digits", output.keys.get("digits") if is_metric else None)
    heading = output.labels[keys["heading"]] if "heading" in keys else None
    return Wish(keys["metric"], place, heading, None if digits is None else int(digits), keys.get("better"))


def heading_of(wish: Wish, definition: Definition) -> Label:
    if wish.heading:
        return wish.heading
    if metric := METRICS.get(wish.key):
        symbol, _, subscript = (metric.paper_heading or metric.heading).partition("_")
        lowered = [Span(rf"$_\mathrm{{{subscript}}}$", subscript, Style(script=-1))] if subscript else []
        return Label((*Label.plain(symbol).spans, *lowered))
    if wish.key in _SHORT_HEADINGS and not definition.files:
        return Label.plain(_SHORT_HEADINGS[wish.key])
    return next(measure.label for measure in definition.measures if measure.key == wish.key)


def column_of(wish: Wish, methods: Sequence[Method], values: Sequence[Reported | None], output: Output) -> Column:
    """One column, still without its headings. `values` has one for each method."""
    key, in_percent = wish.key, bool(output.keys.get("percent"))
    of_scores = is_score(key)
    present = [(method, value) for method, value in zip(methods, values, strict=True) if value]
    if of_scores:
        _check_directions(present, output)
        units = [PERCENT if in_percent and scale_of(v) else scale_of(v) or v.unit for _, v in present]
    else:
        units = [value.unit for _, value in present]
    owners = {unit: method for (method, _), unit in zip(present[::-1], units[::-1], strict=True)}
    is_mixed = len(owners) > 1
    if {FRACTION, PERCENT} <= owners.keys():
        warn(
            f'The scores of "{owners[FRACTION].label.text}" are fractions and those of '
            f'"{owners[PERCENT].label.text}" percent. Add "percent": true to print all in percent.',
            output.place,
        )
    elif (
        of_scores
        and owners.keys() - {""} in ({FRACTION}, {PERCENT})
        and all(v.found.higher_is_better for _, v in present)
    ):
        is_mixed = False
        if "" in owners and not in_percent:
            message = f'It is not clear whether the values of "{owners[""].label.text}" are fractions or percent.'
            warn(f'{message} Add "unit" to its results.', output.place)

    problems, cells = Problems(), list[Cell | None]()
    for method, value in zip(methods, values, strict=True):
        with problems.gather():
            cells.append(_cell(method, value, of_scores, is_mixed, output) if value else None)
    problems.raise_any()
    unit = "" if is_mixed or not units or (of_scores and set(units) & {PERCENT, FRACTION}) else units[0]
    numbers = [Value(c.number, c.std) for c in cells if c and c.number is not None]
    is_short = not unit and not is_mixed and max((value.mean for value in numbers), default=0) >= _SHORTENED_FROM
    prefixes = _PREFIXES.get(key, "") if is_short else ""
    decimals = wish.digits if wish.digits is not None else 1 if prefixes else _decimals(key, numbers, set(units))
    better = wish.better or _direction(key, [value for _, value in present])
    column = Column(key, key, tuple(cells), unit, decimals, is_prose=not numbers, better=better, prefixes=prefixes)

    ranks = _RANKS[output.keys.get("best", "none")]
    if ranks and better and (is_mixed or any(cell and cell.upper is not None for cell in cells)):
        what = f"units ({listing(show(unit) for unit in owners)})" if is_mixed else "tasks"
        warn(f"The values of {key} differ in their {what}, so none is marked as the best.", output.place)
    elif ranks and better:
        return _ranked(column, [not method.is_bound for method in methods], ranks)
    return column


def _check_directions(present: Sequence[tuple[Method, Reported]], output: Output) -> None:
    """Refuse losses beside other scores. The number macros only warn, since they may serve several tables."""
    owners = {value.found.higher_is_better: method.label.text for method, value in reversed(present)}
    if len(owners) > 1:
        message = f'The values of "{owners[False]}" are losses, and those of "{owners[True]}" are not.'
        fix = f'If they are too, add "higher_is_better": false to the results of "{owners[True]}".'
        if output.kind != "numbers":
            raise error(f"{message} They cannot share a column.", fix, output.place)
        warn(f"{message} {fix}", output.place)


def _cell(method: Method, value: Reported, of_scores: bool, with_unit: bool, output: Output) -> Cell:
    if value.value is None:
        return Cell(text=", ".join(value.names))
    factor = 1
    if of_scores and output.keys.get("percent") and not value.unit:
        factor = value.found.percent_factor(method.locate(("results",)), value.key)
    kind = output.keys.get("spread", "std")
    half = spread(value.value.std, value.runs, kind)
    if half is None and value.value.std is not None and kind != "none":
        warn(
            f'"{method.label.text}" gives a "std" but not its runs, so its {SPREAD_WORDS[kind]} is left out. '
            'Give "per_run" instead.',
            output.place,
        )
    text = value.unit if with_unit and not (of_scores and value.unit == PERCENT) else ""
    return Cell(tidy(value.value.mean * factor), half and tidy(half * factor), text, value.upper)


def _decimals(key: str, values: Sequence[Value], units: set[str]) -> int:
    sizes = [abs(value.mean) for value in values if value.mean] or [1]
    if is_score(key):
        if units & {FRACTION, PERCENT}:
            return 3 if FRACTION in units else 1
        return decimals_for(values, max(sizes))
    if key in METRICS:
        return decimals_for(values, max(sizes) if max(sizes) > 2 else 1)
    # An amount keeps the decimals that it was written with, up to three digits of the smallest.
    numbers = (number for value in values for number in (value.mean, value.std) if number)
    written = max((-int(Decimal(significant(n, 6).replace(",", "")).as_tuple().exponent) for n in numbers), default=0)
    return max(0, min(written, decimals_for(values, min(sizes))))


def _direction(key: str, values: Sequence[Reported]) -> str | None:
    if key in METRICS and METRICS[key].better != "like the scores":
        return METRICS[key].better
    if key in MEASURES and not is_score(key):
        return None
    directions = {"higher" if value.found.higher_is_better else "lower" for value in values}
    return directions.pop() if len(directions) == 1 else None


def _ranked(column: Column, competes: Sequence[bool], ranks: int) -> Column:
    """The column with its best values marked. They are judged by the printed digits, so equal-looking values tie."""
    printed = [cell.value if cell and does else None for cell, does in zip(column.printed, competes, strict=True)]
    order = sorted({value for value in printed if value is not None}, reverse=column.better == "higher")[:ranks]
    cells = (
        replace(cell, rank=order.index(value) + 1) if cell and value is not None and value in order else cell
        for cell, value in zip(column.cells, printed, strict=True)
    )
    return replace(column, cells=tuple(cells))
