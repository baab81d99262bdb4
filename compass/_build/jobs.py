"""What `render` and `metrics` are asked to write. The command line and the latexmk hook run the same jobs.

A job imports what it needs only when it runs, since the cache may skip it.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from compass._base.errors import CompassError, Place, Problem, error
from compass._base.notices import warn
from compass._base.reading import shown
from compass._base.writing import is_current, write_all
from compass._model.options import Options
from compass._model.outputs import KINDS

if TYPE_CHECKING:
    from compass._model.method import Description

STANDARD_OUTPUT = Path("-")


class StaleError(CompassError):
    """Raised by --check for outputs that are missing or out of date."""


class Done(NamedTuple):
    paths: list[Path]
    changed: list[Path]
    """The outputs that were written, since their bytes had changed."""
    printed: str = ""
    """For standard output."""
    made: Mapping[Path, bytes] = {}
    """The bytes of each output. Empty if the cache skipped the job."""
    read: Sequence[Path] = ()


class Job(Protocol):
    """One command's work. Its `repr` must hold all its arguments, since that is its key in the cache."""

    @property
    def inputs(self) -> tuple[str, ...]: ...
    @property
    def outputs(self) -> list[Path]: ...
    @property
    def definition(self) -> str | None: ...
    @property
    def raw_tex(self) -> bool: ...
    def sources(self) -> list[Path]: ...
    def run(self) -> Done: ...


def deliver(
    made: Mapping[Path, bytes], read: Sequence[Path], *, force: bool = False, report: Path | None = None
) -> Done:
    """Write all outputs or none."""
    return Done(list(made), write_all(made, inputs=read, force=force, report=report), made=made, read=read)


def refuse_declared(description: Description, paths: Iterable[Path], own_kind: str = "") -> None:
    """Refuse to replace a file that the description declares as another kind of output."""
    from compass._build.dependencies import identity

    kinds = {identity(output.path): output.kind for output in description.outputs if output.kind != own_kind}
    for path in paths:
        if (kind := kinds.get(identity(path))) and os.path.exists(path):  # noqa: PTH110
            message = f'The description declares this file under "outputs", as its {kind}, so it is left as it is.'
            fix = "Run `cleva-compass build` to make it. Else choose another output, or replace it with --force."
            raise error(message, fix, Place(shown(path)))


def verify(made: Mapping[Path, bytes], read: Sequence[Path], command: str) -> Done:
    """For --check: an output that is missing or out of date is an error."""
    fix = f"Run the same `cleva-compass {command}` without --check."
    stale = [
        Problem(f"The file is {'out of date' if path.exists() else 'missing'}.", fix, Place(shown(path)))
        for path, data in made.items()
        if not is_current(path, data)
    ]
    if stale:
        raise StaleError(*stale)
    return Done([], [], made=made, read=read)


@dataclass
class RenderJob:
    inputs: tuple[str, ...]
    named: tuple[Path, ...] = ()
    """The outputs that were asked for, if any."""
    options: Options = field(default_factory=Options)
    standalone: bool = False
    template: Path | None = None
    definition: str | None = None
    dpi: float | None = None
    raw_tex: bool = False
    check: bool = False
    force: bool = False
    _used: list[Path] = field(default_factory=list, repr=False)

    @property
    def outputs(self) -> list[Path]:
        names = (name for name in self.inputs if name != "-" and os.path.exists(name))  # noqa: PTH110 (Path's raises)
        files = (Path(name).with_suffix(".tex") for name in names if not Path(name).is_dir())
        return list(dict.fromkeys(self.named)) or [next(files, Path("compass.tex"))]

    def sources(self) -> list[Path]:
        from compass._build.dependencies import dependencies

        own = filter(None, (self.template, self.options.bib))
        return [*dependencies(self.inputs, self.definition), *own, *dict.fromkeys(self._used)]

    def check_outputs(self) -> None:
        """Before anything is read: refuse unknown suffixes, and warn of flags that the hook would drop."""
        files = [path for path in self.outputs if path != STANDARD_OUTPUT]
        if any(path.suffix.lower() not in KINDS["compass"].suffixes for path in files):
            from compass._build.rendering import suffixes_of

            suffixes_of(files)
        has_more = len(self.inputs) > 1 or self.options != Options() or self.template or self.definition
        if has_more or self.standalone:
            from compass._build.manuscript import rendered_by_hook

            for path, description, is_standalone in filter(None, map(rendered_by_hook, files)):
                if not has_more and is_standalone:
                    continue
                warn(
                    f"latexmk will render this again from {description} alone, without these flags and "
                    "inputs. Store them in that file, or add this command to the hook in the latexmkrc.",
                    Place(str(path)),
                )

    def run(self) -> Done:
        from compass._build.loading import read_inputs
        from compass._build.rendering import Rendering, suffixes_of
        from compass._render.export import DEFAULT_DPI

        description = read_inputs(self.inputs, definition=self.definition, raw_tex=self.raw_tex)
        dpi = DEFAULT_DPI if self.dpi is None else self.dpi
        rendering = Rendering(description, self.options, self.standalone, self.template, dpi, self._used)
        is_printed = self.outputs == [STANDARD_OUTPUT]
        data = rendering.data([".tex"] if is_printed else suffixes_of(self.outputs))
        read = [*description.files, *self._used, *filter(None, [rendering.options.bib])]
        if is_printed:
            return Done([], [], data[0].decode(), read=read)
        made = dict(zip(self.outputs, data, strict=True))
        if self.check:
            return verify(made, read, "render")
        if not self.force:
            refuse_declared(description, made, "compass")
        return deliver(made, read, force=self.force)


@dataclass
class MetricsJob:
    inputs: tuple[str, ...]
    form: str
    output: Path | None = None
    plot: Path | None = None
    per_task: bool = False
    keys: Mapping[str, Any] = field(default_factory=dict)
    """The keys of `scores`, for the inputs that are result files."""
    definition: str | None = None
    raw_tex: bool = False
    force: bool = False
    check: bool = False
    venue: str | None = None
    width: str | None = None
    columns: tuple[str, ...] = ()

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.output, self.plot) if path]

    def sources(self) -> list[Path]:
        from compass._build.dependencies import dependencies

        return dependencies(self.inputs, self.definition)

    def run(self) -> Done:
        from compass._build.loading import read_with_result_files
        from compass._build.metrics_outputs import metrics_table, plot_bytes

        description = read_with_result_files(self.inputs, self.keys, definition=self.definition, raw_tex=self.raw_tex)
        description = replace(description, options=Options(venue=self.venue).over(description.options))
        table = metrics_table(description, self.form, per_task=self.per_task, columns=self.columns, width=self.width)
        files = {self.output: table.encode()} if self.output else {}
        if self.plot:
            files[self.plot] = plot_bytes(description, self.plot, width=self.width)
        if self.check:
            return verify(files, description.files, "metrics")
        if not self.force:
            refuse_declared(description, files)
        done = deliver(files, description.files, force=self.force, report=self.output)
        return done if self.output else done._replace(printed=table)
