"""`build`: every output that a description declares, or none."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from compass._base.errors import CompassError, Place, Problem, Problems, error, show
from compass._base.reading import shown
from compass._base.signature import is_signed
from compass._base.writing import is_current, write_all
from compass._build.jobs import Done

if TYPE_CHECKING:
    from compass._model.method import Description
    from compass._model.outputs import Output


@dataclass
class BuildJob:
    file: Path
    check: bool = False
    definition: str | None = None
    raw_tex: bool = False

    def sources(self) -> list[Path]:
        from compass._build.dependencies import dependencies

        return dependencies([str(self.file)], self.definition)

    def run(self) -> Done:
        from compass._build.loading import read_inputs

        description = read_inputs([self.file], definition=self.definition, raw_tex=self.raw_tex)
        return build(description, check=self.check)


def build(description: Description, *, check: bool = False) -> Done:
    """With `check`, nothing is written, and a file that is missing or out of date is an error."""
    from compass._build.outputs import all_outputs

    if not description.outputs:
        fix = 'Add "outputs": [{"kind": "compass", "file": "compass.tex"}], or draw one figure with `render`.'
        place = Place(shown(description.files[0]) if description.files else None)
        raise error('The description declares no "outputs".', fix, place)
    files = all_outputs(description)
    check_targets(description.outputs)
    if check:
        if stale := [path for path, data in files.items() if not is_current(path, data)]:
            raise CompassError(*map(_stale, stale))
        return Done([], [])
    for folder in {path.parent for path in files}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as cause:
            message = f"The folder cannot be made: {cause.strerror}."
            raise error(message, 'Choose another "file".', Place(shown(folder))) from None
    return Done(list(files), write_all(files, inputs=description.files))


def check_targets(outputs: Iterable[Output]) -> None:
    """A description may come from a stranger, so it reaches only its own folder and only files that we wrote."""
    problems = Problems()
    for output in outputs:
        path, place = output.path, output.locate(("file",))
        if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(output.folder)):
            message = f"{show(output.file)} leads out of the description's folder, through a link."
            problems.add(message, "Choose a path inside the folder.", place)
        elif os.path.isfile(path) and os.access(path, os.R_OK) and not is_signed(path):  # noqa: PTH113
            message = f"{show(output.file)} exists and cleva-compass did not write it, so it is left as it is."
            problems.add(message, "Choose another file, or delete that one.", place)
    problems.raise_any()


def _stale(path: Path) -> Problem:
    state = "out of date" if path.exists() else "missing"
    return Problem(f"The file is {state}.", "Run `cleva-compass build` without --check.", Place(shown(path)))
