"""Refuses tables that are square, and yet are probably not a score matrix in the order of training."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from compass._base.errors import show
from compass._readers.results import headings
from compass._readers.results.frame import Frame
from compass._readers.results.orientation import SET_ROWS
from compass._readers.results.runs import Choice
from compass._readers.results.source import Source
from compass.metrics._checks import Array


def refuse_doubtful(frame: Frame, scores: Array, choice: Choice) -> None:
    source, labels = frame.source, frame.labels[: len(scores)]
    names = [frame.names.get(column, "") for column in frame.columns]
    if headings.lists_cells(scores):
        message = "The first columns hold small whole numbers, like the steps and tasks of a long table."
        raise source.error(message, "If they are, add the header step,task,score.")
    for what, edge, is_named in (("column", scores, labels), ("row", scores.T, frame.names)):
        if len(scores) == len(names) and not is_named and headings.numbers_the_rows(edge):
            message = f"The first {what} looks like the numbers of tasks, but without it the table is not square."
            fix = "Check for a repeated or a lacking line. If these are scores, name rows and columns."
            raise source.error(message, fix)
    if headings.are_shuffled(labels, names):
        message = "The rows or columns are not in the order of their numbers."
        raise source.error(message, "Sort both in the order of training.")
    if len(scores) != len(names):
        return
    _refuse_summary_or_task(frame)
    _refuse_strangers(source, labels, names)
    _refuse_unequal_edges(source, labels, names)
    if choice.rows is None and all((abs(half) > 0).any() for half in (np.tril(scores, -1), np.triu(scores, 1))):
        _refuse_unknown_rows(frame, labels, names)


def _refuse_summary_or_task(frame: Frame) -> None:
    """A task such as wiki_sum, taken for a summary on both edges, leaves a smaller square."""
    for row, column in ((row, column) for row in frame.summary_rows for column in frame.summary_columns):
        if headings.own_words(row) & headings.own_words(column):
            message = f"The row {show(row)} and the column {show(column)} may be a task or a summary."
            raise frame.source.error(message, "Remove a summary. Give a task a name with no word such as sum or mean.")


def _refuse_strangers(source: Source, labels: Sequence[str], names: Sequence[str]) -> None:
    """Rows or columns at the ends of a numbered series that do not belong to it."""
    for what, edge in (("row", labels), ("column", names)):
        if headings.are_consecutive(edge[:-1]) and edge[-1] and not headings.are_serial(edge):
            message = f"The last {what}, {show(edge[-1])}, is named unlike the others, so it may be a summary."
            raise source.error(message, "Remove it, or number it like the others.")
    if headings.are_consecutive(labels[1:]) and not headings.are_serial(labels) and not _match(labels[0], names[0]):
        message = f"The first row, {show(labels[0])}, is named unlike the others, so it may be no step of training."
        raise source.error(message, 'Number it like the others. Scores before any training belong in "untrained".')


def _refuse_unequal_edges(source: Source, labels: Sequence[str], names: Sequence[str]) -> None:
    """Row i and column i must be about the same task."""
    if len(set(labels)) < 2:
        return
    fix = "Give each task one row and one column, both in the order of training."
    # Numbers alone may count steps from 1 and tasks from 0.
    edges = [(labels, names)] if headings.are_serial(labels) else [(labels, names), _cores(labels, names)]
    for rows, columns in edges:
        places = {name.casefold(): j for j, name in enumerate(columns) if any(map(str.isalpha, name))}
        for i, row in enumerate(rows):
            if (j := places.get(row.casefold())) is not None and row.casefold() != columns[i].casefold():
                raise source.error(f"{show(labels[i])} is row {i + 1} of the scores, but column {j + 1}.", fix)
    steps, others = (np.diff(headings.numbers(edge)).tolist() for edge in (labels, names))
    if steps != others and 1 in steps and min(steps) >= 0 and set(steps) != {1}:
        i = next(i for i, step in enumerate(steps) if step != 1)
        raise source.error(f"The row {show(labels[i + 1])} follows {show(labels[i])}.", fix)


def _refuse_unknown_rows(frame: Frame, labels: Sequence[str], names: Sequence[str]) -> None:
    """For a full matrix, whose shape does not show that its rows are time."""
    is_timed = any(map(headings.is_time, labels))
    if all(map(headings.is_time, names)) and not is_timed:
        message = f'The columns are named like steps of training ("{names[0]}"), so rows may be tasks.'
        raise frame.source.error(message, f'Set {SET_ROWS.format("tasks")}, or "time" if rows are time.')
    if len(set(labels)) < 2 or is_timed or headings.is_index(frame.corner) or any(map(_match, labels, names)):
        return
    if not headings.are_serial(labels) or any(map(headings.is_group, headings.words(labels[0]))):
        message = f"The rows ({show(labels[0])}, {show(labels[1])}) may be methods or runs, not steps of training."
        fix = f"Give each run a file of its own. If they are steps, set {SET_ROWS.format('time')}."
        raise frame.source.error(message, fix)


def _match(label: str, name: str) -> bool:
    return any(word.isalpha() for word in set(headings.words(label)) & set(headings.words(name)))


def _cores(labels: Sequence[str], names: Sequence[str]) -> tuple[list[str], list[str]]:
    """Without the words that a whole edge shares, such as "after" or "acc"."""

    def cores(edge: Sequence[str]) -> list[str]:
        split = [headings.words(name) for name in edge]
        shared = set.intersection(*map(set, split))
        return [" ".join(word for word in words if word not in shared) for words in split]

    return cores(labels), cores(names)
