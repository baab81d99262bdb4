"""The arguments of the metric functions, from an entry's `results` and from what its files record."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from compass._base.errors import KeyPath, Locator, Problems
from compass._base.notices import notice, warn
from compass._model.results import FRACTION, PERCENT
from compass._readers.results.runs import Run
from compass._readers.results.scores import scale
from compass.metrics._checks import Array, BadValue, bad, is_list, per_task_values, positive, vector
from compass.metrics._performance import ideal_score

PER_TASK = ("untrained", "single_task", "test_sizes")


@contextmanager
def located(problems: Problems, locate: Locator, parent: KeyPath = ()) -> Iterator[None]:
    """Gather the block's problems, at the places in the description that their paths lead to."""
    with problems.gather(lambda: locate(("scores",))):
        try:
            yield
        except BadValue as raised:
            for problem, path in zip(raised.problems, raised.paths, strict=True):
                problems.add(problem.message, problem.fix, locate((*parent, *path)))


def run_arguments(
    results: Mapping[str, Any], runs: list[Run], higher_is_better: bool, problems: Problems, locate: Locator
) -> list[dict[str, Any]]:
    """For each run, the arguments that it has. What the author wrote goes before what a file records."""
    arguments: list[dict[str, Any]] = [
        # The readers have dealt with padding, and know where zeros were measured.
        {"scores": run.scores, "higher_is_better": higher_is_better, "padding": False}
        | {key: value for key in ("untrained", "test_sizes") if (value := getattr(run, key)) is not None}
        for run in runs
    ]
    for key in (*PER_TASK, "ideal"):
        if key not in results:
            continue
        with located(problems, locate):
            values: list[Any]
            values = [ideal_score(results[key])] * len(runs) if key == "ideal" else _per_run(key, results[key], runs)
            if runs and higher_is_better and key != "test_sizes":
                _check_unit(key, np.array(values), runs[0], locate)
            for given, value in zip(arguments, values, strict=True):
                if key in given and not np.array_equal(given[key], value, equal_nan=True):
                    notice("This is used instead of the values that the result file records.", locate((key,)))
                given[key] = value
    return arguments


def _per_run(key: str, written: Any, runs: list[Run]) -> list[Array]:
    is_nested = is_list(written) and len(written) > 0 and is_list(written[0])
    if is_nested and runs and len(written) != len(runs):
        message = f"There are {len(written)} lists, but the number of complete runs is {len(runs)}."
        raise bad((key,), message, "Give one list for all runs, or one for each.")
    found = []
    for k, values in enumerate(written if is_nested else [written]):
        try:
            array = vector(values, (key,), gaps=key != "test_sizes")
            if runs:
                per_task_values(array, key, len(runs[0].scores), gaps=True)
            found.append(positive(array, key) if key == "test_sizes" else array)
        except BadValue as raised:
            raised.paths = tuple((key, k, *path[1:]) if is_nested else path for path in raised.paths)
            raise
    return found[: len(runs)] if is_nested else found * len(runs)


def _check_unit(key: str, values: Array, run: Run, locate: Locator) -> None:
    ours, theirs = run.unit or scale(run.scores), scale(values)
    fix = "Write it in the unit of the scores."
    if (ours, theirs) == (FRACTION, PERCENT):
        raise bad((key,), "This is in percent, but the scores are fractions.", fix)
    if (ours, theirs) == (PERCENT, FRACTION):
        # Chance among a hundred classes or more is 1% or less, and small rewards look like percent.
        if key == "untrained" or np.nanmax(run.scores) < 10:
            warn(f"This looks like fractions, and the scores like percent. If so: {fix}", locate((key,)))
        else:
            raise bad((key,), "This is in fractions, but the scores are in percent.", fix)
