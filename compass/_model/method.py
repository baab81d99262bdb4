"""A description after reading."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from compass._base.errors import Locator, Place
from compass._model.definition import Definition
from compass._model.label import Label
from compass._model.marks import Decision, Mark, resolve_marks
from compass._model.options import Options
from compass._model.results import Results


@dataclass(frozen=True)
class Method:
    label: Label
    """The label, followed by the citation that `cite` asks for."""
    levels: Mapping[str, float]
    """Every axis, in the definition's order; 0 is no mark."""
    measures: tuple[str, ...]
    """The definition's, in its order."""
    source: Mapping[str, Any]
    """The entry as it was written, in canonical spellings."""
    folder: Path
    """What the paths in `source` are relative to."""
    locate: Locator
    """Gives the place of a key of `source`."""
    listed_levels: Mapping[str, Any] = field(default_factory=dict)
    listed_marks: Mapping[str, Mark] = field(default_factory=dict)
    """What the catalogue says of the method that `use` names."""
    results: Results = field(default_factory=Results)
    """Empty until the results are evaluated, which parsing does not do."""

    @property
    def place(self) -> Place:
        return self.locate(())

    @property
    def color(self) -> str | None:
        """A colour name or #RRGGBB; None takes the next free palette colour."""
        return self.source.get("color")

    @property
    def shape(self) -> str | None:
        """The name of a marker; None takes the next free one."""
        return self.source.get("shape")

    @cached_property
    def decisions(self) -> dict[str, Decision]:
        return self._resolve(self.source.get("outer_level", {}))

    @cached_property
    def defaults(self) -> dict[str, Decision]:
        """What each mark would be if the author did not state it."""
        return self._resolve({})

    @cached_property
    def marks(self) -> dict[str, Mark]:
        return {key: decision.mark for key, decision in self.decisions.items()}

    @property
    def automatic(self) -> list[str]:
        """The measures that the results filled."""
        return [key for key, decision in self.decisions.items() if decision.origin == "results"]

    def _resolve(self, author: Mapping[str, Mark]) -> dict[str, Decision]:
        return resolve_marks(self.measures, author, self.listed_marks, self.results.fills)


@dataclass(frozen=True)
class Description:
    """One or several inputs, merged."""

    definition: Definition
    methods: tuple[Method, ...]
    options: Options
    """What the inputs store under `figure`."""
    files: tuple[Path, ...]
    """Every file that was read: descriptions, definitions and results."""
