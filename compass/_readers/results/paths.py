"""The result files that `results` names. Nothing here reads them, or loads NumPy."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any


def patterns(results: Mapping[str, Any]) -> list[str]:
    """The paths and globs as they are written."""
    found: list[str] = []

    def keep(pattern: str) -> str:
        found.append(pattern)
        return pattern

    if isinstance(results, Mapping):
        map_paths(results, keep)
    return found


def map_paths(results: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """A copy with each path or glob rewritten."""

    def rewritten(value: Any) -> Any:
        if isinstance(value, list):
            return [change(item) if isinstance(item, str) else item for item in value]
        return change(value) if isinstance(value, str) else value

    copy = dict(results)
    scores = copy.get("scores")
    if isinstance(scores, Mapping):
        copy["scores"] = {key: rewritten(value) if key == "file" else value for key, value in scores.items()}
    elif scores is not None:
        copy["scores"] = rewritten(scores)
    return copy


def sources(results: Mapping[str, Any], folder: Path) -> list[Path]:
    """The files that are named, whether or not they exist, and those that the globs match now."""
    return list(dict.fromkeys(path for pattern in patterns(results) for path in matches(pattern, folder)))


def is_glob(pattern: str) -> bool:
    return any(character in pattern for character in "*?[")


def matches(pattern: str, folder: Path) -> list[Path]:
    """In an order that is the same on every system, with seed2 before seed10."""
    # os.path answers False where Path's methods raise, as on a name that is too long.
    if os.path.lexists(folder / pattern):
        return [folder / pattern]
    pattern = pattern.replace("\\", "/")  # A co-author may have written it on Windows.
    if not is_glob(pattern):
        return [folder / pattern]
    try:
        names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (Path.glob refuses absolute ones)
    except (OSError, ValueError, RecursionError, re.error):
        return []
    files = {folder / name for name in names if os.path.isfile(folder / name)}  # noqa: PTH113
    return sorted(files, key=lambda path: (re.sub(r"\d+", lambda n: n[0].zfill(20), path.as_posix()), path.as_posix()))
