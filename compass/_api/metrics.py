"""The metrics of a description: as data, as a table and as a plot."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compass._base.errors import Place, error, show, suggest
from compass._model.definition import Definition
from compass._model.label import Label
from compass._model.method import Description, Method, Origin
from compass._model.options import Options
from compass._model.venues import VENUES
from compass._readers.definition import read_definition
from compass._readers.results import evaluate
from compass._render.metrics import data

if TYPE_CHECKING:
    from compass._layout.scene import Scene

PLOT_WIDTH = 396.0
"""The 5.5 in of NeurIPS and ICLR. A venue with a narrower page gets its own."""
FORMATS = ("text", "json", "csv", "markdown", "latex")


def metric_values(description: Description) -> list[dict[str, Any]]:
    """The "entries" of the JSON format."""
    return data.entries(description)


def metrics_table(description: Description, format: str, *, per_task: bool = False) -> str:
    """The metrics in one of `FORMATS`."""
    if format not in FORMATS:
        raise error(f"{show(format)} is no format for metrics.", suggest(str(format), FORMATS))
    if format == "json":
        return data.as_json(description)
    if format == "csv":
        return data.as_csv(description, per_task)
    if format == "text":
        from compass._render.metrics.text import as_text

        return as_text(description, per_task)
    from compass._render.metrics import latex, markdown, tables

    tables.check_entries(description)
    return (latex.as_latex if format == "latex" else markdown.as_markdown)(description, per_task)


def plot_scene(description: Description, width: float | None = None) -> Scene:
    """The heat map and the curves of every entry that has scores. `width` is in PostScript points."""
    from compass._layout.plot import plot

    if width is None:
        venue = VENUES.get(description.options.venue or "")
        width = min(PLOT_WIDTH, 72 * venue.text_width) if venue and venue.text_width else PLOT_WIDTH
    return plot(description.methods, width)


def describe_results(
    path: str | os.PathLike[str],
    *,
    reader: str | None = None,
    rows: str | None = None,
    run: int | None = None,
    head: str | None = None,
    definition: Definition | None = None,
) -> Description:
    """A description with one entry, named after a result file or a glob of runs, whose marks its scores fill."""
    name, definition = os.fspath(path), definition or read_definition()
    choices = {"format": reader, "rows": rows, "run": run, "head": head}
    results = {"scores": {"file": name} | {key: value for key, value in choices.items() if value is not None}}
    found = evaluate(results, Path(), lambda _: Place(name))
    # Files of different methods often have one name, so the folders stay in the label, unless they are the machine's.
    label = Path(name).name if Path(name).is_absolute() else Path(name).as_posix()
    label = "".join(character if character.isprintable() else "?" for character in label)
    marks = {measure.key: measure.key in found.fills for measure in definition.measures}
    origins: dict[str, Origin] = {key: "results" for key, mark in marks.items() if mark}
    levels = {axis.key: 0 for axis in definition.axes}
    source = {"label": label, "results": results}
    method = Method(Label.plain(label), None, levels, marks, origins, found, source, Path(), Place(name))
    return Description(definition, (method,), Options(), (*found.files, *definition.files))
