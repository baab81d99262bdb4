"""The one model of a table: keyed columns of unformatted values. Digits are chosen when a writer asks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from compass._model.label import Label
from compass._tables.digits import rounded, significant

_WRITTEN_DIGITS = 6


@dataclass(frozen=True)
class Cell:
    number: float | None = None
    std: float | None = None
    text: str = ""
    """A name, or the unit where a column has several."""
    upper: float | None = None
    """The other end of a range."""


@dataclass(frozen=True)
class PrintedCell:
    """A cell with its numbers as digits."""

    number: str = ""
    std: str = ""
    text: str = ""
    upper: str = ""

    def __str__(self) -> str:
        number = self.number + (f" to {self.upper}" if self.upper else "") + (f" ± {self.std}" if self.std else "")
        return f"{number} {self.text}".strip()


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    cells: tuple[Cell | None, ...]
    unit: str = ""
    decimals: int | None = None
    """None prints a number as its author wrote it."""
    is_symbol: bool = False
    """Whether the heading is a metric's, in which an underscore starts a subscript."""
    is_prose: bool = False
    """Whether it is aligned like text."""

    @property
    def title(self) -> str:
        return f"{self.heading} ({self.unit})" if self.unit else self.heading

    @cached_property
    def printed(self) -> tuple[PrintedCell | None, ...]:
        def digits(number: float | None) -> str:
            if number is None:
                return ""
            return significant(number, _WRITTEN_DIGITS) if self.decimals is None else rounded(number, self.decimals)

        return tuple(
            PrintedCell(digits(c.number), digits(c.std), c.text, digits(c.upper)) if c else None for c in self.cells
        )

    @cached_property
    def longest_std(self) -> str:
        return max((cell.std for cell in self.printed if cell), key=len, default="")


@dataclass(frozen=True)
class Table:
    corner: str
    labels: tuple[Label, ...]
    """One for each row."""
    columns: tuple[Column, ...]
    title: Label | None = None

    def rows(self, lacking: str) -> list[list[str]]:
        """The header and the body as plain text."""
        body = zip(self.labels, *(column.printed for column in self.columns), strict=True)
        header = [self.corner, *(column.title for column in self.columns)]
        return [header, *([label.text, *(str(cell or lacking) for cell in cells)] for label, *cells in body)]


@dataclass(frozen=True)
class Report:
    """Tables with what a reader needs beside them."""

    tables: Sequence[Table]
    definitions: Sequence[tuple[str, str]] = ()
    """Each metric's heading, with what it stands for."""
    paragraphs: Sequence[Sequence[str]] = ()
    """Plain sentences."""
