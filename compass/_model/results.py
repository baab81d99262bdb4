"""What an entry's `results` came to. Runs stay apart here; an output asks for their mean."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from compass._base.errors import Place, error
from compass._model.run import Run

PERCENT, FRACTION = "%", "fraction"
NO_BENCHMARK = ""


def tidy(value: float) -> float:
    """The value without the noise of binary arithmetic, such as −15.000000000000002, 1e-17 and −0.0."""
    return float(f"{value:.12g}") if abs(value) > 1e-13 else 0.0


@dataclass(frozen=True)
class Value:
    """The mean over the runs, and their sample deviation where there are several."""

    mean: float
    std: float | None = None

    @classmethod
    def over(cls, runs: Sequence[float]) -> Value:
        mean = math.fsum(runs) / len(runs)
        if len(runs) == 1:
            return cls(tidy(mean))
        return cls(tidy(mean), tidy(math.sqrt(math.fsum((value - mean) ** 2 for value in runs) / (len(runs) - 1))))


@dataclass(frozen=True)
class Computed:
    values: tuple[float, ...]
    """One for each run, or a single one for a metric that does not come from the scores."""
    inputs: tuple[str, ...]
    """The keys of `results` that it came from."""
    unit: str = ""
    terms: tuple[Sequence[float], ...] = ()
    """For each task, its values in the runs that define one. Empty if the metric has no form for single tasks."""

    @cached_property
    def value(self) -> Value:
        return Value.over(self.values)

    @property
    def per_run(self) -> tuple[float, ...]:
        return tuple(map(tidy, self.values)) if "scores" in self.inputs else ()

    @cached_property
    def per_task(self) -> tuple[Value | None, ...]:
        return tuple(Value.over(values) if values else None for values in self.terms)


@dataclass(frozen=True)
class Given:
    """A measure's or a metric's value as the author wrote it: a number, one for each task, or the tasks' names."""

    value: float | tuple[float, ...] | tuple[str, ...]
    std: float | tuple[float, ...] | None = None
    unit: str = ""
    agrees: bool | None = None
    """Whether it equals what was computed, up to its last digit; None where nothing was."""
    first_task: int = 0
    """The index of the task at which a list begins."""
    per_run: tuple[float, ...] = ()
    """The values of which `value` and `std` are the mean and the deviation, where the author gave them."""

    @property
    def scalar(self) -> Value | None:
        if isinstance(self.value, tuple) or isinstance(self.std, tuple):
            return None
        return Value(self.value, self.std)

    @property
    def series(self) -> list[tuple[int, float | str, float | None]]:
        """For a list: each task's index, value and deviation. NaN stands for a task that has none."""
        values: tuple[float | str, ...] = self.value if isinstance(self.value, tuple) else ()
        stds = self.std if isinstance(self.std, tuple) else (None,) * len(values)
        return [(self.first_task + i, value, stds[i]) for i, value in enumerate(values) if value == value]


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
    """One method on one benchmark."""

    runs: tuple[Run, ...] = ()
    tasks: tuple[str, ...] = ()
    """The trained tasks, in the order of every list here: that of `task_order`, else of the first run."""
    metrics: Mapping[str, Computed] = field(default_factory=dict)
    given: Mapping[str, Given] = field(default_factory=dict)
    left_out: Mapping[str, str] = field(default_factory=dict)
    """For each metric that was not computed: why."""
    fills: Mapping[str, str] = field(default_factory=dict)
    """For each measure that the results hold or let be computed: from which input."""
    printed: tuple[Printed, ...] = ()
    unit: str = ""
    """The unit of the scores: PERCENT or FRACTION where the file or the author says so, else empty."""
    higher_is_better: bool = True
    orders_differ: bool = False
    """Whether the runs train the tasks in different orders."""
    scale: str = ""
    """`unit`, else what the size of the scores shows. Empty for losses, and where that is not clear."""
    own_scales: Mapping[str, str] = field(default_factory=dict)
    """As `scale`, for each metric that averages other scores than those of the runs."""
    taken_from: str = ""
    """The BibTeX key of the paper that the values come from."""

    def percent_factor(self, place: Place | None = None, metric: str = "") -> int:
        """What the scores are multiplied by where an output asks for percent."""
        scale = self.own_scales.get(metric, self.scale)
        if self.higher_is_better and not scale:
            message = 'An output asks for "percent", and it is not clear whether these values are fractions or percent.'
            fix = 'Add "unit": "fraction" or "unit": "percent" to these results, or to each of their benchmarks.'
            raise error(message, fix, place)
        return 100 if scale == FRACTION else 1

    @property
    def weighted(self) -> bool:
        """Whether the score on all data seen is weighted by test sizes."""
        return any(run.test_sizes is not None and len(set(run.test_sizes.tolist())) > 1 for run in self.runs)


@dataclass(frozen=True)
class Results:
    """One method on all its benchmarks. Results that name none are under NO_BENCHMARK."""

    benchmarks: Mapping[str, Evaluation] = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    """Every result file that was read."""

    @property
    def fills(self) -> dict[str, str]:
        return {key: why for found in reversed(list(self.benchmarks.values())) for key, why in found.fills.items()}
