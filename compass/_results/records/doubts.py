"""What may be wrong with records that can be read."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from compass._base.errors import error, listing, show
from compass._model.reading import Reading
from compass._model.run import Remark
from compass._results import headings, task_names
from compass._results.files import natural
from compass._results.observations import Observations


def doubt_alphabetical(found: Observations, reading: Reading, fewest: int) -> list[Remark]:
    """Paths, YAML and many tools sort names. That matters where neither the steps nor the gaps show the order."""
    tasks = found.tasks
    if reading.tasks is not None or len(tasks) < fewest or len(found.scores) < 2 or task_names.naming(tasks) != "names":
        return []
    is_sorted = tasks in (sorted(tasks), sorted(tasks, key=natural), sorted(tasks, key=str.casefold))
    is_shown = len(set(np.isnan(found.scores).argmin(axis=0).tolist())) == len(tasks)
    if not is_sorted or is_shown or task_names.trained_positions(found.steps, tasks):
        return []
    text = f"The tasks are in alphabetical order ({listing(tasks)}), which is read as the order of training."
    return [Remark(f'{text} Give the true order under "tasks" in "scores".', "warning", "tasks")]


def sample_sizes(counts: NDArray[Any], tasks: Sequence[str]) -> tuple[NDArray[np.float64] | None, list[Remark]]:
    """Each task's number of samples, from those of each step and task. They should not change between steps."""
    most = counts.max(axis=0)
    uneven = np.flatnonzero(((counts > 0) & (counts < most)).any(axis=0)).tolist()
    names = listing(tasks[task] or "the task" for task in uneven)
    text = f"The number of samples changes between steps for {names}. Check for missing or repeated records."
    return most.astype(np.float64) if most.all() else None, [Remark(text, "warning")] if uneven else []


def doubt_repeats(heading: str, names: list[str]) -> list[Remark]:
    kinds = list({headings.stem(name): name for name in names}.values())
    if len(kinds) < 2:
        return []
    text = (
        f"{show(kinds[0])} and {show(kinds[1])} under {heading} differ in more than a number, yet count as repeats "
        'of one experiment. If they are methods, choose one with "where"; if they are repeats, name the column as the '
        '"run" under "fields".'
    )
    return [Remark(text, "warning")]


def refuse_two_spellings(found: Observations) -> None:
    """A task that is spelt otherwise in some steps would look like two tasks of an unfinished run."""
    first: dict[str, int] = {}
    for column, task in enumerate(found.tasks if len(found.tasks) > len(found.scores) else ()):
        other = first.setdefault(task_names.spelling(unicodedata.normalize("NFKC", task)), column)
        if other != column and np.isnan(found.scores[:, [other, column]]).any(axis=1).all():
            message = f"{show(found.tasks[other])} and {show(task)} look like one task in two spellings."
            raise error(message, "Give a task the same name in all records.", found.place)
