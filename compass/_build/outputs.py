"""From a description and one of its declared outputs to the bytes of that file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from compass._base.errors import Problems, error
from compass._base.notices import collect, notice, repeat
from compass._base.signature import signed
from compass._build.declared_compass import all_identities
from compass._build.rendering import Rendering, print_citations
from compass._description.outputs import check_distinct_files
from compass._description.selection import chosen_benchmarks, heading, named_methods
from compass._layout.scene import Scene
from compass._model.label import Citation
from compass._model.method import Description
from compass._model.outputs import Output
from compass._model.venues import NO_VENUE, VENUES, Venue
from compass._render.export import scene_bytes

if TYPE_CHECKING:
    from compass._tables.table import Table

_FORMATS = {".tex": "latex", ".md": "markdown", ".csv": "csv"}


def all_outputs(description: Description, outputs: Sequence[Output] | None = None) -> dict[Path, bytes]:
    """The bytes of every declared file, or of `outputs` among them. The faults of all of them come at once."""
    outputs = description.outputs if outputs is None else outputs
    problems, made = Problems(), {}
    check_distinct_files(outputs, problems)
    with collect() as said:  # Each column may say the same.
        for output in outputs:
            with problems.gather(lambda: output.place):  # noqa: B023 (called within this round)
                made[output.path] = output_bytes(description, output)
    repeat(said)
    problems.raise_any()
    return made


def output_bytes(description: Description, output: Output, suffix: str | None = None) -> bytes:
    """The bytes of one declared output. `suffix` asks for another format than that of its file."""
    suffix = suffix or output.suffix
    if output.kind == "compass":
        return Rendering(description, declared=output).data([suffix])[0]
    if output.kind == "table":
        data = table_text(description, output, _FORMATS[suffix]).encode()
    elif output.kind == "numbers":
        from compass._tables.numbers import as_macros

        data = as_macros(description, output).encode()
    elif output.kind == "marks":
        data = _marks(description, output, _FORMATS[suffix]).encode()
    else:
        data = scene_bytes(_plot(description, output, cites=suffix == ".tex"), suffix)
    if suffix == ".tex" and (venue := venue_of(description)).forbids_input:
        fix = "Paste its text into the paper" if output.kind in ("table", "numbers", "marks") else "Declare a .pdf"
        notice(f"{venue.title} forbids \\input. {fix} before you submit.", output.place)
    return signed(data, suffix)


def output_scene(description: Description, output: Output) -> Scene:
    """A compass, curves or matrices, with citations as text."""
    if output.kind == "compass":
        return Rendering(description, declared=output).scene
    return _plot(description, output, cites=False)


def table_text(description: Description, output: Output, form: str) -> str:
    """A declared table as text. `form` is latex, markdown, csv or text."""
    from compass._tables import csv_text, latex_tabular, markdown, text
    from compass._tables.paper_table import paper_table
    from compass._tables.table import Report

    table = paper_table(description, output)
    if form == "csv":
        return csv_text.as_csv(table, output.keys.get("spread", "std"))
    readable = with_readable_citations(table, description.options.bib)  # Also checks that the .bib has them.
    if form != "latex":
        return markdown.as_markdown(Report([readable])) if form == "markdown" else text.as_text(readable)
    venue = venue_of(description)
    widths = [output.width(venue)] if "width" in output.keys else [output.width(venue, w) for w in ("column", "text")]
    return latex_tabular.as_tabular(table, venue, widths, output.place)


def with_readable_citations(table: Table, bib: Path | None) -> Table:
    """Without a .bib file, a label loses its citation, and the source of a value is named by its key."""
    keys = [key for label in (*table.labels, *table.note) for citation in label.citations for key in citation.keys]
    if bib is None or not keys:
        # The note names the sources. Only a table without one has them in its rows.
        sources = set() if table.note else {cell.taken_from for c in table.columns for cell in c.cells if cell}

        def source_keys(citation: Citation) -> str:
            return " ".join(f"({key})" for key in citation.keys if key in sources)

        labels = tuple(label.with_citations(source_keys) for label in table.labels)
        note = tuple(label.with_citations(lambda citation: ", ".join(citation.keys)) for label in table.note)
        return replace(table, labels=labels, note=note)
    from compass._description.bibliography import Bibliography

    words = Bibliography(bib, keys).words
    labels, note = (tuple(label.with_citations(words) for label in part) for part in (table.labels, table.note))
    return replace(table, labels=labels, note=note)


def venue_of(description: Description) -> Venue:
    return VENUES.get(description.options.venue or "", NO_VENUE)


def _plot(description: Description, output: Output, *, cites: bool) -> Scene:
    """The curves or the matrices. With `cites`, citations are left to BibTeX."""
    from compass._build import plot_outputs

    shows = plot_outputs.in_curves if output.kind == "curves" else plot_outputs.in_matrices
    named = named_methods(description, output)
    candidates = named or description.methods
    names = chosen_benchmarks(description, output, lambda name: any(shows(method, name) for method in candidates))
    methods = [method for method in candidates if any(shows(method, name) for name in names)]
    if named and methods and len(methods) < len(named):
        lacking = ", ".join(method.id for method in named if not any(method is other for other in methods))
        fix = 'Give them "scores", or take them out of "entries".'
        raise error(f"These entries have nothing for the {output.kind} to show: {lacking}.", fix, output.place)
    identity = dict(zip(map(id, description.methods), all_identities(description), strict=True))
    looks = [identity[id(method)] for method in methods]
    if not cites:
        methods = list(print_citations(replace(description, methods=tuple(methods)), description.options.bib).methods)
    venue, keys = venue_of(description), output.keys
    headings = {name: heading(description, name) for name in names}
    if output.kind == "matrices":
        width = output.width(venue)
        return plot_outputs.matrices_scene(methods, headings, width=width, venue=venue, place=output.place)
    width = output.width(venue) if len(names) > 1 or "width" in keys else min(output.width(venue, "column"), 72 * 3.5)
    return plot_outputs.curves_scene(
        methods,
        looks,
        headings,
        width=width,
        venue=venue,
        percent=bool(keys.get("percent")),
        spread=keys.get("spread", "std"),
        label=output.labels[keys["label"]] if "label" in keys else None,
        place=output.place,
    )


def _marks(description: Description, output: Output, form: str) -> str:
    from compass._tables.marks import marks_table

    shown = replace(description, methods=tuple(named_methods(description, output) or description.methods))
    if form != "latex":
        shown = print_citations(shown, description.options.bib)
    venue = VENUES.get(description.options.venue or "")
    width = output.width(venue) if "width" in output.keys else None
    return marks_table(description.definition, shown.methods, form, width, venue, output.place)
