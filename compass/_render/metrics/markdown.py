"""The tables as GitHub-flavoured Markdown."""

from __future__ import annotations

import re

from compass._model.method import Description
from compass._render.metrics.tables import Column, Table, definitions, remarks, tables
from compass._render.plain import markdown_text


def as_markdown(description: Description, per_task: bool) -> str:
    blocks = [_table(table) for table in tables(description, per_task)]
    blocks.append("\n".join(f"- {_symbol(heading)}: {meaning}." for heading, meaning in definitions(description)))
    blocks.append(" ".join(map(markdown_text, remarks(description, per_task))))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(table: Table) -> str:
    rows = [[table.corner, *map(_heading, table.columns)]]
    for i, label in enumerate(table.labels):
        rows.append(
            [markdown_text(label.text), *(markdown_text(str(column.cells[i] or "–")) for column in table.columns)]
        )
    widths = [max(4, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, [":".ljust(widths[0], "-"), *(":".rjust(width, "-") for width in widths[1:])])
    lines = [f"| {' | '.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])} |" for row in rows]
    return (f"Tasks of {markdown_text(table.title.text)}:\n\n" if table.title else "") + "\n".join(lines)


def _heading(column: Column) -> str:
    heading = _symbol(column.heading) if column.is_symbol else markdown_text(column.heading)
    return heading + (f" ({markdown_text(column.unit)})" if column.unit else "")


def _symbol(heading: str) -> str:
    return re.sub(r"_(\w+)", r"<sub>\1</sub>", heading)
