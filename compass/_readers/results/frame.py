"""Finds the matrix in a table: titles, header, index and averages are set aside, each only on evidence."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from compass._base.errors import CompassError, show
from compass._base.notices import warn
from compass._model.results import FORMATS
from compass._readers.results import headings
from compass._readers.results.cells import not_a_number
from compass._readers.results.source import Source
from compass.metrics._checks import Array


@dataclass
class Row:
    line: int
    values: Array
    """NaN where the cell is blank, missing or text."""
    filled: NDArray[np.bool_]
    texts: dict[int, str] = field(default_factory=dict)
    percent: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    """The columns that have a percent sign."""

    @property
    def numbers(self) -> Array:
        return self.values[~np.isnan(self.values)]

    def name(self, column: int) -> str:
        if column in self.texts or not 0 <= column < len(self.values) or np.isnan(self.values[column]):
            return self.texts.get(column, "")
        return f"{self.values[column]:g}"


class Frame:
    """`rows` and `columns` shrink until only scores are left, and `aside` says what went."""

    def __init__(self, source: Source, rows: list[Row], *, aligned: bool) -> None:
        self.source, self.rows, self.aligned = source, rows, aligned
        self.columns: list[int] = []
        self.names: dict[int, str] = {}
        self.labels: list[str] = []
        self.corner = ""
        """The heading of the labels."""
        self.summary_rows: list[str] = []
        self.summary_columns: list[str] = []
        self.aside: list[str] = []

    @staticmethod
    def unknown(source: Source) -> CompassError:
        fix = f'Give a table of numbers, or name one of the formats in "format" (--reader): {", ".join(FORMATS)}.'
        return source.error("The file holds no scores in a known format.", fix)

    def set_aside(self, count: int, thing: str) -> None:
        if count:
            self.aside.append(f"{count} {thing}{'s' * (count > 1)}")

    def scores(self) -> Array:
        if not any(row.numbers.size for row in self.rows):
            for line, text in ((row.line, text) for row in self.rows for text in row.texts.values() if "±" in text):
                raise CompassError(not_a_number(self.source, text, line, "in this line"))
            raise self.unknown(self.source)
        lines = len(self.rows)
        above = self._cut_top()
        self._cut_bottom()
        self._name_columns(above)
        self._cut_index()
        self._cut_summary_columns()
        self._check_cells(above)
        is_named = lines == 2 and (not self.labels or (self.aligned and bool(self.names)))
        # A lone number among other text, such as "Task 0" in a log, is no matrix of one task.
        if len(self.rows) == len(self.columns) == 1 and (lines > 1 or self.labels) and not is_named:
            raise self.unknown(self.source)
        scores = np.full((len(self.rows), max(self.columns, default=0) + 1), np.nan)
        for i, row in enumerate(self.rows):
            scores[i, : len(row.values)] = row.values[: scores.shape[1]]
        return self._cut_averages(scores[:, self.columns])

    def without_percent_sign(self) -> tuple[int, float] | None:
        for row in self.rows:
            bare = np.zeros(len(row.values), dtype=bool)
            bare[[column for column in self.columns if column < len(bare)]] = True
            bare[row.percent] = False
            for column in np.flatnonzero(bare & (np.abs(row.values) > 0))[:1]:
                return row.line, float(row.values[column])
        return None

    def _cut_top(self) -> list[Row]:
        """Take off the titles and the header."""
        last = next(row for row in reversed(self.rows) if row.numbers.size)
        labelled = {column for row in self.rows[len(self.rows) // 2 :] if row.numbers.size for column in row.texts}
        top = 0
        while (row := self.rows[top]) is not last and self._is_heading(row, labelled, top):
            top += 1
        above, self.rows = self.rows[:top], self.rows[top:]
        return above

    def _is_heading(self, row: Row, labelled: set[int], top: int) -> bool:
        numbers, first = row.numbers, int(row.filled.argmax())
        if not numbers.size:
            return bool(row.texts)
        if headings.counts(numbers) and not row.percent.size:
            # Two cells that count may well be scores, unless the table has a row to spare.
            spare = len(self.rows) - top > len(numbers)
            is_corner = first == 1 and self.rows[top + 1].values[0] == numbers[0]
            if len(numbers) > 2 or (spare if len(numbers) == 2 else is_corner):
                return True
        if first in row.texts:
            return first not in labelled or len(row.texts.keys() - labelled) >= len(numbers)
        # Under a blank corner stands the index, so this row names the columns, say by their numbers of classes.
        index = [below.values[first - 1] for below in self.rows[top + 1 :] if 0 < first <= len(below.values)]
        is_indexed = (
            bool(labelled) or np.array_equal(index[: len(numbers)], numbers) or headings.counts(np.array(index))
        )
        return first > 0 and len(numbers) > 1 and headings.rises(numbers) and is_indexed

    def _cut_bottom(self) -> None:
        """Take off notes and summary rows."""
        while len(self.rows) > 1 and (row := self.rows[-1]).texts:
            label = row.texts.get(int(row.filled.argmax()), "")
            if headings.is_summary(label):
                self.aside.append(f'the row "{label}" (line {row.line})')
                self.summary_rows.append(label)
            elif not row.numbers.size and not (
                self.rows[-2].texts and self.rows[-2].numbers.size and self._is_step(row)
            ):
                self.aside.append(f"the text in line {row.line}")
            else:
                break
            self.rows.pop()

    def _is_step(self, row: Row) -> bool:
        """Whether a row with no numbers is labelled like the first, and so is a step that was not measured."""
        return headings.are_serial([*self.rows[0].texts.values(), *row.texts.values()]) or row.filled.sum() > len(
            row.texts
        )

    def _name_columns(self, above: list[Row]) -> None:
        width = max(len(row.values) for row in self.rows)
        used = np.zeros(width, dtype=bool)
        for row in self.rows:
            used[: len(row.filled)] |= row.filled
        self.columns = np.flatnonzero(used).tolist()
        header = next((row for row in reversed(above) if row.filled.sum() > 1 or row.numbers.size), None)
        titles = len(above)
        if header and (header.numbers.size < 2 or headings.rises(header.numbers)):
            names = {int(column): header.name(int(column)) for column in np.flatnonzero(header.filled)}
            if len(header.values) == width - 1 and 0 in names and self._is_index(0, ""):
                names = {column + 1: name for column, name in names.items()}  # R and pandas omit the corner.
            extra = names.keys() - set(self.columns)
            is_serial = headings.are_serial([name for name in names.values() if not headings.is_summary(name)][-2:])
            is_in_line = self.aligned and max(names) < width
            if (is_serial or is_in_line) if extra else len(names) >= len(self.columns) - 1:
                # A task that is named but has no scores stays, so that a run cut short is seen.
                self.names, self.columns = names, sorted({*self.columns, *extra})
                self.aside.append(f"the header (line {header.line})")
                titles -= 1
        self.set_aside(titles, "title line")
        self.set_aside(len(set(range(width)) - set(self.columns)), "empty column")

    def _is_index(self, column: int, name: str) -> bool:
        if headings.is_group(name) and len({row.name(column) for row in self.rows}) > 1:
            message = f'The rows differ in "{name}", so they are not the steps of one run.'
            raise self.source.error(message, "Give each run a file of its own, or use a long table.")
        if all(column in row.texts for row in self.rows) or headings.is_index(name) or headings.is_group(name):
            return True
        values = np.array([row.values[column] if column < len(row.values) else np.nan for row in self.rows])
        if self._stands_out(column) and name[:1].isalpha() and headings.rises(values):
            return True
        if self.names and not name and column < min(self.names):
            return True
        return headings.counts(values) and (len(values) > 2 or len(self.columns) > len(values))

    def _stands_out(self, column: int) -> bool:
        """Whether the column has a name unlike those of the tasks, which are numbered."""
        tasks = [name for other, name in self.names.items() if other != column and not headings.is_summary(name)]
        return (
            column in self.names
            and headings.are_serial(tasks[-2:])
            and not headings.are_serial([self.names[column], tasks[-1]])
        )

    def _cut_index(self) -> None:
        while len(self.columns) > 1 and self._is_index(column := self.columns[0], self.names.get(column, "")):
            self.labels, self.corner = [row.name(column) for row in self.rows], self.names.get(column, "")
            self.aside.append(f"the index (column {column + 1})")
            self.columns.pop(0)

    def _cut_summary_columns(self) -> None:
        while len(self.columns) > 1:
            column, name = self.columns[-1], self.names.get(self.columns[-1], "")
            has_numbers = any(column < len(row.values) and not np.isnan(row.values[column]) for row in self.rows)
            is_remarks = not has_numbers and self._stands_out(column)
            if not (headings.is_summary(name) or headings.is_index(name) or is_remarks):
                return
            self.columns.pop()
            for i, row in enumerate(self.rows):
                if has_numbers and i + 1 < len(self.columns) and self.columns[i + 1] < len(row.values) <= column:
                    message = f'The row is shorter than the header, so its last value may be a score or "{name}".'
                    raise self.source.error(message, "Write - in the cells that were not measured.", row.line)
            self.aside.append(f'the column "{name}"')
            if not headings.is_index(name):
                self.summary_columns.append(name)
            elif not self.labels:
                self.labels, self.corner = [row.name(column) for row in self.rows], name

    def _check_cells(self, above: list[Row]) -> None:
        kept = set(self.columns)
        faults = [(row, column) for row in self.rows for column in row.texts if column in kept]
        if len(faults) > max(10, sum(row.numbers.size for row in self.rows)):
            raise self.unknown(self.source)
        if not faults and above and len(self.rows) + 1 == len(kept) and not self.names:
            # One row is lacking, and what was taken for a title may be that row with a slip in it.
            row = above[-1]
            faults = [(row, column) for column, text in row.texts.items() if row.numbers.size or text[0].isdigit()]
        if faults:
            raise CompassError(
                *(not_a_number(self.source, row.texts[c], row.line, f"in column {c + 1}") for row, c in faults[:10])
            )
        if not self.aligned and len(self.rows) == len(kept):
            lengths = [len(kept.intersection(range(len(row.values)))) for row in self.rows]
            for i, (row, length) in enumerate(zip(self.rows, lengths, strict=True)):
                if length != (i + 1 if lengths[0] == 1 else len(kept)):
                    message = f"The row has {length} cells, and blanks do not show which are missing."
                    raise self.source.error(message, "Write - in the cells that were not measured.", row.line)

    def _cut_averages(self, scores: Array) -> Array:
        """Take off means that have no name, or one that `is_summary` does not know."""
        rows, columns = scores.shape
        if min(rows, columns) < 2 or abs(rows - columns) > 1:
            return scores
        edges = {"column": [self.names.get(column, "") for column in self.columns], "row": self.labels or [""]}

        def may_be_summary(edge: list[str]) -> bool:
            is_apart = headings.are_serial(edge[:-1]) or rows == columns  # A square needs means on both edges.
            return not edge[-1] or (is_apart and not headings.are_serial(edge[-2:]))

        column = rows <= columns and may_be_summary(edges["column"]) and headings.ends_in_means(scores)
        row = rows >= columns and may_be_summary(edges["row"]) and headings.ends_in_means(scores.T)
        if rows == columns and not (row and column and rows > 2):
            return scores
        if column:
            self.columns.pop()
        if row:
            self.rows.pop()
        for what in ["column"] * column + ["row"] * row:
            named = f"is named {show(edges[what][-1])}" if edges[what][-1] else "has no name"
            warn(f"The last {what} {named} and holds the means of the others, so it is set aside.", self.source.place)
        return scores[: len(self.rows), : len(self.columns)]
