r"""Finds the compasses of a manuscript: each `\input{name}` that has a description `name.json`."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

from compass._base import limits
from compass._base.writing import is_generated
from compass._readers.dependencies import Stamp, peek, stamp
from compass._readers.filled.record import without_comments

_INPUT = re.compile(
    r"\\(?:(?:input|include|subfile)\b|(sub)?import\*?\s*\{([^{}]*)\})\s*(?:\{([^{}\\#]+)\}|([\w./-]+))"
)


def find_compasses(folder: Path) -> list[Path]:
    """The descriptions that the folder's .tex files include, directly or through other files."""
    found = [folder / "compass.json"] if (folder / "compass.json").is_file() else []
    queue = [(path, folder) for path in sorted(folder.glob("*.tex"))]
    seen = {path.resolve() for path, _ in queue}
    for path, base in queue:
        for relative, imported, name in _includes(path, stamp(path)):
            inner = (base if relative else folder) / imported if imported else base
            stem = name.strip('" ').removesuffix(".tex")
            tex, description = inner / f"{stem}.tex", inner / f"{stem}.json"
            if _is_compass(description, tex):
                found.append(description)
            elif stamp(tex) and tex.resolve() not in seen:
                seen.add(tex.resolve())
                queue.append((tex, inner))
    return list(dict.fromkeys(found))


def _is_compass(description: Path, tex: Path) -> bool:
    if not stamp(description):
        return False
    data = peek(description)
    # A description that is too broken to parse counts too, so that it fails the build. A table that `metrics` wrote
    # from a result file of the same name does not.
    return (not stamp(tex) or is_generated(tex)) and (
        "entries" in data or "cleva-data:" in _head(tex) or not (data or stamp(tex))
    )


def _head(path: Path, size: int = 400) -> str:
    try:
        with path.open("rb") as stream:
            return stream.read(size).decode(errors="surrogateescape")
    except (OSError, ValueError):
        return ""


@lru_cache(maxsize=1024)
def _includes(path: Path, _stamp: Stamp) -> list[tuple[bool, str, str]]:
    text = without_comments(_head(path, limits.DESCRIPTION_BYTES))
    return [(bool(match[1]), match[2] or "", match[3] or match[4]) for match in _INPUT.finditer(text)]
