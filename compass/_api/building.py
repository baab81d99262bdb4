"""The jobs of the commands that write outputs, and the means to check and to repeat them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from compass._api.compare_job import CompareJob
from compass._build.build_job import BuildJob
from compass._build.jobs import STANDARD_OUTPUT, Done, Job, MetricsJob, RenderJob

if TYPE_CHECKING:
    from threading import Event

    from compass._build.hook import Hook

__all__ = [
    "STANDARD_OUTPUT",
    "BuildJob",
    "CompareJob",
    "Done",
    "Job",
    "MetricsJob",
    "RenderJob",
    "changes",
    "check_with_hook",
    "hook",
    "hook_commands",
    "is_bare",
    "run_quietly",
    "validate",
]


def validate(inputs: Sequence[str], definition: str | None, raw_tex: bool) -> int:
    """Report every problem that a build would, and return the number of entries."""
    from compass._build.loading import read_inputs
    from compass._build.rendering import print_citations
    from compass._layout.compass.figure import layout

    description = read_inputs(inputs, definition=definition, raw_tex=raw_tex)
    if description.options.bib:
        print_citations(description, description.options.bib)
    if description.outputs:
        from compass._build.outputs import all_outputs

        all_outputs(description)
    else:
        layout(description, description.options)  # For its warnings.
    return len(description.methods)


def is_bare(name: str) -> bool:
    """Whether an INPUT is a result file. One that is absent, as in a co-author's clone, is told by its name."""
    from compass._build.clone import names_results
    from compass._build.dependencies import stamp

    if not stamp(Path(name)) and names_results(name):
        return True
    from compass._build import loading

    return loading.is_bare(name)


def run_quietly(job: Job, *, use_cache: bool = True) -> Done:
    from compass._build import running

    return running.run_quietly(job, use_cache=use_cache)


def hook(stated: Sequence[Job], mains: Sequence[Path], *, use_cache: bool = True) -> Hook:
    from compass._build.hook import Hook

    return Hook(stated, mains, use_cache=use_cache)


def hook_commands(folder: Path) -> list[str]:
    from compass._build.stated import stated_commands

    return stated_commands(folder)


def check_with_hook(job: BuildJob, lines: Sequence[str], parse: Callable[[str], Job], *, use_cache: bool) -> None:
    from compass._build import stated

    stated.check_with_hook(job, lines, parse, use_cache=use_cache)


def changes(sources: Callable[[], Iterable[Path]], stop: Event | None = None) -> Iterator[None]:
    from compass._build import watch

    return watch.changes(sources, stop)
