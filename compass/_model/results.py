"""What an entry's `results` came to. This module must not import NumPy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Evaluation:
    fills: Mapping[str, str] = field(default_factory=dict)
    """For each measure that the results hold or let be computed: from which input."""
    files: tuple[Path, ...] = ()
    """Every result file that was read."""
