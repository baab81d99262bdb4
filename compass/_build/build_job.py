"""`build`: every output that a description declares, or none."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from compass._base.errors import Place, Problems, error, show
from compass._base.reading import shown
from compass._base.signature import is_signed
from compass._build.dependencies import declared_files, dependencies, identity, peek
from compass._build.jobs import Done, RenderJob, deliver, verify

if TYPE_CHECKING:
    from compass._model.method import Description
    from compass._model.outputs import Output


@dataclass
class BuildJob:
    """Builds a description's outputs. If it declares none, the job writes its compass, as `render` does."""

    file: Path
    check: bool = False
    definition: str | None = None
    raw_tex: bool = False
    left: tuple[str, ...] = ()
    """The `identity` of the files that another job writes instead."""

    @property
    def inputs(self) -> tuple[str, ...]:
        return (str(self.file),)

    @property
    def outputs(self) -> list[Path]:
        declared = declared_files(self.file) or [self.file.parent / f"{self.file.stem}.tex"]
        return [path for path in declared if identity(path) not in self.left]

    def sources(self) -> list[Path]:
        return dependencies(self.inputs, self.definition)

    def run(self) -> Done:
        from compass._build.loading import read_inputs

        if peek(self.file) and "outputs" not in peek(self.file):
            return RenderJob(self.inputs, definition=self.definition, raw_tex=self.raw_tex, check=self.check).run()
        description = read_inputs([self.file], definition=self.definition, raw_tex=self.raw_tex)
        return build(description, check=self.check, left=self.left)


def build(description: Description, *, check: bool = False, left: Container[str] = ()) -> Done:
    """With `check`, nothing is written, and a file that is missing or out of date is an error."""
    from compass._build.outputs import all_outputs

    if not description.outputs:
        fix = 'Add "outputs": [{"kind": "compass", "file": "compass.tex"}], or draw one figure with `render`.'
        place = Place(shown(description.files[0]) if description.files else None)
        raise error('The description declares no "outputs".', fix, place)
    outputs = [output for output in description.outputs if identity(output.path) not in left]
    files = all_outputs(description, outputs)
    check_targets(outputs)
    if check:
        return verify(files, description.files, "build")
    for folder in {path.parent for path in files}:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as cause:
            message = f"The folder cannot be made: {cause.strerror}."
            raise error(message, 'Choose another "file".', Place(shown(folder))) from None
    return deliver(files, description.files)


def check_targets(outputs: Iterable[Output]) -> None:
    """Refuse outputs outside the description's folder, and files that we did not write.

    A description may be a stranger's.
    """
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
