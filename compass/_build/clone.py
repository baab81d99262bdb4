"""A co-author's clone has the description and the committed outputs, but none of the result files."""

from __future__ import annotations

import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

from compass._base.errors import Place, Problems, listing, show
from compass._base.notices import warn
from compass._build.dependencies import identity, peek, result_patterns, stamp
from compass._build.jobs import Done, Job, MetricsJob
from compass._build.observed import matched, observed
from compass._results.files import is_pattern


@dataclass
class KeepJob:
    """Stands in for a job that has no results to read. It checks the descriptions, warns, and writes nothing."""

    job: Job
    inputs: tuple[str, ...]
    """The job's inputs, without the result files."""
    missing: tuple[str, ...]
    outputs: list[Path]
    """The job's outputs that exist."""
    definition: str | None
    raw_tex: bool

    def sources(self) -> list[Path]:
        return self.job.sources()

    def run(self) -> Done:
        from compass._description.parse import parse_inputs

        problems = Problems()
        parse_inputs(self.inputs, problems, definition=self.definition, raw_tex=self.raw_tex)
        problems.raise_any()
        warn(
            f"No result file is here: nothing matches {listing((show(name, 200) for name in self.missing), 3)}. "
            f"These files are kept as they are, and may be out of date: {listing(map(str, self.outputs))}.",
            Place(self.inputs[0] if self.inputs else None),
        )
        return Done([], [])


def without_results(job: Job, needed: Container[str]) -> KeepJob | None:
    """A stand-in for the job if all its result files are absent and LaTeX has the outputs it needs; else None.

    Where only some are lacking, the cause is more likely a wrong path, and the job reports it.
    """
    bare = [name for name in job.inputs if isinstance(job, MetricsJob) and names_results(name)]
    described = tuple(name for name in job.inputs if name not in bare)
    named = [(name, Path()) for name in bare]
    named += ((pattern, Path(name).parent) for name in described for pattern in result_patterns(Path(name)))
    files = (observed(file) for pattern, folder in named for file in matched(pattern, folder))
    if not named or any(map(os.path.isfile, files)):
        return None
    present = list(filter(stamp, job.outputs))
    if not present or any(identity(path) in needed for path in job.outputs if path not in present):
        return None
    return KeepJob(job, described, tuple(dict(named)), present, job.definition, job.raw_tex)


def names_results(name: str) -> bool:
    """Whether an INPUT looks like a result file, which may be absent.

    Catalogue names have neither a dot nor a slash.
    """
    path = Path(name)
    if stamp(path):
        return "entries" not in peek(path)
    return is_pattern(name) or len(path.parts) > 1 or path.suffix not in ("", ".json")
