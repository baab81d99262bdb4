"""What a description declares under `outputs`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from compass._base.errors import Locator, Place
from compass._model.label import Label
from compass._model.options import length
from compass._model.venues import Venue

NAMED_WIDTHS = ("column", "text")
_PICTURES = (".tex", ".svg", ".png", ".pdf")
_TEXT_WIDTH, _COLUMN_WIDTH = 5.5, 3.25
"""In inches, where no venue is named."""


class Kind(NamedTuple):
    suffixes: tuple[str, ...]
    keys: tuple[str, ...]
    """The keys that this kind takes beside `kind`, `file` and `entries`."""


KINDS = {
    "compass": Kind(_PICTURES, ("width", "venue", "legend", "per_compass", "opaque", "bib", "repeat")),
    "table": Kind(
        (".tex", ".md", ".csv"),
        ("benchmarks", "width", "columns", "percent", "digits", "best", "spread", "note", "per_task"),
    ),
    "curves": Kind(_PICTURES, ("benchmarks", "width", "percent", "spread", "label")),
    "numbers": Kind((".tex",), ("benchmarks", "percent", "digits")),
    "matrices": Kind(_PICTURES, ("benchmarks", "width")),
    "marks": Kind((".tex", ".md"), ("width",)),
}


@dataclass(frozen=True)
class Output:
    keys: Mapping[str, Any]
    """As it was written, in canonical spellings."""
    folder: Path = field(default_factory=Path, compare=False)
    """What `file` is relative to."""
    locate: Locator = field(default=lambda _: Place(), compare=False)
    labels: Mapping[str, Label] = field(default_factory=dict, compare=False)
    """Its headings, by their written text."""
    foreign: frozenset[int] = field(default=frozenset(), compare=False)
    """The indices of the methods that came from other inputs than this output."""

    @property
    def kind(self) -> str:
        return str(self.keys["kind"])

    @property
    def file(self) -> str:
        return str(self.keys["file"])

    @property
    def path(self) -> Path:
        return self.folder / self.file

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def place(self) -> Place:
        return self.locate(())

    def width(self, venue: Venue | None, default: str = "text") -> float:
        """In PostScript points."""
        return width_in(self.keys.get("width", default), venue)


def width_in(width: str, venue: Venue | None) -> float:
    """A length, `column` or `text`, in PostScript points."""
    if width not in NAMED_WIDTHS:
        return length(width)
    text, column = _TEXT_WIDTH, _COLUMN_WIDTH
    if venue and venue.text_width:
        text, column = venue.text_width, venue.column_width or venue.text_width
    return 72 * (text if width == "text" else column)
