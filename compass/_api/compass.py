"""`load`, and the object that it returns."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from compass._api.entry import Entry
from compass._api.rendering import Rendering
from compass._base.errors import error, suggest
from compass._base.writing import write_all
from compass._model.method import Description
from compass._model.options import Options, checked_options
from compass._readers.description import read_inputs
from compass._render.export import DEFAULT_DPI, scene_bytes, suffix_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

AnyPath = str | os.PathLike[str]
Source = AnyPath | Mapping[str, Any] | Entry


class FigureOptions(TypedDict, total=False):
    """The keys of a description's `figure`. As arguments, they override it."""

    width: str | None
    venue: str | None
    legend: Literal["below", "right", "none"] | None
    per_compass: int | None
    opaque: bool | None
    bib: AnyPath | None


def load(*inputs: Source | Sequence[Source], definition: AnyPath | None = None, raw_tex: bool = False) -> Compass:
    """Read and merge description files, catalogue names, dicts (a description, or one entry) and `Entry` objects.

    `definition` is a bundled name or a file, and overrides what the inputs name. `raw_tex` passes labels to TeX
    untouched: use it only on files that you trust. Bad input raises a `CompassError` that lists every problem.
    """
    flat: list[Any] = [source for given in inputs for source in (given if isinstance(given, list | tuple) else [given])]
    sources = [{k: v for k, v in vars(s).items() if v is not None} if isinstance(s, Entry) else s for s in flat]
    return Compass(read_inputs(sources, definition=definition, raw_tex=raw_tex))


class Compass:
    """Methods that are ready to be drawn. Get one from `load`; it never changes."""

    def __init__(self, _description: Description, /) -> None:
        self._description = _description

    @property
    def entries(self) -> tuple[Entry, ...]:
        """Each method as it is drawn: its readable label, its level on every axis and its mark for every measure."""
        word = self._description.definition.level_word
        return tuple(
            Entry(
                method.label.text,
                cite=[key for citation in method.label.citations for key in citation.keys] or None,
                color=method.color,
                inner_level={key: word(value) for key, value in method.levels.items()},
                outer_level=dict(method.marks),
            )
            for method in self._description.methods
        )

    def save(
        self,
        path: AnyPath,
        *more: AnyPath,
        standalone: bool = False,
        template: AnyPath | None = None,
        dpi: float = DEFAULT_DPI,
        force: bool = False,
        **options: Unpack[FigureOptions],
    ) -> None:
        """Write .tex, .svg, .png or .pdf files, by suffix: all of them or none.

        `force` replaces a .tex file that cleva-compass did not write.
        """
        rendering = Rendering(self._description, figure_options(options), standalone, _path(template), dpi)
        rendering.save([Path(name) for name in (path, *more)], force=force)

    def to_tikz(
        self, *, standalone: bool = False, template: AnyPath | None = None, **options: Unpack[FigureOptions]
    ) -> str:
        r"""The figure as TeX, for `\input` or as a whole document."""
        rendering = Rendering(self._description, figure_options(options), standalone, _path(template))
        return rendering.data([".tex"])[0].decode()

    def to_svg(self, **options: Unpack[FigureOptions]) -> str:
        """The figure as SVG."""
        return Rendering(self._description, figure_options(options)).data([".svg"])[0].decode()

    def metrics(self) -> list[dict[str, Any]]:
        """For each method, what the JSON format of `metrics` prints: `[0]["metrics"]["forgetting"]["value"]`."""
        from compass._api.metrics import metric_values

        return metric_values(self._description)

    def table(
        self, format: Literal["text", "json", "csv", "markdown", "latex"] = "latex", *, per_task: bool = False
    ) -> str:
        """The metrics of all methods as a table."""
        from compass._api.metrics import metrics_table

        return metrics_table(self._description, format, per_task=per_task)

    def save_plot(self, path: AnyPath, *, dpi: float = DEFAULT_DPI, force: bool = False) -> None:
        """Write each score matrix as a heat map beside its curves, in the format of the suffix."""
        from compass._api.metrics import plot_scene

        data = scene_bytes(plot_scene(self._description), suffix_of(Path(path)), dpi=dpi)
        write_all({Path(path): data}, inputs=self._description.files, force=force)

    def __repr__(self) -> str:
        return f"<Compass {[method.label.text for method in self._description.methods]}>"

    def _repr_svg_(self) -> str:
        return self.to_svg()


def figure_options(options: Mapping[str, Any]) -> Options:
    known = list(FigureOptions.__annotations__)
    for name in options:
        if name not in known:
            raise error(f"There is no option {name}.", suggest(name, known))
    return checked_options(**{**dict.fromkeys(known), **options, "bib": _path(options.get("bib"))})


def _path(name: AnyPath | None) -> Path | None:
    return None if name is None else Path(name)
