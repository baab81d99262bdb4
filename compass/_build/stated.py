"""The commands in the list of a folder's hook, which `build --check` checks too."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from compass._base import limits
from compass._base.errors import CompassError, Problem, Problems
from compass._build.build_job import BuildJob
from compass._build.dependencies import declared_files, identity
from compass._build.includes import head, rc_file
from compass._build.jobs import Job, RenderJob, StaleError
from compass._build.manuscript import HOOK
from compass._build.running import run_quietly

_STRING_OR_COMMENT = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|#[^\n]*\n"""
_LIST = re.compile(rf"""^\s*my @commands = \(((?:{_STRING_OR_COMMENT}|[^'"#)])*)\)""", re.MULTILINE)


def stated_commands(folder: Path) -> list[str]:
    """The commands that the folder's latexmkrc lists. Perl is not run, so only quoted strings count."""
    hook = head(rc_file(folder), limits.DESCRIPTION_BYTES).partition(HOOK)[2]
    found = _LIST.search(hook)
    strings = re.findall(_STRING_OR_COMMENT, found[1] if found else "")
    return [
        re.sub(r"\\([\\'])", r"\1", single) + re.sub(r"\\(\W)", r"\1", double)
        for single, double in strings
        if single or double
    ]


def check_with_hook(build: BuildJob, lines: Sequence[str], parse: Callable[[str], Job], *, use_cache: bool) -> None:
    """Check the description's outputs and those of the hook beside it. Each file is checked as the hook writes it."""
    folder, problems = build.file.parent, Problems()
    taken = set(map(identity, declared_files(build.file)))
    left: list[str] = []
    with _inside(folder):
        for line in lines:
            with problems.gather():
                job: Any = parse(line)
                files = set(map(identity, job.outputs))
                if not files or (files & taken and not isinstance(job, RenderJob)):
                    continue
                taken |= files
                left += files
                _check(replace(job, check=True), line, use_cache)
    build = replace(build, left=tuple(sorted(left)))
    if build.outputs:
        with problems.gather():
            run_quietly(build, use_cache=use_cache)
    problems.raise_any()


def _check(job: Job, line: str, use_cache: bool) -> None:
    try:
        run_quietly(job, use_cache=use_cache)
    except StaleError as stale:
        fix = f"Run latexmk, whose hook makes it with: {line}"
        raise CompassError(*(Problem(one.message, fix, one.place) for one in stale.problems)) from None


@contextmanager
def _inside(folder: Path) -> Iterator[None]:
    """Work in this folder for the block, since the hook's commands are relative to it."""
    back = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(back)
