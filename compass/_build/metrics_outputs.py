"""The metrics of a description as a table, and its scores as a plot."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from compass._base.errors import error, show, suggest
from compass._base.signature import signed
from compass._model.method import Description
from compass._model.venues import VENUES
from compass._render.export import DEFAULT_DPI, scene_bytes, suffix_of
from compass._tables import metrics_data

if TYPE_CHECKING:
    from compass._layout.scene import Scene

PLOT_WIDTH = 396.0
"""The 5.5 in of NeurIPS and ICLR. A venue with a narrower page gets its own."""
TABLE_FORMATS = ("text", "json", "csv", "markdown", "latex")


def metrics_table(
    description: Description,
    format: str,
    *,
    per_task: bool = False,
    columns: Sequence[str] = (),
    width: str | None = None,
) -> str:
    """The metrics in one of `TABLE_FORMATS`."""
    if format not in TABLE_FORMATS:
        raise error(f"{show(format)} is no format for metrics.", suggest(str(format), TABLE_FORMATS))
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
    if format == "markdown":
        return markdown.as_markdown(report)
    return latex.as_latex(report, VENUES.get(description.options.venue or ""))


def plot_scene(description: Description, width: float | None = None) -> Scene:
    """The heat map and the curves of every entry that has scores. `width` is in PostScript points."""
    from compass._layout.plots.matrices import plot

    if width is None:
        venue = VENUES.get(description.options.venue or "")
        width = min(PLOT_WIDTH, 72 * venue.text_width) if venue and venue.text_width else PLOT_WIDTH
    return plot(description.methods, width)


def plot_bytes(description: Description, path: Path, dpi: float = DEFAULT_DPI, width: str | None = None) -> bytes:
    return signed(scene_bytes(plot_scene(description), suffix_of(path), dpi=dpi), suffix_of(path))
