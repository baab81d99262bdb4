"""A method of the catalogue."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Listing:
    key: str
    name: str
    """The label where a citation follows."""
    label: str
    reference: str
    source: str
    """Where the marks come from."""
    inner_level: Mapping[str, Any]
    outer_level: Mapping[str, Any]
    bundled: bool

    @property
    def entry(self) -> dict[str, Any]:
        """What a description holds. A synced method is copied, since a co-author will not have it."""
        return {"use": self.key} if self.bundled else self.spelled_out

    @property
    def spelled_out(self) -> dict[str, Any]:
        return {"label": self.label, "inner_level": dict(self.inner_level), "outer_level": dict(self.outer_level)}
