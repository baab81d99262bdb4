"""A score matrix as CSV, TSV, blank-separated text or Markdown."""

from __future__ import annotations

import numpy as np

from compass._base import limits
from compass._base.notices import notice
from compass._readers.results import headings
from compass._readers.results.cells import Sheet, clean
from compass._readers.results.frame import Frame, Row
from compass._readers.results.orientation import SET_ROWS, matrix_run
from compass._readers.results.runs import Choice, Run, too_many_tasks
from compass._readers.results.source import Source
from compass.metrics._checks import LARGEST, Array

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
    _refuse_doubtful(frame, scores, choice)
    if max(scores.shape) > limits.TASKS:
        raise too_many_tasks(f"A matrix of {scores.shape[0]:,} by {scores.shape[1]:,}", source.place)
    aside = f"Set aside: {'; '.join(frame.aside)}." if frame.aside else ""
    if aside and scores.shape[0] != scores.shape[1]:
        notice(aside, source.place)  # The error that follows counts rows and columns without these.
    unit = sheet.unit(frame.without_percent_sign())
    run = matrix_run(scores, source.place, choice)
    run.unit = unit
    if aside:
        run.remarks.insert(0, aside)
    return [run]


def _refuse_doubtful(frame: Frame, scores: Array, choice: Choice) -> None:
    """Tables that are square, and yet are probably not a score matrix in order."""
    error, names = frame.source.error, [frame.names.get(column, "") for column in frame.columns]
    if headings.lists_cells(scores):
        message = "The first columns hold small whole numbers, like the steps and tasks of a long table."
        raise error(message, "If they are, add the header step,task,score.")
    for what, edge, is_named in (("column", scores, frame.labels), ("row", scores.T, frame.names)):
        if len(scores) == len(names) and not is_named and headings.numbers_the_rows(edge):
            message = f"The first {what} looks like the numbers of tasks, but without it the table is not square."
            raise error(message, "Check for a repeated or a lacking line. If these are scores, name rows and columns.")
    if headings.are_shuffled(frame.labels[: len(scores)], names):
        raise error("The rows or columns are not in the order of their numbers.", "Sort both in the order of training.")
    is_timed = all(map(headings.is_time, names)) and not any(map(headings.is_time, frame.labels))
    if (
        choice.rows is None
        and is_timed
        and all((abs(half) > 0).any() for half in (np.tril(scores, -1), np.triu(scores, 1)))
    ):
        message = f'The columns are named like steps of training ("{names[0]}"), so rows may be tasks.'
        raise error(message, f'Set {SET_ROWS.format("tasks")}, or "time" if rows are time.')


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
