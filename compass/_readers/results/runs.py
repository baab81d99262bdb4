"""What every reader returns, and the means to build it within the limits."""

from __future__ import annotations

import math
from array import array
from dataclasses import dataclass, field

import numpy as np

from compass._base import limits
from compass._base.errors import CompassError, Place, error
from compass.metrics._checks import Array

CELLS = 50_000_000
"""In all runs of an entry. They take 400 MB."""
RUNS = 10_000


@dataclass(frozen=True)
class Choice:
    """The options of `scores`."""

    format: str | None = None
    rows: str | None = None
    run: int | None = None
    head: str | None = None
    zeros: str | None = None

    def refuse_head(self, place: Place) -> None:
        if self.head:
            raise error("The file holds one unnamed set of scores.", 'Leave out "head" (--head).', place)


@dataclass(frozen=True)
class Figure:
    """A summary that the file prints, and what its framework's convention gives for the same matrix."""

    name: str
    value: float
    metric: str
    rounding: float
    """How far the file's rounding can move it."""
    convention: str = ""
    expected: tuple[float, float] | None = None
    """The least and the most that the convention can explain."""


@dataclass
class Run:
    scores: Array
    """Rows are time, and NaN is a missing cell."""
    place: Place
    defect: str = ""
    """Why it cannot be used, where the reader knows more than the cells tell."""
    unit: str = ""
    is_loss: bool = False
    is_plain: bool = False
    """Whether it came as a bare matrix, which may be the wrong way round."""
    untrained: Array | None = None
    test_sizes: Array | None = None
    settings: dict[str, str] = field(default_factory=dict)
    """The method, data set and hyperparameters, without what may differ between repeats."""
    figures: list[Figure] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    """Notices, which are issued only if the run is used."""
    planned: int = 0
    """How many tasks the file shows it to have, where it is too incomplete for a matrix."""
    name: str = ""
    """Such as "run 2", where the file has several."""

    @property
    def where(self) -> str:
        return ", ".join(part for part in (self.place.file, self.name) if part) or "the matrix"

    def lack(self) -> str:
        """Why the run is incomplete, as a clause; empty if it has its diagonal and its last row."""
        if self.defect:
            return self.defect
        if not self.scores.size:
            return "it holds no scores"
        tasks = len(self.scores)
        for i in np.flatnonzero(np.isnan(self.scores.diagonal()))[:1]:
            if np.isnan(self.scores[i]).all():
                return f"step {i + 1} of {tasks} has no scores"
            return f"task {i + 1} has no score after step {i + 1} of {tasks}"
        for j in np.flatnonzero(np.isnan(self.scores[-1]))[:1]:
            return f"task {j + 1} has no score after the last step, {tasks}"
        return ""


def too_many_tasks(what: str, place: Place) -> CompassError:
    fix = "Keep one step for each task, and number both from 0 or 1."
    return error(f"{what} is over the limit of {limits.TASKS:,} tasks.", fix, place)


class Budget:
    """Counts what a file makes us allocate: a few lines can describe many large and empty matrices."""

    def __init__(self, place: Place) -> None:
        self.place, self.cells, self.runs = place, 0, 0

    def spend(self, cells: int = 0, runs: int = 0) -> None:
        self.cells += cells
        self.runs += runs
        if self.cells > CELLS or self.runs > RUNS:
            message = f"The scores are over the limit of {RUNS:,} runs or {CELLS:,} cells in all."
            raise error(message, "Keep only the runs that you report.", self.place)


class Grid:
    """A score matrix that is filled cell by cell. Indices count from 0, and step −1 is before any training."""

    def __init__(self, budget: Budget, line: int | None = None) -> None:
        budget.spend(runs=1)
        self.budget, self.line = budget, line
        self.rows: dict[int, array[float]] = {}

    def put(self, step: int, task: int, value: float, line: int | None = None) -> float:
        """Set a cell, and return what it held: NaN if nothing."""
        if step > limits.TASKS or task > limits.TASKS:
            raise too_many_tasks(f"The index {max(step, task):,}", Place(self.budget.place.file, line))
        row = self.rows.get(step)
        if row is None:
            row = self.rows[step] = array("d")
            self.budget.spend(20)  # An empty row takes as much room as some twenty cells.
        if task >= len(row):
            self.budget.spend(task + 1 - len(row))
            row.extend([math.nan] * (task + 1 - len(row)))
        held, row[task] = row[task], value
        return held

    def has(self, step: int, task: int) -> bool:
        row = self.rows.get(step, ())
        return task < len(row) and not math.isnan(row[task])

    def run(self, *, tasks: int = 0, first_step: int = 0, first_task: int = 0) -> Run:
        """Empty the grid into a run of at least `tasks` tasks. The step before the first is the untrained model."""
        rows, self.rows = self.rows, {}
        place = Place(self.budget.place.file, self.line)
        for step, row in rows.items():
            tasks = max(tasks, step - first_step + 1, len(row) - first_task)
        if tasks > limits.TASKS:
            raise too_many_tasks(f"A run of {tasks:,} tasks", place)
        for step in range(tasks):
            if step + first_step not in rows:
                return Run(np.empty((0, 0)), place, f"step {step + 1} of {tasks} has no scores", planned=tasks)
        self.budget.spend(tasks * tasks - sum(map(len, rows.values())))
        scores = np.full((tasks + 1, tasks), np.nan)
        for step in range(-1, tasks):
            values = rows.get(step + first_step, array("d"))[first_task:]
            scores[step + 1, : len(values)] = values
        return Run(scores[1:], place, untrained=None if np.isnan(scores[0]).all() else scores[0])


def peak_with_last_row(scores: Array) -> tuple[float, float]:
    """Forgetting as Mammoth and PyCIL compute it, for a complete run of two tasks or more."""
    value = float((np.fmax.reduce(scores, axis=0) - scores[-1])[:-1].mean())
    return value, value
