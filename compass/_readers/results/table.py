"""A score matrix as CSV, TSV, blank-separated text or Markdown."""

from __future__ import annotations

import numpy as np

from compass._base import limits
from compass._base.notices import notice
from compass._readers.results import headings
from compass._readers.results.cells import Sheet, clean
from compass._readers.results.doubts import refuse_doubtful
from compass._readers.results.frame import Frame, Row
from compass._readers.results.orientation import matrix_run
from compass._readers.results.runs import Choice, Run, too_many_tasks
from compass._readers.results.source import Source
from compass.metrics._checks import LARGEST

_MOST_ROWS = limits.TASKS + 100
_MOST_WORDS = 5 * _MOST_ROWS
"""Room for a header, an index and a column of remarks. More text than that is some other kind of file."""


def recognises(source: Source) -> bool:
    return "\0" not in source.head


def read(source: Source, choice: Choice) -> list[Run]:
    sheet = Sheet(source)
    rows: list[Row] = []
    empty = words = 0
    for line, cells in sheet.rows():
        row = _plain_row(sheet, line, cells) or _row(sheet, line, cells)
        if not row.filled.any():
            empty += 1
            continue
        rows.append(row)
        words += len(row.texts)
        if words > _MOST_WORDS or (len(rows) > _MOST_ROWS and not row.numbers.size):
            raise Frame.unknown(source)
        if len(rows) > _MOST_ROWS:
            raise too_many_tasks("The number of rows", source.at(line))

    frame = Frame(source, rows, aligned=sheet.delimiter != " ")
    frame.set_aside(sheet.comments, "comment line")
    frame.set_aside(empty, "empty row")
    scores = frame.scores()
    if max(scores.shape) > limits.TASKS:
        raise too_many_tasks(f"A matrix of {scores.shape[0]:,} by {scores.shape[1]:,}", source.place)
    refuse_doubtful(frame, scores, choice)
    aside = f"Set aside: {'; '.join(frame.aside)}." if frame.aside else ""
    if aside and scores.shape[0] != scores.shape[1]:
        notice(aside, source.place)  # The error that follows counts rows and columns without these.
    unit = sheet.unit(frame.without_percent_sign())
    run = matrix_run(scores, source.place, choice)
    run.unit = unit
    run.is_loss = all(headings.is_loss(frame.names.get(column, "")) for column in frame.columns)
    if aside:
        run.remarks.insert(0, aside)
    return [run]


def _plain_row(sheet: Sheet, line: int, cells: list[str]) -> Row | None:
    """The fast way, for a row whose cells after the first are blank or spelt as Python spells numbers."""
    rest = cells[1:]
    joined = "".join(rest)
    if "_" in joined or not joined.isascii():  # float() would take 1_0.
        return None
    has_blanks = not all(rest)
    try:
        values = np.fromiter(
            map(float, [cell or "nan" for cell in rest] if has_blanks else rest), np.float64, len(rest)
        )
    except ValueError:
        return None
    if (np.abs(values) > LARGEST).any():
        return None
    sheet.note_plain(rest, line)
    filled = np.array(list(map(bool, rest)), dtype=bool) if has_blanks else np.ones(len(rest), dtype=bool)
    row = _row(sheet, line, cells[:1])
    row.values, row.filled = np.concatenate([row.values, values]), np.concatenate([row.filled, filled])
    return row


def _row(sheet: Sheet, line: int, cells: list[str]) -> Row:
    row = Row(line, np.full(len(cells), np.nan), np.zeros(len(cells), dtype=bool))
    signs = np.zeros(len(cells), dtype=bool)
    for column, cell in enumerate(cells):
        if text := clean(cell):
            row.filled[column] = True
            value = sheet.number(text, line)
            if value is None:
                row.texts[column] = text[:200]
            else:
                row.values[column], signs[column] = value, text.endswith("%")
    row.percent = np.flatnonzero(signs)
    return row
