"""A table with named columns and one score a line."""

from __future__ import annotations

import math
import re
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter
from typing import Any

from compass._base import limits
from compass._base.errors import CompassError
from compass._model.run import Remark
from compass._results import headings
from compass._results.grid.cells import MISSING, DelimitedText, clean, cut_last_number, not_a_number
from compass._results.result_file import ResultFile

_HEADER_WITHIN = 40


def key(name: str) -> str:
    """Without case, separators and a unit in brackets."""
    return re.sub(r"\([^()]*\)$|[\W_]+", "", clean(name)[:100]).lower()


def label_number(label: str) -> int | None:
    """The number of a step or a task, which may have a word before it: 3, 3.0, T3 or task_3."""
    found = re.fullmatch(r"(?:[A-Za-z]+[ _-]?)?([0-9]{1,30})(?:[.,]0+)?", clean(label))
    return int(found[1]) if found else None


class RecordTable:
    def __init__(self, file: ResultFile, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        self.file, self.text = file, DelimitedText(file)
        self._rows = self.text.rows()
        self._last: deque[list[str]] = deque(maxlen=30)
        self._aside: dict[str, int] = {}
        self._without_sign: tuple[int, float] | None = None
        for _, cells in self._rows:
            self.names, self.keys = [clean(cell) for cell in cells], [key(cell) for cell in cells]
            if is_header(self.keys):
                return
            if self._count("title line") > _HEADER_WITHIN:
                break
        raise file.error(f"No header names the columns {wanted}.", "Add that header, or choose another format.")

    @staticmethod
    def occur(file: ResultFile, is_header: Callable[[list[str]], bool]) -> bool:
        """Whether one of the first lines is such a header, under any delimiter."""
        lines = [line[:2000] for line in file.head.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]]
        return any(
            is_header(list(filter(None, map(key, re.split(delimiters, line)))))
            for line in lines
            if re.search("[a-zA-Z]{3}", line)
            for delimiters in (r"[,;\t|]", r"\s+")
        )

    def rows(
        self, *labels: int, repeats: Sequence[int] = (), tasks: Container[str] = ()
    ) -> Iterator[tuple[int, list[str]]]:
        """The lines that hold a score.

        `labels` are the columns of the step and the task, `repeats` those of seeds, and `tasks` are never summaries.
        """
        width = len(self.keys)
        is_summary = lru_cache(lambda cell: headings.is_summary(text := clean(cell)) and not headings.own_words(text))
        known: set[str] = set()
        labels_of = itemgetter(*labels, labels[0])
        for line, cells in self._rows:
            if len(cells) != width or not known.issuperset(labels_of(cells)):
                if self._is_set_aside(line, cells, labels, tasks):
                    continue
                cells = self._of_full_width(line, cells)
                if len(known) < 10 * limits.TASKS:
                    known.update(cells[column] for column in labels if clean(cells[column]))
            if repeats and any(is_summary(cells[column]) for column in repeats):
                self._count("line of text or summary")
                continue
            self._last.append(cells)
            yield line, cells

    def _is_set_aside(self, line: int, cells: list[str], labels: Sequence[int], tasks: Container[str]) -> bool:
        filled = [text for cell in cells if (text := clean(cell))]
        if not filled:
            return bool(self._count("empty row"))
        if filled[0] in self.names and [key(cell) for cell in cells] == self.keys:
            return bool(self._count("repeated header"))
        names = [clean(cells[column]) or filled[0] for column in labels if column < len(cells)]
        # In wiki_sum and style_transfer, the word is part of a task's name.
        is_summary = any(headings.is_summary(re.sub("(?i).(sum|transfer)", "_", n)) and n not in tasks for n in names)
        is_note = len(filled) == 1 and self.text.number(filled[0], line) is None
        return (is_note or is_summary) and bool(self._count("line of text or summary"))

    def _of_full_width(self, line: int, cells: list[str]) -> list[str]:
        width = len(self.keys)
        if any(self.keys[len(cells) :]) or any(map(clean, cells[width:])):
            message = f"The line has {len(cells)} cells, and the header has {width}."
            if line == self.text.open_line and len(cells) < width:
                raise self.file.unfinished(f"{message[:-1]}, so the file is cut short.", line)
            raise self.file.error(message, "Give each column a cell.", line)
        return (cells + [""] * width)[:width]

    @staticmethod
    def is_untrained(step: str) -> bool:
        """Whether a step is the one before any training, which loggers write as blank, None or −1."""
        text = clean(step).lower()
        return text in MISSING or bool(re.fullmatch(r"-1(\.0+)?|untrained|init", text))

    def score(self, cells: list[str], column: int, line: int) -> float:
        value = self.text.number(cells[column], line)
        if value is None:
            raise CompassError(not_a_number(self.file, clean(cells[column]), line, f"under {self.names[column]}"))
        if not self._without_sign and abs(value) > 0 and "%" not in cells[column]:
            self._without_sign = (line, value)
        return value

    @staticmethod
    def side_value(cell: str) -> float:
        """A number that no metric depends on, so that a fault in it does not matter."""
        with suppress(ValueError):
            return float(clean(cell).replace(",", "."))
        return math.nan

    def unit(self) -> str:
        return self.text.unit(self._without_sign)

    def remarks(self, score_at: int) -> list[Remark]:
        aside = {**self._aside, "comment line": self.text.comments}
        parts = [f"{thing} ({count})" for thing, count in aside.items() if count]
        level: Any = "note" if "line of text or summary" in aside else "detail"
        remarks = [Remark(f"Set aside: {'; '.join(parts)}.", level)] if parts else []
        if self.text.open_line and self._last and score_at == len(self.keys) - 1:
            scores = [cells[score_at] for cells in self._last]
            remarks += cut_last_number(scores[-1:], scores[:-1], self.text.open_line)
        return remarks

    def _count(self, thing: str) -> int:
        self._aside[thing] = self._aside.get(thing, 0) + 1
        return self._aside[thing]
