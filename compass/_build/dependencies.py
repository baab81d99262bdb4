"""Which files a build depends on. This works on faulty input too, since a watcher must outlive errors."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from compass._base import limits
from compass._base.errors import CompassError
from compass._description.document import read_document
from compass._model.definition import normal
from compass._results.files import matches, sources

Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    """Changes whenever the file is written, replaced or removed."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def dependencies(inputs: Iterable[str], definition: str | None = None) -> list[Path]:
    """The inputs, and the result files, definitions and .bib files that they name, whether or not those exist."""
    found = list(_definitions(Path(definition))) if definition else []
    for path in map(Path, inputs):
        data = peek(path)
        found += [
            *(match.path for match in matches(str(path), Path())),
            *(f for e in _list(data.get("entries")) for f in sources(_keys(e).get("results"), path.parent)),
        ]
        if isinstance(name := data.get("definition"), str):
            found += _definitions(path.parent / name)
        if isinstance(name := _keys(data.get("figure")).get("bib"), str):
            found.append(path.parent / name)
    return list(dict.fromkeys(found))


def peek(path: Path) -> dict[str, Any]:
    """A JSON file's top level, unchecked; empty if it has none."""
    return _peek(path, stamp(path)) if os.path.isfile(path) else {}  # noqa: PTH113


@lru_cache(maxsize=64)
def _peek(path: Path, _stamp: Stamp) -> dict[str, Any]:
    with suppress(CompassError):
        return _keys(read_document(path).data)
    return {}


def _keys(value: object) -> dict[str, Any]:
    return {normal(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _definitions(path: Path) -> Iterator[Path]:
    for _ in range(limits.NESTING):
        yield path
        if not isinstance(parent := peek(path).get("extends"), str):
            return
        path = path.parent / parent
