"""A description after reading: every mark is resolved."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, Literal

from compass._base.errors import Place
from compass._model.definition import Definition
from compass._model.label import Label
from compass._model.options import Options
from compass._model.results import Evaluation

NOT_APPLICABLE: Final = "n/a"
Mark = bool | Literal["n/a"]
"""Compare with `is True`: "n/a" is truthy."""
Origin = Literal["author", "catalogue", "results"]


@dataclass(frozen=True)
class Method:
    label: Label
    """The label, followed by the citation that `cite` asks for."""
    color: str | None
    """A colour name or #RRGGBB; None takes the next free palette colour."""
    levels: Mapping[str, float]
    """Every axis, in the definition's order; 0 is no mark."""
    marks: Mapping[str, Mark]
    """Every measure, in the definition's order."""
    origins: Mapping[str, Origin]
    """Who decided each measure. One that nobody decided is absent here, and False in `marks`."""
    evaluation: Evaluation | None
    source: Mapping[str, Any]
    """The entry as it was written, in canonical spellings."""
    folder: Path
    """What the paths in `source` are relative to."""
    place: Place

    @property
    def automatic(self) -> list[str]:
        """The measures that the results filled."""
        return [key for key in self.marks if self.origins.get(key) == "results"]


@dataclass(frozen=True)
class Description:
    """One or several inputs, merged."""

    definition: Definition
    methods: tuple[Method, ...]
    options: Options
    """What the inputs store under `figure`."""
    files: tuple[Path, ...]
    """Every file that was read: descriptions, definitions and results."""
