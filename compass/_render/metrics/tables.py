"""The tables for readers, before any markup: methods by metrics, and each method's tasks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from compass._base.errors import error
from compass._base.notices import notice, warn
from compass._model.label import Label
from compass._model.method import Description, Method
from compass._model.results import PERCENT, Evaluation, Given, Value
from compass._render.metrics.digits import decimals_for, rounded, significant
from compass.metrics._table import METRICS

_Entry = tuple[Method, Evaluation]
_GIVEN_DIGITS = 6


@dataclass(frozen=True)
class Cell:
    number: str = ""
    std: str = ""
    text: str = ""
    """A name, or the unit where a column has several."""
    upper: str = ""
    """The other end of a range."""

    def __str__(self) -> str:
        number = self.number + (f" to {self.upper}" if self.upper else "") + (f" ± {self.std}" if self.std else "")
        return f"{number} {self.text}".strip()


@dataclass(frozen=True)
class Column:
    heading: str
    cells: tuple[Cell | None, ...]
    unit: str = ""
    is_symbol: bool = True
    """Whether the heading is a metric's, in which an underscore starts a subscript."""

    @cached_property
    def longest_std(self) -> str:
        return max((cell.std for cell in self.cells if cell), key=len, default="")


@dataclass(frozen=True)
class Table:
    corner: str
    labels: tuple[Label, ...]
    columns: tuple[Column, ...]
    title: Label | None = None


def tables(description: Description, per_task: bool) -> list[Table]:
    entries = _entries(description)
    columns = _metric_columns(entries)
    for measure in description.definition.measures:
        givens = [_shown_given(found, measure.key) for _, found in entries]
        if any(givens) and measure.key != "task_order":
            units = {given.unit for given in givens if given}
            unit = units.pop() if len(units) == 1 else ""
            cells = tuple(_given_cell(given, with_unit=not unit) if given else None for given in givens)
            is_rival = any(given and given.agrees is False for given in givens)
            columns.append(Column(measure.label.text + ", given" * is_rival, cells, unit, is_symbol=False))
    found = [Table("Method", tuple(method.label for method, _ in entries), tuple(columns))]
    if per_task:
        found += [table for method, _ in entries if (table := task_table(description, method))]
    return found


def task_table(description: Description, method: Method) -> Table | None:
    found = method.evaluation or Evaluation()
    computed = {name: item.per_task for name, item in found.metrics.items() if item.per_task}
    series = {key: given.series for key, given in found.given.items() if given.series}
    tasks = max([found.tasks, *(items[-1][0] + 1 for items in series.values())])
    decimals = decimals_for([item.value for name, item in found.metrics.items() if name in computed], _largest(found))
    columns = [
        Column(
            "Final" if name == "average_performance" else METRICS[name].heading,
            tuple(_cell(value, decimals) for value in (*values, *[None] * (tasks - len(values)))),
        )
        for name, values in computed.items()
    ]
    for measure in (measure for measure in description.definition.measures if measure.key in series):
        cells: list[Cell | None] = [None] * tasks
        for task, item, std in series[measure.key]:
            cells[task] = Cell(text=item) if isinstance(item, str) else _written(item, std)
        is_order = measure.key == "task_order"
        column = Column("Name" if is_order else measure.label.text, tuple(cells), found.given[measure.key].unit, False)
        columns.insert(0 if is_order else len(columns), column)
    labels = tuple(Label.plain(str(task)) for task in range(1, tasks + 1))
    return Table("Task", labels, tuple(columns), method.label) if columns else None


def values_of(method: Method, found: Evaluation) -> dict[str, str]:
    """One method's values by name, with the digits that its table has."""
    columns = {column.heading: column for column in _metric_columns([(method, found)])}
    shown = {name: columns[metric.heading] for name, metric in METRICS.items() if metric.heading in columns}
    values = {name: f"{column.cells[0]} {column.unit}".strip() for name, column in shown.items()}
    for key in found.given:
        if given := _shown_given(found, key):
            name = f"{key}, given" if key in values else key
            values[name] = "given" if key == "task_order" else str(_given_cell(given, with_unit=True))
    return values


def definitions(description: Description) -> list[tuple[str, str]]:
    """Each heading in use, with what it stands for."""
    used = [m for name, m in METRICS.items() if any(_shown(found, name) for _, found in _entries(description))]
    return [(metric.heading, metric.meaning + (f" ({metric.source})" if metric.source else "")) for metric in used]


def remarks(description: Description, per_task: bool) -> list[str]:
    """Sentences that a reader needs to take the numbers rightly."""
    entries = _entries(description)
    scored = [entry for entry in entries if entry[1].runs]

    def whose(some: Sequence[_Entry]) -> str:
        return "" if len(some) == len(scored) else f" for {', '.join(method.label.text for method, _ in some)}"

    said = []
    for runs in sorted({found.runs for _, found in scored} - {1}):
        said.append(
            f"Mean ± sample standard deviation over {runs} runs{whose([e for e in scored if e[1].runs == runs])}."
        )
    if percent := [entry for entry in scored if entry[1].unit == PERCENT]:
        said.append(f"Scores are in percent{whose(percent)}.")
    if losses := [entry for entry in scored if not entry[1].higher_is_better]:
        said.append(f"Lower scores are better{whose(losses)}; positive forgetting is still worse, and transfer better.")
    if weighted := [entry for entry in scored if entry[1].weighted]:
        said.append(f"The score on all tasks seen is weighted by their sizes{whose(weighted)}.")
    if len({found.tasks for _, found in scored}) > 1:
        said.append(f"Tasks: {'; '.join(f'{found.tasks} for {method.label.text}' for method, found in scored)}.")
    if per_task and scored:
        said.append("Final is a task’s score after the last task.")
    givens = [
        given
        for _, found in entries
        for key in found.given
        if key != "task_order" and (given := _shown_given(found, key))
    ]
    if any(_given_cell(given, with_unit=False).upper for given in givens):
        said.append("A range spans the values for single tasks.")
    for method, found in entries:
        if order := found.given.get("task_order"):
            said.append(f"Task order of {method.label.text}: {', '.join(str(name) for _, name, _ in order.series)}.")
    return said


def check_entries(description: Description) -> None:
    """Say which entries a table leaves out, and whether it mixes units."""
    listed = {id(method) for method, _ in _entries(description)}
    if not listed:
        raise error("No entry has results, so there is no table.", 'Add "results" to an entry, or name a result file.')
    if without := [method.label.text for method in description.methods if id(method) not in listed]:
        notice(f"The table leaves out the entries that have no results: {', '.join(without)}.")
    scored = [entry for entry in _entries(description) if entry[1].runs and entry[1].higher_is_better]
    small = [method for method, found in scored if _largest(found) <= 1]
    large = [method for method, found in scored if _largest(found) >= 2]
    if small and large:
        warn(
            f'The scores of "{small[0].label.text}" look like fractions, and those of "{large[0].label.text}" like '
            "percent. The table keeps each as it is."
        )


def _entries(description: Description) -> list[_Entry]:
    return [(m, m.evaluation) for m in description.methods if m.evaluation and m.evaluation.fills]


def _largest(found: Evaluation) -> float:
    if found.matrix is None:
        return 0
    return max(float(np.fmax.reduce(np.abs(found.matrix), axis=None, initial=0)), 100 if found.unit == PERCENT else 0)


def _shown(found: Evaluation, name: str) -> Value | None:
    """An openness that is merely given goes under its measure's name."""
    computed = found.metrics.get(name)
    return computed.value if computed and not (name == "openness" and _is_probability(found)) else None


def _is_probability(found: Evaluation) -> bool:
    given = found.given.get("openness")
    return bool(given and given.value == found.metrics["openness"].value.mean)


def _shown_given(found: Evaluation, key: str) -> Given | None:
    given = found.given.get(key)
    return None if given and given.agrees and not (key == "openness" and _is_probability(found)) else given


def _metric_columns(entries: list[_Entry]) -> list[Column]:
    in_score_units = [
        item.value for _, found in entries for name, item in found.metrics.items() if METRICS[name].unit == "score"
    ]
    # The entry with the smallest scores needs the most decimals.
    scale = min((_largest(found) for _, found in entries if found.runs), default=1)
    columns = []
    for name, metric in METRICS.items():
        values = [_shown(found, name) for _, found in entries]
        if present := [value for value in values if value]:
            largest = max(abs(value.mean) for value in present)
            own = decimals_for(present, largest if largest > 2 else 1)
            decimals = decimals_for(in_score_units, scale) if metric.unit == "score" else own
            cells = tuple(_cell(value, decimals) for value in values)
            columns.append(Column(metric.heading, cells, "" if metric.unit == "score" else metric.unit))
    return columns


def _cell(value: Value | None, decimals: int) -> Cell | None:
    if value is None:
        return None
    return Cell(rounded(value.mean, decimals), "" if value.std is None else rounded(value.std, decimals))


def _written(value: float, std: float | None, unit: str = "") -> Cell:
    return Cell(significant(value, _GIVEN_DIGITS), "" if std is None else significant(std, _GIVEN_DIGITS), unit)


def _given_cell(given: Given, *, with_unit: bool) -> Cell:
    unit = given.unit if with_unit else ""
    if isinstance(given.value, float):
        return _written(given.value, given.std if isinstance(given.std, float) else None, unit)
    numbers = [item for _, item, _ in given.series if isinstance(item, float)]
    low, high = (significant(end(numbers), _GIVEN_DIGITS) for end in (min, max))
    # Without these words, the same value for each task would read as their total.
    return Cell(low, "", f"{unit} each".strip()) if low == high else Cell(low, "", unit, high)
