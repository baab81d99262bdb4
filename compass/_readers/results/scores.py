"""The value of `scores`, in any of its forms, as runs that can be averaged."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from compass._base.errors import CompassError, KeyPath, Locator, Place, Problems, error, show, suggest
from compass._base.notices import notice, warn
from compass._model.results import FRACTION, PERCENT
from compass._model.results_schema import SCORE_OPTIONS
from compass._readers.results import arrays, avalanche_dict, formats, paths
from compass._readers.results.runs import Budget, Choice, Run
from compass.metrics._checks import Array


def choice_of(scores: Any) -> Choice:
    options = scores if isinstance(scores, Mapping) else {}
    return Choice(*(options.get(key) for key in ("format", "rows", "run", "head", "zeros")))


def read_scores(scores: Any, folder: Path, locate: Locator) -> tuple[list[Run], list[Path]]:
    """The runs, and the files that were read. Runs that are written inline have no place."""
    choice = choice_of(scores)
    at: KeyPath = ("scores",)
    if isinstance(scores, Mapping) and not avalanche_dict.is_metrics_dict(scores):
        for key in scores.keys() - SCORE_OPTIONS.keys():
            raise error(f"Unknown key {show(key)}.", suggest(str(key), SCORE_OPTIONS), locate((*at, key)))
        if ("file" in scores) == ("values" in scores):
            raise error('Exactly one of "file" and "values" is needed.', "Name the file of scores.", locate(at))
        key = "file" if "file" in scores else "values"
        scores, at = scores[key], (*at, key)
    if "file" in at or ("values" not in at and paths.patterns({"scores": scores}) and not isinstance(scores, Mapping)):
        files = _files(scores, folder, locate, at)
        return _read_files(files, choice), files

    problems = Problems()
    with problems.gather(lambda: locate(at)):
        return _read_inline(scores, choice, lambda path: locate((*at, *path))), []
    raise CompassError(*problems.found)


def _read_inline(scores: Any, choice: Choice, locate: Locator) -> list[Run]:
    if isinstance(scores, Mapping):
        return formats.select(avalanche_dict.read(scores, Place(), choice), choice, Place())
    runs = arrays.read(scores, Place(), choice, locate)
    # Gaps that the author wrote into a single matrix are no aborted run: what can be computed is.
    if len(runs) == 1 and choice.run in (None, 1) and not runs[0].defect and not np.isnan(runs[0].scores[-1]).all():
        return runs
    return formats.select(runs, choice, locate(()) if any(run.lack() for run in runs) else Place())


def _files(named: Any, folder: Path, locate: Locator, at: KeyPath) -> list[Path]:
    problems = Problems()
    files: dict[Path, Path] = {}
    items = list(enumerate(named)) if isinstance(named, list) else [(None, named)]
    if not items:
        problems.add("The list of files is empty.", "Name a result file.", locate(at))
    for index, pattern in items:
        path = at if index is None else (*at, index)
        if not isinstance(pattern, str) or not pattern.strip() or "\0" in pattern:
            problems.add(f"{show(pattern)} is not a path.", "Give either paths or rows of numbers.", locate(path))
            continue
        found = list(filter(os.path.exists, paths.matches(pattern, folder)))  # Path.exists raises on some names.
        if not found:
            fix = "Paths are relative to the description file; a matrix is a list of rows of numbers."
            problems.add(f"No file matches {show(pattern, 200)}.", fix, locate(path))
        for file in found:
            if file.resolve() in files:
                notice(f"{show(pattern, 200)} names {file.name} again. It counts once.", locate(path))
            files.setdefault(file.resolve(), file)
    problems.raise_any()
    return list(files.values())


def _read_files(files: list[Path], choice: Choice) -> list[Run]:
    problems, unfinished = Problems(), Problems()
    budget = Budget(Place())
    runs: list[Run] = []
    for file in files:
        found: list[Run] = []
        with problems.gather():
            try:
                found = formats.read_file(file, choice)
            except formats.NoCompleteRun as raised:
                unfinished.found += raised.problems
        runs += found
        budget.spend(sum(run.scores.size for run in found), len(found))
    if problems.found or not runs:
        raise CompassError(*problems.found, *unfinished.found)
    for problem in unfinished.found:
        count = f"{len(unfinished.found)} of {len(files)} files"
        warn(f"{problem.message} The file is left out ({count} in all).", problem.place)
    return runs


def scale(scores: Array | None) -> str:
    """What accuracies of this size would be. Between 1 and 2, a reward or ratio is likelier than either."""
    if scores is None or np.isnan(scores).all():
        return ""
    low, high = float(np.nanmin(scores)), float(np.nanmax(scores))
    return "" if low < 0 or high > 100 or 1 < high < 2 or high == 0 else FRACTION if high <= 1 else PERCENT


def check_alike(runs: list[Run], higher_is_better: bool, locate: Locator) -> None:
    """Refuse runs that cannot be averaged, and warn where files record different set-ups."""

    def refuse(kinds: Mapping[str, Run], what: str, fix: str) -> None:
        if len(kinds) > 1:
            listed = "; ".join(f"{run.where} has {kind}" for kind, run in kinds.items())
            raise error(f"The runs {what}: {listed}.", fix, locate(("scores",)))

    refuse({f"{len(run.scores)} tasks": run for run in runs[::-1]}, "differ in shape", "Name only runs of one set-up.")
    refuse({"losses" if run.is_loss else "scores": run for run in runs}, "differ in kind", "Name only one kind.")
    units = {run.unit or (scale(run.scores) if higher_is_better else ""): run for run in runs[::-1]}
    names = {FRACTION: "fractions", PERCENT: "percent"}
    refuse({names[unit]: run for unit, run in units.items() if unit}, "mix units", "Convert them to one unit.")
    for run in runs if higher_is_better else ():
        if (scale(run.scores), scale(run.untrained)) == (FRACTION, PERCENT):
            message = "The scores before any training are in percent, and the others are fractions."
            raise error(message, "Convert them to one unit.", run.place)
    recorded = [run for run in runs if run.settings]
    if differing := formats.differences(recorded):
        other = next(run for run in recorded if run.settings != recorded[0].settings)
        listed = "; ".join(f"{run.where} has {formats.describe(run, differing)}" for run in (recorded[0], other))
        warn(f"The runs are averaged, but their set-ups differ: {listed}.", locate(("scores",)))
