"""The work of the hook in a manuscript's latexmkrc."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from itertools import filterfalse
from pathlib import Path

from compass._base.errors import Place, Problems
from compass._base.notices import warn
from compass._build.jobs import Done, Job, RenderJob
from compass._build.manuscript import can_render, find_figures


class Hook:
    """Renders every compass that the manuscript in the working folder includes, and runs the jobs that it states."""

    def __init__(self, stated: Sequence[Job], mains: Sequence[Path]) -> None:
        here = Path.cwd()
        self._stated = stated
        self._mains = [path.relative_to(here) if path.is_relative_to(here) else path for path in mains]

    def sources(self) -> list[Path]:
        return [path for job in self._jobs(self._figures()) for path in job.sources()]

    def run(self, report: Callable[[Done], None]) -> None:
        included = self._figures()
        for path in filterfalse(can_render, included):
            line = shlex.join(["render", path.with_suffix(".json").as_posix(), "-o", path.as_posix()])
            warn(f"This picture is not kept current. If it is the compass, add to the hook: {line}", Place(str(path)))
        problems = Problems()
        for job in self._jobs(included):
            with problems.gather():
                report(job.run())
        problems.raise_any()

    def _figures(self) -> list[Path]:
        """Without those that a stated job writes, which must not be written a second time."""
        written = {path for job in self._stated for path in job.outputs}
        return [path for path in find_figures(self._mains) if path not in written]

    def _jobs(self, included: list[Path]) -> list[Job]:
        found = (RenderJob((str(path.with_suffix(".json")),), (path,)) for path in filter(can_render, included))
        return [*found, *self._stated]
