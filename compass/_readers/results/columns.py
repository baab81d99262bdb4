"""A table with named columns and one score a line."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from compass._base.errors import CompassError, show
from compass._readers.results import headings
from compass._readers.results.cells import Sheet, clean, not_a_number
from compass._readers.results.source import Source

_HEADER_WITHIN = 40


def key(name: str) -> str:
    """Without case, separators and a unit in brackets."""
    return re.sub(r"\([^()]*\)$|[\W_]+", "", clean(name)[:100]).lower()


class Columns:
    def __init__(self, source: Source, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        self.source, self.sheet = source, Sheet(source)
        self._rows = self.sheet.rows()
        self._aside: dict[str, int] = {}
        self._without_sign: tuple[int, float] | None = None
        for _, cells in self._rows:
            self.names, self.keys = [clean(cell) for cell in cells], [key(cell) for cell in cells]
            if is_header(self.keys):
                return
            if self._count("title line") > _HEADER_WITHIN:
                break
        raise source.error(f"No header names the columns {wanted}.", "Add that header, or choose another format.")

    @staticmethod
    def occur(source: Source, is_header: Callable[[list[str]], bool]) -> bool:
        """Whether one of the first lines is such a header, under any delimiter."""
        lines = [line[:2000] for line in source.head.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]]
        return any(
            is_header(list(filter(None, map(key, re.split(delimiters, line)))))
            for line in lines
            if re.search("[a-zA-Z]{3}", line)
            for delimiters in (r"[,;\t|]", r"\s+")
        )

    def rows(self, *indices: int, repeats: Sequence[int] = ()) -> Iterator[tuple[int, list[str]]]:
        """The lines that hold a score. `indices` are the columns of the step and the task, `repeats` those of seeds."""
        width = len(self.keys)
        is_summary = lru_cache(lambda cell: headings.is_summary(text := clean(cell)) and not headings.own_words(text))
        for line, cells in self._rows:
            if len(cells) != width or not all(cells[column].isdigit() for column in indices):
                filled = [text for cell in cells if (text := clean(cell))]
                if not filled:
                    self._count("empty row")
                    continue
                if filled[0] in self.names and [key(cell) for cell in cells] == self.keys:
                    self._count("repeated header")
                    continue
                is_note = len(filled) == 1 and self.sheet.number(filled[0], line) is None
                labels = [clean(cells[column]) or filled[0] for column in indices if column < len(cells)]
                if is_note or any(map(headings.is_summary, labels)):
                    self._count("line of text or summary")
                    continue
            if len(cells) != width:
                lacking = any(self.keys[len(cells) :])
                if lacking or any(map(clean, cells[width:])):
                    message = f"The line has {len(cells)} cells, and the header has {width}."
                    raise self.source.error(message, "Give each column a cell; the file may be cut short.", line)
                cells = (cells + [""] * width)[:width]
            if repeats and any(is_summary(cells[column]) for column in repeats):
                self._count("line of text or summary")
                continue
            yield line, cells

    def index(self, cells: list[str], column: int, line: int, *, missing: int | None = None) -> int:
        """A step's or a task's number, which may have a word before it. `missing` also admits −1 and blanks."""
        text = cells[column]
        if len(text) < 10 and text.isascii() and text.isdigit():
            return int(text)
        text = clean(text)
        if found := re.fullmatch(r"(?:[A-Za-z]+[ _-]?)?([0-9]{1,30})(?:[.,]0+)?", text):
            return int(found[1])
        if missing is not None and (re.fullmatch(r"-1(\.0+)?|untrained|init", text) or self._is_missing(text, line)):
            return missing
        message = f"{show(text)} under {self.names[column]} is not a whole number."
        raise self.source.error(message, "Number the steps and the tasks in the order of training, from 0 or 1.", line)

    def score(self, cells: list[str], column: int, line: int) -> float:
        value = self.sheet.number(cells[column], line)
        if value is None:
            raise CompassError(not_a_number(self.source, clean(cells[column]), line, f"under {self.names[column]}"))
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
        return self.sheet.unit(self._without_sign)

    def remarks(self) -> list[str]:
        aside = {**self._aside, "comment line": self.sheet.comments}
        parts = [f"{thing} ({count})" for thing, count in aside.items() if count]
        return [f"Set aside: {'; '.join(parts)}."] if parts else []

    def _is_missing(self, text: str, line: int) -> bool:
        value = self.sheet.number(text, line)
        return value is not None and math.isnan(value)

    def _count(self, thing: str) -> int:
        self._aside[thing] = self._aside.get(thing, 0) + 1
        return self._aside[thing]
