"""Matrices that come as nested lists or arrays: written inline, in JSON, or by NumPy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from compass._base.errors import CompassError, KeyPath, Place, Problem, error, show
from compass._readers.results import headings
from compass._readers.results.orientation import matrix_run
from compass._readers.results.runs import Budget, Choice, Run
from compass.metrics._checks import BadValue, is_list, rectangle


def read(data: Any, place: Place, choice: Choice, locate: Callable[[KeyPath], Place] | None = None) -> list[Run]:
    """One matrix, or a list of them. `locate` finds a cell from its indices; without it the message names them."""
    is_stack = is_list(data) and len(data) > 0 and is_list(data[0]) and len(data[0]) > 0 and is_list(data[0][0])
    budget, runs = Budget(place), []
    for k, rows in enumerate(data if is_stack else [data]):
        try:
            scores = rectangle(rows, ("scores", k) if is_stack else ("scores",))
        except BadValue as raised:
            pairs = zip(raised.problems, raised.paths, strict=True)
            raise CompassError(*(_placed(problem, path[1:], place, locate) for problem, path in pairs)) from None
        budget.spend(scores.size, runs=1)
        try:
            runs.append(matrix_run(scores, place, choice))
        except CompassError as raised:
            raise CompassError(_placed(raised.problems[0], (k,) if is_stack else (), place, locate)) from None
        if len(rows[-1]) < len(rows):
            runs[-1].defect = f"its last row has {len(rows[-1])} of {len(rows)} scores"
    return runs


def _placed(problem: Problem, path: KeyPath, place: Place, locate: Callable[[KeyPath], Place] | None) -> Problem:
    if locate:
        return Problem(problem.message, problem.fix, locate(path))
    return Problem(problem.message, problem.fix, Place(place.file, key="".join(f"[{i}]" for i in path) or None))


def choose(names: Sequence[str], head: str | None, place: Place) -> str:
    """Which of a file's named matrices to read."""
    if not names:
        raise error("The file holds no matrix of scores.", "Save a list of rows, such as [[0.9], [0.7, 0.8]].", place)
    if head in names or (head is None and len(names) == 1):
        return names[0] if head is None else head
    if head is None and "scores" in names:
        return "scores"
    message = f"No matrix is named {show(head)}." if head else "The file holds several matrices."
    raise error(message, f'Set "head" (--head) to one of: {", ".join(names[:20])}.', place)


def named(runs: list[Run], chosen: str, names: Sequence[str]) -> list[Run]:
    """The runs of the matrix `chosen`, with what its name and the others' say."""
    for run in runs:
        run.is_loss = headings.is_loss(chosen)
    if others := [name for name in names if name != chosen]:
        listed = ", ".join(map(show, others[:10])) + (", ..." if len(others) > 10 else "")
        for run in runs:
            run.remarks.append(f"The scores are {show(chosen)}. Set aside: {listed}.")
    return runs
