"""A declared table, before any markup: methods by metrics, with a group of columns for each benchmark."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from compass._base.errors import Problems, error
from compass._description.selection import benchmark_names, chosen_benchmarks, heading_levels, named_groups
from compass._model.label import Label
from compass._model.method import Description, Method
from compass._model.outputs import Output
from compass._model.outputs_schema import column_names
from compass._model.results import Evaluation
from compass._tables.paper_columns import Wish, column_of, heading_of, wish_of
from compass._tables.paper_note import Source, daggers, note
from compass._tables.reported import Reported, for_each_task, is_score, reported, shared, task_names
from compass._tables.table import Column, Group, Table
from compass.metrics._table import METRICS


@dataclass(frozen=True)
class Slot:
    """One column's values, before they get digits."""

    wish: Wish
    benchmark: str | None
    """None for a column that holds for all."""
    values: tuple[Reported | None, ...]
    task: str | None = None


@dataclass(frozen=True)
class Content:
    """What a table shows. Finding it raises errors only for unknown names."""

    groups: list[list[Method]]
    wishes: list[Wish]
    slots: list[Slot]

    @property
    def methods(self) -> list[Method]:
        return [method for group in self.groups for method in group]

    def printed_measures(self) -> Iterator[tuple[Method, str]]:
        for slot in self.slots:
            metric = METRICS.get(slot.wish.key)
            measure = metric.fills if metric else slot.wish.key
            # One average over the tasks is no metric for each task.
            is_average = metric.is_average if metric else is_score(slot.wish.key)
            if measure and not (is_average and slot.task is None):
                yield from ((method, measure) for method, value in zip(self.methods, slot.values, strict=True) if value)


def content(description: Description, output: Output) -> Content:
    named = named_groups(description, output)
    methods = [method for group in named or [list(description.methods)] for method in group]
    benchmarks = chosen_benchmarks(description, output, lambda _: True)
    if "columns" in output.keys:
        wishes = [wish_of(c, output, output.locate(("columns", i))) for i, c in enumerate(output.keys["columns"])]
    else:
        wishes = [wish_of(key, output, output.place) for key in _default_columns(description, methods, benchmarks)]

    def has_values(some: Sequence[Method], names: Sequence[str]) -> bool:
        return any(reported(method.on(name), wish.key) for method in some for name in names for wish in wishes)

    if named is None:
        methods = [method for method in methods if has_values([method], benchmarks)]
    benchmarks = chosen_benchmarks(description, output, lambda name: has_values(methods, [name]))
    per_task = bool(output.keys.get("per_task"))
    before, each, after = list[Slot](), list[Wish](), list[Slot]()
    for wish in wishes:
        found = [shared(method, benchmarks, wish.key) for method in methods]
        if any(one is True for one in found):
            each.append(wish)
        else:
            once = [one if isinstance(one, Evaluation) else None for one in found]
            (after if each else before).extend(_slots(wish, None, once, per_task))
    grouped = [
        slot
        for name in benchmarks
        for wish in each
        for slot in _slots(wish, name, [method.on(name) for method in methods], per_task)
        # A benchmark that the output names keeps its columns of dashes.
        if any(slot.values) or not has_values(methods, [name])
    ]
    return Content(named or [methods], wishes, [*before, *grouped, *after])


def paper_table(description: Description, output: Output) -> Table:
    shown = content(description, output)
    methods, problems = shown.methods, Problems()
    if not shown.wishes:
        raise error("No entry has results, so there is no table.", 'Add "results" to an entry.', output.place)
    for wish in shown.wishes:
        if not any(any(slot.values) for slot in shown.slots if slot.wish is wish):
            message = f"No entry of this table has a value for {wish.key}."
            problems.add(message, _needs(wish.key, methods or description.methods), wish.place)
    columns = []
    for slot in shown.slots:
        with problems.gather():
            columns.append(column_of(slot.wish, methods, slot.values, output))
    problems.raise_any()
    columns = _headed(columns, shown.slots, description)
    sources = [
        Source(slot.benchmark, slot.values, column, heading_of(slot.wish, description.definition))
        for slot, column in zip(shown.slots, columns, strict=True)
    ]
    labels, columns, credits = daggers(methods, sources, cite_in_rows=output.keys.get("note") == "none")
    rules = tuple(accumulate(len(group) for group in shown.groups[:-1]))
    sentences = note(description, output, methods, sources, credits)
    return Table("Method", tuple(labels), tuple(columns), rules=rules, note=tuple(sentences))


def columns_with_values(description: Description) -> list[str]:
    """The metrics and measures that a table of this description could show."""
    return _with_values(description, description.methods, benchmark_names(description))


def _with_values(description: Description, methods: Sequence[Method], benchmarks: Sequence[str]) -> list[str]:
    found = [method.on(name) for method in methods for name in benchmarks]
    return [key for key in column_names(description.definition) if any(reported(one, key) for one in found)]


def _default_columns(description: Description, methods: Sequence[Method], benchmarks: Sequence[str]) -> list[str]:
    """The amounts that were given, and then for each method the first metric of each further measure."""
    known = _with_values(description, methods, benchmarks)
    amounts = [key for key in known if key not in (*METRICS, "task_order") and not is_score(key)]
    chosen = set()
    for method in methods:
        for name in benchmarks:
            keys = _with_values(description, [method], [name])[::-1]
            first = {METRICS[key].fills if key in METRICS else key: key for key in keys}
            chosen |= {key for measure, key in first.items() if measure not in (*amounts, "task_order")}
    return [*amounts, *(key for key in known if key in chosen)] or known


def _slots(wish: Wish, benchmark: str | None, found: Sequence[Evaluation | None], per_task: bool) -> Iterator[Slot]:
    if per_task:
        # Tasks match by their names. A row that names none follows the order of those that do.
        names = list(dict.fromkeys(name for one in found if one for name in task_names(one)))
        rows = []
        for one in found:
            own = task_names(one) if one else ()
            values = for_each_task(one, wish.key).items()
            rows.append({names.index(own[task]) if task < len(own) else task: value for task, value in values})
        for task in sorted({task for row in rows for task in row}):
            name = names[task] if task < len(names) else str(task + 1)
            yield Slot(wish, benchmark, tuple(row.get(task) for row in rows), name)
    yield Slot(wish, benchmark, tuple(reported(one, wish.key) for one in found))


def _headed(columns: Sequence[Column], slots: Sequence[Slot], description: Description) -> list[Column]:
    """The columns with their headings. A heading with fewer levels than the others takes the lower rows."""
    depth = max(len(heading_levels(description, slot.benchmark or "")) for slot in slots)
    by_task = {(id(slot.wish), slot.benchmark) for slot in slots if slot.task is not None}
    headed = []
    for column, slot in zip(columns, slots, strict=True):
        levels = heading_levels(description, slot.benchmark or "")
        groups: list[Group | None] = [None] * (depth - len(levels))
        for number, level in enumerate(levels, 1):
            is_last = number == len(levels)
            groups.append(Group(repr(slot.benchmark if is_last else [one.tex for one in levels[:number]]), level))
        label = heading_of(slot.wish, description.definition)
        if (id(slot.wish), slot.benchmark) in by_task:
            key, metric = slot.wish.key, METRICS.get(slot.wish.key)
            of_tasks = (
                Label.plain(metric.task_heading) if metric and metric.task_heading and not slot.wish.heading else None
            )
            groups.append(Group(f"{slot.benchmark} {slot.wish.place} {key}", of_tasks or label))
            if slot.task or not of_tasks:
                label = Label.plain(slot.task or ("Mean" if is_score(key) else "Range"))
        elif by_task:
            groups.append(None)
        better = column.better if slot.task is None else None
        headed.append(replace(column, heading=label.text, label=label, groups=tuple(groups), better=better))
    return headed


def _needs(key: str, methods: Sequence[Method]) -> str:
    found = [one for method in methods for one in method.results.benchmarks.values() if key in one.left_out]
    why = next((one.left_out[key] for one in sorted(found, key=lambda one: not one.runs)), "")
    return f'{why} {"Or give" if why else "Give"} "{key}" in the results, or remove the column.'.strip()
