"""Paths, globs and placeholders to the files that they name. Nothing here reads those, or loads NumPy."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from compass._results.spec import patterns

# What each placeholder matches. In cifar_100_1.csv, {benchmark}_{run}.csv finds cifar_100 and 1.
_PLACEHOLDERS = {"benchmark": "[^/]+", "run": "[^/]+?"}
_PLACEHOLDER = re.compile(rf"\{{({'|'.join(_PLACEHOLDERS)})\}}")
_WILDCARD = re.compile(rf"{_PLACEHOLDER.pattern}|\*\*/|\*\*$|\*+|\?|\[[^/][^\]/]*\]|.", re.DOTALL)


class Match(NamedTuple):
    path: Path
    parts: Mapping[str, str]
    """What each placeholder stood for."""


def sources(results: Any, folder: Path) -> list[Path]:
    """The files that are named, whether or not they exist, and those that the patterns match now."""
    return list(dict.fromkeys(match.path for pattern in patterns(results) for match in matches(pattern, folder)))


def is_pattern(text: str) -> bool:
    return any(character in text for character in "*?[") or bool(_PLACEHOLDER.search(text))


def natural(text: str) -> tuple[str, str]:
    """A key for sorting that is the same on every system, with seed2 before seed10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), text), text


def matches(pattern: str, folder: Path) -> list[Match]:
    """In natural order. A plain path matches itself, whether or not it exists."""
    # os.path answers False where Path's methods raise, as on a name that is too long.
    if os.path.lexists(folder / pattern):
        return [Match(folder / pattern, {})]
    pattern = pattern.replace("\\", "/")  # A co-author may have written it on Windows.
    if not is_pattern(pattern):
        return [Match(folder / pattern, {})]
    found = [Match(folder / name, {}) for name in _glob(pattern, folder)]
    if not found and _PLACEHOLDER.search(pattern):
        pattern = re.sub("/+", "/", pattern)
        expression = _expression(pattern)
        # Two stars in a row would reach into folders.
        names = _glob(re.sub(rf"(?:\*?{_PLACEHOLDER.pattern}\*?)+", "*", pattern), folder)
        found = [Match(folder / name, parts.groupdict()) for name in names if (parts := expression.fullmatch(name))]
    return sorted(found, key=lambda match: natural(match.path.as_posix()))


def _glob(pattern: str, folder: Path) -> set[str]:
    try:
        names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207 (Path.glob refuses absolute ones)
    except (OSError, ValueError, RecursionError, re.error):
        return set()
    return {name.replace(os.sep, "/") for name in names if os.path.isfile(folder / name)}  # noqa: PTH113


def _expression(pattern: str) -> re.Pattern[str]:
    """It only splits the names that the glob has found, so any one character can stand for a set in brackets."""
    seen: set[str] = set()

    def translated(token: re.Match[str]) -> str:
        if (name := token[1]) in seen:
            return f"(?P={name})"
        if name:
            seen.add(name)
            return f"(?P<{name}>{_PLACEHOLDERS[name]})"
        if token[0][0] == "*":
            return {"**/": "(?:.*/)?", "**": ".*"}.get(token[0], "[^/]*")
        return "[^/]" if token[0] == "?" or len(token[0]) > 1 else re.escape(token[0])

    return re.compile(_WILDCARD.sub(translated, pattern), re.DOTALL)
