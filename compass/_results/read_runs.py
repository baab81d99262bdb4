"""`scores` to the runs of each benchmark."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from compass._base.errors import CompassError, Locator, Place, Problem, Problems, show
from compass._base.notices import notice
from compass._model.reading import Reading
from compass._model.run import Run
from compass._results import stray_files
from compass._results.files import Match, matches, natural
from compass._results.formats import arrays, avalanche_dict, registry
from compass._results.observations import Budget, Observations
from compass._results.result_file import ResultFile, UnfinishedFile
from compass._results.run import Unusable, build_run
from compass._results.select import chosen_in_file, finished
from compass._results.spec import Scores, is_avalanche_dict

FileReader = Callable[[ResultFile, Reading], Sequence[Observations]]
INSPECT = "To see what the file holds, run: cleva-compass inspect"


def read_runs(
    scores: Scores, folder: Path, locate: Locator, wanted: Collection[str] | None, read: FileReader
) -> tuple[dict[str, list[Run]], list[Path]]:
    """The finished runs by benchmark, and the files that were read. Benchmarks outside `wanted` are left out."""
    if not scores.patterns:
        return by_benchmark(_inline(scores, locate)), []
    problems, budget = Problems(), Budget(Place())
    found: list[Run | Unusable] = []
    files: dict[Path, Path] = {}
    for pattern, at in scores.patterns:
        matched = [match for match in matches(pattern, folder) if os.path.exists(match.path)]  # noqa: PTH110
        if not matched:
            fix = "Paths are relative to the description file; a matrix is a list of rows of numbers."
            problems.add(f"No file matches {show(pattern, 200)}.", fix, locate(at))
        for benchmark, group in _grouped(matched).items():
            if benchmark and wanted is not None and benchmark not in wanted:
                notice(f'{show(benchmark)} is not among the "benchmarks", so its files are left out.', locate(at))
                continue
            runs: list[Run | Unusable] = []
            for match in stray_files.without_summaries(group, pattern):
                if match.path.resolve() in files:
                    notice(f"{show(pattern, 200)} names {match.path.name} again. It counts once.", locate(at))
                    continue
                files[match.path.resolve()] = match.path
                with problems.gather():
                    own = runs_of_file(ResultFile(match.path), scores.reading, read)
                    runs += (replace(run, benchmark=benchmark or run.benchmark) for run in own)
                    budget.spend(sum(len(run.tasks) ** 2 for run in own if isinstance(run, Run)), len(own))
                if budget.is_spent:
                    problems.raise_any()
            stray_files.warn_of_copies(runs, pattern)
            found += runs
    problems.raise_any()
    return by_benchmark(found), list(files.values())


def runs_of_file(file: ResultFile, reading: Reading, read: FileReader) -> list[Run | Unusable]:
    def with_inspect(fix: str) -> str:
        return f"{fix} {INSPECT} {shlex.quote(str(file.place.file))}" if file.is_on_disk else fix

    try:
        runs = chosen_in_file([build_run(found, reading) for found in read(file, reading)], reading, file.place)
        return [replace(run, fix=with_inspect(run.fix)) if isinstance(run, Unusable) else run for run in runs]
    except UnfinishedFile as raised:
        [problem] = raised.problems
        reason = problem.message[0].lower() + problem.message[1:].removesuffix(".")
        return [Unusable(problem.place, reason, 0, problem.fix)]
    except CompassError as raised:
        *others, last = raised.problems
        raise CompassError(*others, replace(last, fix=with_inspect(last.fix))) from None


def by_benchmark(found: Sequence[Run | Unusable]) -> dict[str, list[Run]]:
    problems, runs = Problems(), {}
    for benchmark in sorted({run.benchmark for run in found}, key=natural):
        with problems.gather():
            runs[benchmark] = finished([run for run in found if run.benchmark == benchmark])
    problems.raise_any()
    return runs


def _grouped(matched: list[Match]) -> dict[str, list[Match]]:
    groups: dict[str, list[Match]] = {}
    for match in matched:
        groups.setdefault(match.parts.get("benchmark", ""), []).append(match)
    return groups


def _inline(scores: Scores, locate: Locator) -> list[Run | Unusable]:
    """Runs that are written in the description. Their place is looked up only for a message, since that is slow."""
    values, reading, at = scores.values, scores.reading, scores.at
    found: list[Observations] = []
    problems = Problems()
    with problems.gather(lambda: locate(at)):
        if is_avalanche_dict(values):
            found = avalanche_dict.read(values, Place(), reading)
        elif isinstance(values, str) or (isinstance(values, list) and values and isinstance(values[0], str)):
            for index, text in enumerate([values] if isinstance(values, str) else values):
                place = locate(at if isinstance(values, str) else (*at, index))
                if not isinstance(text, str):
                    raise CompassError(
                        Problem(f"{show(text)} is no table.", "Give only tables, or only matrices.", place)
                    )
                found += registry.read(ResultFile(Path(), content=text.encode(errors="replace"), place=place), reading)
        else:
            found = arrays.read(values, Place(), reading, lambda path: locate((*at, *path)))
        # Gaps that the author wrote into a single matrix are no aborted run: what can be computed is.
        is_single = len(found) == 1 and found[0].is_plain
        runs = chosen_in_file([build_run(one, reading, allow_gaps=is_single) for one in found], reading, Place())
        return [replace(run, place=locate(at) if isinstance(run, Unusable) else Place()) for run in runs]
    raise CompassError(*problems.found)
