"""What `render` and `metrics` are asked to write. The command line and the latexmk hook run the same jobs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from compass._base.errors import CompassError, Place, Problem
from compass._base.notices import warn
from compass._base.writing import is_current, write_all
from compass._build.loading import read_inputs, read_with_result_files
from compass._model.options import Options
from compass._render.export import DEFAULT_DPI

STANDARD_OUTPUT = Path("-")


class Done(NamedTuple):
    paths: list[Path]
    changed: list[Path]
    """Those that were written, since their bytes were not yet right."""
    printed: str = ""
    """For standard output."""


@dataclass
class RenderJob:
    inputs: tuple[str, ...]
    named: tuple[Path, ...] = ()
    """The outputs that were asked for, if any."""
    options: Options = field(default_factory=Options)
    standalone: bool = False
    template: Path | None = None
    definition: str | None = None
    dpi: float = DEFAULT_DPI
    raw_tex: bool = False
    check: bool = False
    force: bool = False
    _used: list[Path] = field(default_factory=list)

    @property
    def outputs(self) -> list[Path]:
        from compass._description.parse import is_file

        files = (Path(name).with_suffix(".tex") for name in self.inputs if is_file(name))
        return list(dict.fromkeys(self.named)) or [next(files, Path("compass.tex"))]

    def sources(self) -> list[Path]:
        from compass._build.dependencies import dependencies

        own = filter(None, (self.template, self.options.bib))
        return [*dependencies(self.inputs, self.definition), *own, *dict.fromkeys(self._used)]

    def check_outputs(self) -> None:
        """Before anything is read: refuse unknown suffixes, and warn of flags that the hook would drop."""
        from compass._build.rendering import suffixes_of

        suffixes_of(path for path in self.outputs if path != STANDARD_OUTPUT)
        if len(self.inputs) > 1 or self.options != Options() or self.standalone or self.template or self.definition:
            from compass._build.manuscript import is_rendered_by_hook

            for path in filter(is_rendered_by_hook, self.outputs):
                warn(
                    f"latexmk will render this again from {path.with_suffix('.json')} alone, without these flags and "
                    "inputs. Store them in that file, or add this command to the hook in the latexmkrc.",
                    Place(str(path)),
                )

    def run(self) -> Done:
        from compass._build.rendering import Rendering

        description = read_inputs(self.inputs, definition=self.definition, raw_tex=self.raw_tex)
        rendering = Rendering(description, self.options, self.standalone, self.template, self.dpi, self._used)
        if self.outputs == [STANDARD_OUTPUT]:
            return Done([], [], rendering.data([".tex"])[0].decode())
        if not self.check:
            return Done(self.outputs, rendering.save(self.outputs, force=self.force))
        if stale := rendering.stale(self.outputs):
            raise CompassError(*map(_stale, stale))
        return Done([], [])


def _stale(path: Path, command: str = "render") -> Problem:
    state = "out of date" if path.exists() else "missing"
    return Problem(
        f"The file is {state}.", f"Run the same `cleva-compass {command}` without --check.", Place(str(path))
    )


@dataclass
class MetricsJob:
    inputs: tuple[str, ...]
    form: str
    output: Path | None = None
    plot: Path | None = None
    per_task: bool = False
    keys: Mapping[str, Any] = field(default_factory=dict)
    """Of `scores`, for the inputs that are result files."""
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
        from compass._build.metrics_outputs import metrics_table, plot_bytes

        description = read_with_result_files(self.inputs, self.keys, definition=self.definition, raw_tex=self.raw_tex)
        description = replace(description, options=Options(venue=self.venue).over(description.options))
        table = metrics_table(description, self.form, per_task=self.per_task, columns=self.columns, width=self.width)
        files = {self.output: table.encode()} if self.output else {}
        if self.plot:
            files[self.plot] = plot_bytes(description, self.plot, width=self.width)
        if self.check:
            if stale := [path for path, data in files.items() if not is_current(path, data)]:
                raise CompassError(*(_stale(path, "metrics") for path in stale))
            return Done([], [])
        changed = write_all(files, inputs=description.files, force=self.force)
        return Done(list(files), changed, "" if self.output else table)


Job = RenderJob | MetricsJob
