"""A long table: columns for step, task and score, and optionally for the run."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from compass._base.errors import show
from compass._model.reading import Reading
from compass._model.run import Remark
from compass._results import headings
from compass._results.grid.cells import clean
from compass._results.grid.record_table import RecordTable, key, label_number
from compass._results.observations import Budget, Cells, Observations
from compass._results.result_file import ResultFile
from compass._results.step_numbers import sorted_by_labels

# In each list, an earlier name wins.
_STEP = (
    "aftertask", "traintask", "trainedtask", "trainingtask", "taskstrained", "trainedon", "trainingexp", "trainexp",
    "step", "trainstep", "trainingstep", "timestep", "after", "stage", "session", "time",
)  # fmt: skip
_TASK = ("evaltask", "testtask", "evaluatedtask", "testedon", "evalexp", "testexp", "task", "taskid", "taskindex")
_SCORE = (
    "score", "accuracy", "acc", "testaccuracy", "testacc", "evalaccuracy", "value", "performance",
    "loss", "testloss", "evalloss", "error", "errorrate",
)  # fmt: skip
_REPEAT = ("run", "runid", "seed", "repeat", "trial", "fold")
_RUN = (*_REPEAT, "method", "model", "strategy", "dataset", "metric", "split")
_MAY_DIFFER = re.compile(r"|run.*|.*seed|repeat|trial|fold|device|host|.*(?:path|dir|time|timestamp|date)|unnamed.*")


def _find(keys: Sequence[str], names: Sequence[str]) -> int | None:
    return next((keys.index(name) for name in names if name in keys), None)


def _is_header(keys: list[str]) -> bool:
    # Split at blanks, "step, task 1, task 2" has both names too, but heads a matrix.
    is_matrix = any(re.fullmatch(r"(?:t|task)?\d+", name) for name in keys)
    return _find(keys, _STEP) is not None and _find(keys, _TASK) is not None and not is_matrix


def recognises(file: ResultFile) -> bool:
    def is_sure(keys: list[str]) -> bool:
        return _is_header(keys) and (_find(keys, _SCORE) is not None or len(keys) == len(set(keys)) in (3, 4))

    return RecordTable.occur(file, is_sure)


class _Labels(dict[str, int]):
    """Numbers the cells of a column by first appearance. Cells such as 2 and 2.0 get one number."""

    def __init__(self, *, are_steps: bool) -> None:
        self.are_steps = are_steps
        self.names: dict[str, int] = {}

    def __missing__(self, cell: str) -> int:
        name = clean(cell)[:200]
        if name[:1].isdigit() and (number := label_number(name)) is not None:
            name = str(number)
        is_untrained = self.are_steps and RecordTable.is_untrained(cell)
        self[cell] = -1 if is_untrained else self.names.setdefault(name, len(self.names))
        return self[cell]


@dataclass
class _Group:
    cells: Cells
    constant: dict[int, str]
    """The other columns that have had one value so far."""
    steps: _Labels = field(default_factory=lambda: _Labels(are_steps=True))
    tasks: _Labels = field(default_factory=lambda: _Labels(are_steps=False))


def read(file: ResultFile, reading: Reading) -> list[Observations]:
    table = RecordTable(file, _is_header, "step, task and score")
    step_at, task_at = (_find(table.keys, names) or 0 for names in (_STEP, _TASK))
    run_at = [i for i, name in enumerate(table.keys) if name in _RUN]
    score_at = _score_column(table, reading.head, {step_at, task_at, *run_at})
    others = [i for i in range(len(table.keys)) if i not in (step_at, task_at, score_at)]

    repeat_at = [i for i in run_at if table.keys[i] in _REPEAT]
    budget = Budget(file.place)
    groups: dict[tuple[str, ...], _Group] = {}
    for line, cells in table.rows(step_at, task_at, repeats=repeat_at, tasks=set(map(str, reading.tasks or ()))):
        name = tuple([clean(cells[i]) for i in run_at]) if run_at else ()
        if (group := groups.get(name)) is None:
            group = groups[name] = _Group(Cells(budget, line), {i: cells[i] for i in others})
        if group.constant and any(cells[i] != text for i, text in group.constant.items()):
            group.constant = {i: text for i, text in group.constant.items() if clean(cells[i]) == clean(text)}
        score = table.score(cells, score_at, line)
        held = group.cells.put(group.steps[cells[step_at]], group.tasks[cells[task_at]], score, line)
        if not math.isnan(held) and held != score:
            message = f"Step {clean(cells[step_at])}, task {clean(cells[task_at])} already has the score {held:g}."
            raise file.error(message, 'Keep one line for each, or tell runs apart in a column "run".', line)
        if "" in group.tasks.names:
            raise file.error(f"The cell under {table.names[task_at]} is blank.", "Name the task of each score.", line)
    if not groups:
        raise file.unfinished("The table has a header and no scores.")

    remarks = table.remarks(score_at)
    for position, column in enumerate(run_at):
        if column in repeat_at and table.keys[column] != "runid" and reading.run is None:
            remarks += _doubt_repeats(table.names[column], [name[position] for name in groups])
    if unused := [table.names[i] for i in others if i not in run_at and table.names[i]]:
        remarks.append(Remark(f"The scores are the column {table.names[score_at]}. Set aside: {', '.join(unused)}."))
    unit = table.unit()
    found = sorted_by_labels([_observations(group) for group in groups.values()], reading)
    for one, group in zip(found, groups.values(), strict=True):
        settings = {i: clean(text) for i, text in group.constant.items() if not _MAY_DIFFER.fullmatch(table.keys[i])}
        metric = [text for i, text in settings.items() if table.keys[i] == "metric"]
        one.unit, one.score_name = unit, " ".join([table.names[score_at], *metric])
        one.remarks, one.chosen["head"] = [*remarks, *one.remarks], table.names[score_at]
        one.settings = {table.names[i]: text for i, text in settings.items()}
    return found


def _observations(group: _Group) -> Observations:
    steps, tasks = list(group.steps.names), list(group.tasks.names)
    scores, untrained = group.cells.take(len(steps), len(tasks))
    return Observations(scores, group.cells.place, steps, tasks, untrained=untrained)


def _doubt_repeats(heading: str, names: list[str]) -> list[Remark]:
    kinds = list({headings.stem(name): name for name in names}.values())
    if len(kinds) < 2:
        return []
    text = (
        f"{show(kinds[0])} and {show(kinds[1])} under {heading} differ in more than a number, yet count as repeats "
        'of one experiment. If they are methods, name the column "method"; if one is a summary, remove it.'
    )
    return [Remark(text, "warning")]


def _score_column(table: RecordTable, head: str | None, taken: set[int]) -> int:
    free = [i for i, name in enumerate(table.keys) if name and i not in taken]
    found = _find(table.keys, [key(head)] if head else _SCORE)
    if found is None and not head and len(free) == 1:
        found = free[0]
    if found not in free or found is None or table.keys.count(table.keys[found]) > 1:
        message = f"No single column is named {show(head or 'score')}."
        names = ", ".join(table.names[i] for i in free)
        raise table.file.error(message, f'Set "head" (--head) to one of: {names}.' if names else "Add it.")
    return found
