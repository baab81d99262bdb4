"""The tables of `metrics`, before any markup: methods by metrics, and each method's tasks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from compass._base.errors import error
from compass._base.notices import notice, warn
from compass._description import selection
from compass._model.label import Label
from compass._model.method import Description, Method
from compass._model.results import NO_BENCHMARK, PERCENT, Evaluation, Given, Value
from compass._model.results_schema import MEASURES
from compass._results.select import scale_of
from compass._tables.digits import decimals_for, significant
from compass._tables.table import Cell, Column, Report, Table
from compass.metrics._table import METRICS, Metric


class Scored(NamedTuple):
    """One method on one benchmark."""

    label: Label
    found: Evaluation


def scored(method: Method, description: Description | None = None) -> list[Scored]:
    """One row for each of the method's benchmarks, with the order and headings of the description's `benchmarks`."""
    own = method.results.benchmarks
    if description and description.benchmarks and NO_BENCHMARK not in own:
        start = (*method.label.spans, *Label.plain(", ").spans)
        names = (name for name in selection.benchmark_names(description) if name in own)
        return [Scored(Label((*start, *selection.heading(description, name).spans)), own[name]) for name in names]
    return [Scored(method.label.on(name), found) for name, found in own.items()]


def report(description: Description, per_task: bool) -> Report:
    rows = _rows(description)
    columns = [*_metric_columns(rows), *_given_columns(rows, description)]
    tables = [Table("Method", tuple(row.label for row in rows), tuple(columns))]
    if per_task:
        tables += [table for row in rows if (table := task_table(description, row))]
    used = [METRICS[column.key] for column in columns if column.is_symbol]
    definitions = [(m.heading, m.meaning + (f" ({m.source})" if m.source else "")) for m in used]
    return Report(tables, definitions, [_remarks(rows, columns, per_task)])


def task_table(description: Description, row: Scored) -> Table | None:
    found = row.found
    computed = {name: item.per_task for name, item in found.metrics.items() if item.per_task}
    series = {key: given.series for key, given in found.given.items() if given.series}
    tasks = max([len(found.tasks), *(items[-1][0] + 1 for items in series.values())])
    largest = max([_largest(found), *(abs(value.mean) for values in computed.values() for value in values if value)])
    decimals = decimals_for([found.metrics[name].value for name in computed], largest)
    columns = [
        Column(
            name,
            METRICS[name].task_heading or METRICS[name].heading,
            tuple(
                Cell(value.mean, value.std) if value else None for value in (*values, *[None] * (tasks - len(values)))
            ),
            decimals=decimals,
            is_symbol=True,
        )
        for name, values in computed.items()
    ]
    if "task_order" not in series and any(run.naming == "names" for run in found.runs):
        series["task_order"] = [(task, name, None) for task, name in enumerate(found.tasks)]
    for key, heading in (_headings(description) | {"task_order": "Name"}).items():
        if key in series:
            cells: list[Cell | None] = [None] * tasks
            for task, item, std in series[key]:
                cells[task] = Cell(text=item) if isinstance(item, str) else Cell(item, std)
            unit = found.given[key].unit if key in found.given else ""
            columns.insert(0 if key == "task_order" else len(columns), Column(key, heading, tuple(cells), unit))
    labels = tuple(Label.plain(str(task)) for task in range(1, tasks + 1))
    return Table("Task", labels, tuple(columns), row.label) if columns else None


def values_of(description: Description, row: Scored) -> dict[str, str]:
    """One row's values by name, with the digits that its table has."""
    values: dict[str, str] = {}
    for column in (*_metric_columns([row]), *_given_columns([row], description)):
        values[f"{column.key}, given" if column.key in values else column.key] = (
            f"{column.printed[0]} {column.unit}".strip()
        )
    return values | ({"task_order": "given"} if "task_order" in row.found.given else {})


def check_entries(description: Description) -> None:
    """Say which entries a table leaves out, and whether it mixes units."""
    rows = _rows(description)
    if not rows:
        raise error("No entry has results, so there is no table.", 'Add "results" to an entry, or name a result file.')
    if without := [m.label.text for m in description.methods if not any(map(_has_values, scored(m)))]:
        notice(f"The table leaves out the entries that have no results: {', '.join(without)}.")
    largest = [(row.label.text, _largest(row.found)) for row in rows if row.found.higher_is_better]
    small = [label for label, value in largest if 0 < value <= 1]
    large = [label for label, value in largest if value >= 2]
    if small and large:
        warn(
            f'The scores of "{small[0]}" look like fractions, and those of "{large[0]}" like percent. '
            "The table keeps each as it is."
        )


def is_repeat(found: Evaluation, metric: Metric) -> bool:
    """Whether the metric only repeats another one, as Last does where it equals AP."""
    own, other = _value(found, metric.name), _value(found, metric.usually_equals)
    if not own or not other:
        return not own
    # A file's own figure is rounded.
    return abs(own.mean - other.mean) <= 2e-4 * max(abs(own.mean), abs(other.mean))


def _has_values(row: Scored) -> bool:
    return bool(row.found.metrics or row.found.given)


def _rows(description: Description) -> list[Scored]:
    return [row for method in description.methods for row in scored(method, description) if _has_values(row)]


def _headings(description: Description) -> dict[str, str]:
    """The headings of all that an author may give: the measures, and then the other metrics."""
    measures = {measure.key: measure.label.text for measure in description.definition.measures}
    return measures | {name: name.replace("_", " ").capitalize() for name in METRICS if name not in MEASURES}


def _value(found: Evaluation, name: str) -> Value | None:
    """A metric as computed, else as given."""
    if name in found.metrics:
        return found.metrics[name].value
    given = found.given.get(name)
    return given.scalar if given and given.agrees is None else None


def _score_values(found: Evaluation) -> list[Value]:
    return [value for name, m in METRICS.items() if m.unit == "score" and (value := _value(found, name))]


def _largest(found: Evaluation) -> float:
    """The largest printed score. Accuracies in percent count as up to 100, and fractions as up to 1."""
    printed = [abs(value.mean) for value in _score_values(found)]
    is_percent = found.unit == PERCENT or (
        found.higher_is_better and any(scale_of(run) == PERCENT for run in found.runs) and max(printed, default=0) > 1
    )
    return max([*printed, 100 if is_percent else 0])


def _metric_columns(rows: list[Scored]) -> list[Column]:
    in_score_units = [value for row in rows for value in _score_values(row.found)]
    # The entry with the smallest scores needs the most decimals.
    with_runs = [row for row in rows if row.found.runs]
    scales = [_largest(row.found) for row in with_runs or rows]
    scale = min(scales) if with_runs else max(scales, default=1)
    columns = []
    for name, metric in METRICS.items():
        if all(is_repeat(row.found, metric) for row in rows):
            continue
        values = [_value(row.found, name) for row in rows]
        present = [value for value in values if value]
        largest = max(abs(value.mean) for value in present)
        own = decimals_for(present, largest if largest > 2 else 1)
        decimals = decimals_for(in_score_units, scale) if metric.unit == "score" else own
        unit = "" if metric.unit == "score" else metric.unit
        units = [
            "" if name in found.metrics or not value else found.given[name].unit
            for (_, found), value in zip(rows, values, strict=True)
        ]
        cells = tuple(
            Cell(value.mean, value.std, "" if own_unit == unit else own_unit) if value else None
            for value, own_unit in zip(values, units, strict=True)
        )
        columns.append(Column(name, metric.heading, cells, unit, decimals, is_symbol=True))
    return columns


def _given_columns(rows: list[Scored], description: Description) -> list[Column]:
    """Columns for the given values that no metric's column shows."""
    columns = []
    for key, heading in _headings(description).items():
        givens = [_apart(row.found, key) for row in rows]
        if any(givens) and key != "task_order":
            units = {given.unit for given in givens if given}
            unit = units.pop() if len(units) == 1 else ""
            cells = tuple(_given_cell(given, "" if unit else given.unit) if given else None for given in givens)
            is_rival = any(given and given.agrees is False for given in givens)
            columns.append(Column(key, f"{heading}, given" if is_rival else heading, cells, unit))
    return columns


def _apart(found: Evaluation, key: str) -> Given | None:
    given = found.given.get(key)
    is_in_column = given and (given.agrees or (key in METRICS and given.scalar and given.agrees is None))
    return None if is_in_column else given


def _given_cell(given: Given, unit: str) -> Cell:
    if value := given.scalar:
        if value.std and given.per_run:  # The author wrote neither number, so they get the deviation's first digits.
            decimals = decimals_for([value], value.std)
            return Cell(round(value.mean, decimals), round(value.std, decimals), unit)
        return Cell(value.mean, value.std, unit)
    numbers = [item for _, item, _ in given.series if isinstance(item, float)] or [0.0]
    low, high = min(numbers), max(numbers)
    # Without the word, the same value for each task would read as their total.
    is_one = significant(low, 6) == significant(high, 6)
    return Cell(low, None, f"{unit} each".strip()) if is_one else Cell(low, None, unit, high)


def _remarks(rows: list[Scored], columns: Sequence[Column], per_task: bool) -> list[str]:
    """The sentences below the table that explain its numbers."""
    ran = [row for row in rows if row.found.runs]

    def whose(some: Sequence[Scored]) -> str:
        return "" if len(some) == len(ran) else f" for {', '.join(row.label.text for row in some)}"

    said = []
    for runs in sorted({len(row.found.runs) for row in ran} - {1}):
        some = [row for row in ran if len(row.found.runs) == runs]
        said.append(f"Mean ± sample standard deviation over {runs} runs{whose(some)}.")
    if percent := [row for row in ran if row.found.unit == PERCENT]:
        said.append(f"Scores are in percent{whose(percent)}.")
    if losses := [row for row in ran if not row.found.higher_is_better]:
        said.append(f"Lower scores are better{whose(losses)}; positive forgetting is still worse, and transfer better.")
    if weighted := [row for row in ran if row.found.weighted]:
        said.append(f"The score on all tasks seen is weighted by their sizes{whose(weighted)}.")
    if len({len(row.found.tasks) for row in ran}) > 1:
        said.append(f"Tasks: {'; '.join(f'{len(row.found.tasks)} for {row.label.text}' for row in ran)}.")
    if shuffled := [row for row in ran if row.found.orders_differ]:
        said.append(f"The runs train the tasks in different orders{whose(shuffled)}.")
    if per_task and ran:
        said.append("Final is a task’s score after the last task.")
    if any(cell and cell.upper is not None for column in columns for cell in column.cells):
        said.append("A range spans the values for single tasks.")
    for label, found in rows:
        if found.taken_from:
            said.append(f"The values of {label.text} are taken from another paper.")
        if order := found.given.get("task_order"):
            said.append(f"Task order of {label.text}: {', '.join(str(name) for _, name, _ in order.series)}.")
    return said
