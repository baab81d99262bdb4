"""An entry's `results`: result files in, metrics out. NumPy is loaded only when there is something to read."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from compass._base.errors import Locator
from compass._model.results import Evaluation
from compass._readers.results.paths import map_paths, patterns, sources

__all__ = ["evaluate", "inline_results", "map_paths", "patterns", "sources"]


def evaluate(results: Mapping[str, Any], folder: Path, locate: Locator) -> Evaluation:
    """Read and compute all that `results` allows. It has passed the schema; its paths are relative to `folder`."""
    from compass._readers.results import evaluation

    return evaluation.evaluate(results, folder, locate)


def inline_results(
    *paths: Path, reader: str | None = None, rows: str | None = None, run: int | None = None, head: str | None = None
) -> dict[str, Any]:
    """A `results` object that holds the numbers of the files' runs, and gives the same metrics without a notice."""
    from compass._readers.results import inline
    from compass._readers.results.runs import Choice

    return inline.inline_results([Path(path) for path in paths], Choice(reader, rows, run, head))
