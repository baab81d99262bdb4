"""A long table: columns for step, task and score, and optionally for the run."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from compass._base.errors import show
from compass._base.notices import warn
from compass._readers.results import headings
from compass._readers.results.cells import clean
from compass._readers.results.columns import Columns, key
from compass._readers.results.runs import Budget, Choice, Grid, Run
from compass._readers.results.source import Source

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


def recognises(source: Source) -> bool:
    def is_sure(keys: list[str]) -> bool:
        return _is_header(keys) and (_find(keys, _SCORE) is not None or len(keys) == len(set(keys)) in (3, 4))

    return Columns.occur(source, is_sure)


@dataclass
class _Group:
    grid: Grid
    constant: dict[int, str]
    """The other columns that have had one value so far."""


def read(source: Source, choice: Choice) -> list[Run]:
    table = Columns(source, _is_header, "step, task and score")
    step_at, task_at = (_find(table.keys, names) or 0 for names in (_STEP, _TASK))
    run_at = [i for i, name in enumerate(table.keys) if name in _RUN]
    score_at = _score_column(table, choice.head, {step_at, task_at, *run_at})
    others = [i for i in range(len(table.keys)) if i not in (step_at, task_at, score_at)]

    repeat_at = [i for i in run_at if table.keys[i] in _REPEAT]
    budget = Budget(source.place)
    groups: dict[tuple[str, ...], _Group] = {}
    steps: set[int] = set()
    tasks: set[int] = set()
    for line, cells in table.rows(step_at, task_at, repeats=repeat_at):
        step, task = table.index(cells, step_at, line, missing=-1), table.index(cells, task_at, line)
        name = tuple(clean(cells[i]) for i in run_at)
        if (group := groups.get(name)) is None:
            group = groups[name] = _Group(Grid(budget, line), {i: cells[i] for i in others})
        if any(cells[i] != text for i, text in group.constant.items()):
            group.constant = {i: text for i, text in group.constant.items() if clean(cells[i]) == clean(text)}
        score = table.score(cells, score_at, line)
        held = group.grid.put(step, task, score, line)
        if not math.isnan(held) and held != score:
            message = f"Step {step}, task {task} already has the score {held:g}."
            raise source.error(message, 'Keep one line for each, or tell runs apart in a column "run".', line)
        steps.add(step)
        tasks.add(task)
    if not groups:
        raise source.error("The table has a header and no scores.", "Check whether the file was cut short.")

    for position, column in enumerate(run_at):
        if column in repeat_at and table.keys[column] != "runid" and choice.run is None:
            _doubt_repeats(source, table.names[column], [name[position] for name in groups])
    first_step, first_task, remarks = _numbering(source, steps, tasks)
    if unused := [table.names[i] for i in others if i not in run_at and table.names[i]]:
        remarks.append(f"The scores are the column {table.names[score_at]}. Set aside: {', '.join(unused)}.")
    unit, runs = table.unit(), []
    for group in groups.values():
        run = group.grid.run(first_step=first_step, first_task=first_task)
        run.unit, run.is_loss = unit, headings.is_loss(table.names[score_at])
        run.remarks = table.remarks() + remarks
        settings = {i: clean(text) for i, text in group.constant.items() if not _MAY_DIFFER.fullmatch(table.keys[i])}
        run.settings = {table.names[i]: text for i, text in settings.items()}
        run.is_loss |= any(table.keys[i] == "metric" and headings.is_loss(text) for i, text in settings.items())
        runs.append(run)
    return runs


def _doubt_repeats(source: Source, heading: str, names: list[str]) -> None:
    kinds = list({headings.stem(name): name for name in names}.values())
    if len(kinds) > 1:
        warn(
            f"{show(kinds[0])} and {show(kinds[1])} under {heading} differ in more than a number, yet count as repeats "
            'of one experiment. If they are methods, name the column "method"; if one is a summary, remove it.',
            source.place,
        )


def _score_column(table: Columns, head: str | None, taken: set[int]) -> int:
    free = [i for i, name in enumerate(table.keys) if name and i not in taken]
    found = _find(table.keys, [key(head)] if head else _SCORE)
    if found is None and not head and len(free) == 1:
        found = free[0]
    if found not in free or found is None or table.keys.count(table.keys[found]) > 1:
        message = f"No single column is named {show(head or 'score')}."
        names = ", ".join(table.names[i] for i in free)
        raise table.source.error(message, f'Set "head" (--head) to one of: {names}.' if names else "Add it.")
    return found


def _numbering(source: Source, steps: set[int], tasks: set[int]) -> tuple[int, int, list[str]]:
    """The numbers of the first step and of the first task, and a remark where they differ."""
    first = min(min(tasks), 1)
    if first == 0 and min(steps) == 1 and max(steps) == max(tasks) + 1:
        return 1, 0, ["Tasks count from 0 and steps from 1, so step 1 is read as the training on task 0."]
    if first == 1 and -1 in steps:
        message = "Tasks count from 1, but a step is blank or -1."
        raise source.error(message, "Give the scores before any training the step 0.")
    if min(steps) == 0 and max(steps) == max(tasks) + (1 if first == 0 else -1):
        message = f"Steps run from 0 to {max(steps)} and tasks from {first} to {max(tasks)}, so step 0 is ambiguous."
        raise source.error(message, "Give each step the number of the task that was trained in it.")
    return first, first, []
