"""What an entry's `results` came to. This module must not import NumPy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FORMATS = ("table", "long", "gem", "facil", "avalanche", "mammoth", "pycil")
ROWS = ("time", "tasks")
PERCENT, FRACTION = "%", "fraction"


@dataclass(frozen=True)
class Value:
    """The mean over the runs, and their sample deviation where there are several."""

    mean: float
    std: float | None = None


@dataclass(frozen=True)
class Computed:
    value: Value
    inputs: tuple[str, ...]
    """The keys of `results` that it came from."""
    unit: str = ""
    per_run: tuple[float, ...] = ()
    per_task: tuple[Value | None, ...] = ()
    """One item a task, None where the metric is not defined; empty if it has no such form."""


@dataclass(frozen=True)
class Given:
    """A measure's value as the author wrote it: a number, a number for each task, or the tasks' names."""

    value: float | tuple[float, ...] | tuple[str, ...]
    std: float | tuple[float, ...] | None = None
    unit: str = ""
    agrees: bool | None = None
    """Whether it equals what was computed, up to its last digit; None where nothing was."""
    first_task: int = 0
    """The index of the task at which a list begins."""

    @property
    def series(self) -> list[tuple[int, float | str, float | None]]:
        """For a list: each task's index, value and deviation."""
        values: tuple[float | str, ...] = self.value if isinstance(self.value, tuple) else ()
        stds = self.std if isinstance(self.std, tuple) else (None,) * len(values)
        return [(self.first_task + i, value, stds[i]) for i, value in enumerate(values)]


@dataclass(frozen=True)
class Printed:
    """A figure that a result file prints, and that differs from ours."""

    where: str
    name: str
    value: float
    metric: str
    ours: float
    reason: str


@dataclass(frozen=True)
class Evaluation:
    fills: Mapping[str, str] = field(default_factory=dict)
    """For each measure that the results hold or let be computed: from which input."""
    files: tuple[Path, ...] = ()
    """Every result file that was read."""
    metrics: Mapping[str, Computed] = field(default_factory=dict)
    given: Mapping[str, Given] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    """For each metric that was not computed: why."""
    printed: tuple[Printed, ...] = ()
    runs: int = 0
    tasks: int = 0
    unit: str = ""
    """Of the scores: PERCENT where the file says so, else empty."""
    higher_is_better: bool = True
    weighted: bool = False
    """Whether the score on all data seen is weighted by test sizes."""
    matrix: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)
    """The mean score matrix, with NaN where any run lacks the cell."""
