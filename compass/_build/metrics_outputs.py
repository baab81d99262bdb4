"""The metrics of a description as a table, and its scores as a plot."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compass._base.errors import Place, Problems, error, show, suggest
from compass._base.signature import signed
from compass._description.selection import benchmark_names, heading
from compass._model.method import Description
from compass._model.outputs import Output, width_in
from compass._model.outputs_schema import column_names
from compass._model.venues import VENUES
from compass._render.export import DEFAULT_DPI, scene_bytes, suffix_of
from compass._tables import metrics_data

if TYPE_CHECKING:
    from compass._layout.scene import Scene

PLOT_WIDTH = 396.0
"""The text width of NeurIPS and ICLR, 5.5 in. A venue with a narrower page gets its own."""
TABLE_FORMATS = ("text", "json", "csv", "markdown", "latex")


def metrics_table(
    description: Description,
    format: str,
    *,
    per_task: bool = False,
    columns: Sequence[str] = (),
    width: str | None = None,
) -> str:
    """The metrics in one of `TABLE_FORMATS`. With `columns` it is the table that a description would declare."""
    if format not in TABLE_FORMATS:
        raise error(f"{show(format)} is not a format for metrics.", suggest(str(format), TABLE_FORMATS))
    venue = VENUES.get(description.options.venue or "")
    line = width_in(width, venue) if width else None
    if columns:
        return _chosen_columns(
            description, format, columns, {"per_task": per_task} | ({"width": width} if width else {})
        )
    if format == "json":
        return metrics_data.as_json(description)
    if format == "csv":
        return metrics_data.as_csv(description, per_task)
    if format == "text":
        from compass._tables.metrics_report import as_text

        return as_text(description, per_task)
    from compass._tables import latex, markdown, metrics_tables

    metrics_tables.check_entries(description)
    report = metrics_tables.report(description, per_task)
    return markdown.as_markdown(report) if format == "markdown" else latex.as_latex(report, venue, line)


def _chosen_columns(description: Description, format: str, columns: Sequence[str], keys: dict[str, Any]) -> str:
    from compass._build.outputs import table_text

    known, problems = column_names(description.definition), Problems()
    for name in (name for name in columns if name not in known):
        problems.add(f"{show(name)} is not a metric or a measure.", suggest(name, known), Place(key="columns"))
    if format == "json":
        problems.add("JSON always holds every metric.", "Leave the columns out, or choose another format.")
    problems.raise_any()
    text = table_text(description, Output({"kind": "table", "file": "", "columns": list(columns), **keys}), format)
    return signed(text.encode(), ".md").decode() if format == "markdown" else text


def plot_scene(description: Description, width: float | None = None) -> Scene:
    """The heat map and the curves of every entry that has scores. `width` is in PostScript points."""
    from compass._build.plot_outputs import matrices_scene

    venue = VENUES.get(description.options.venue or "")
    width = width or min(PLOT_WIDTH, width_in("text", venue))
    headings = {name: heading(description, name) for name in benchmark_names(description)}
    return matrices_scene(description.methods, headings if description.benchmarks else None, width=width, venue=venue)


def plot_bytes(description: Description, path: Path, dpi: float = DEFAULT_DPI, width: str | None = None) -> bytes:
    points = width_in(width, VENUES.get(description.options.venue or "")) if width else None
    return signed(scene_bytes(plot_scene(description, points), suffix_of(path), dpi=dpi), suffix_of(path))
