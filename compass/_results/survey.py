"""What is in a file that could not be read, for `inspect`."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from compass._base.errors import CompassError, listing
from compass._model.reading import Reading
from compass._results.formats import registry
from compass._results.result_file import ResultFile


class Survey(NamedTuple):
    lines: list[str]
    """What is there."""
    keys: dict[str, Any]
    """Keys of `scores` to start from."""


def survey(path: Path, reading: Reading) -> Survey:
    file = ResultFile(path)
    try:
        found = registry.read(file, reading)
    except CompassError:
        return _of_text(file, reading)
    lines, keys = [], reading.stated
    for number, one in enumerate(found[:12], 1):
        rows, columns = one.scores.shape
        lines.append(f"Run {number} ({one.chosen.get('format')}): " + (one.defect or f"{rows} by {columns} scores"))
        lines += [
            f"  {what}: {listing(names, 30)}" for what, names in (("Rows", one.steps), ("Columns", one.tasks)) if names
        ]
        if min(rows, columns) == 1:
            names = one.tasks if rows == 1 else one.steps
            keys.setdefault("holds", "final" if any(re.fullmatch(r"\D+", name) for name in names) else "curve")
        elif rows == columns + 1:
            keys.setdefault("first_step", "untrained")
        elif rows < columns and one.tasks:
            keys.setdefault("tasks", one.tasks[:rows])
    return Survey(lines, keys)


def _of_text(file: ResultFile, reading: Reading) -> Survey:
    if "\0" in file.head:
        return Survey([f"{file.size:,} bytes that are not text."], reading.stated)
    try:
        data = json.loads(file.head)
    except (ValueError, RecursionError):
        data = None
    if isinstance(data, dict):
        matrices = [
            key for key, value in data.items() if value and isinstance(value, list) and isinstance(value[0], list)
        ]
        lines = [f"Keys: {listing(data, 30)}", f"Keys that hold matrices: {listing(matrices, 30) or 'none'}"]
        return Survey(lines, {"head": matrices[0], **reading.stated} if matrices else reading.stated)
    first = [line[:110] for line in file.head.splitlines() if line.strip()][:8]
    return Survey(["The first lines:", *(f"  {line}" for line in first)], reading.stated)
