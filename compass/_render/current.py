"""A description in the current format, as short as it can be without changing the picture."""

from __future__ import annotations

import glob
import os
from pathlib import Path
from typing import Any

from compass._model.definition import Definition
from compass._model.method import Description, Method
from compass._model.schema import VERSION
from compass._readers import catalogue
from compass._readers.results.paths import is_glob, map_paths


def current_json(description: Description, folder: Path) -> dict[str, Any]:
    """Paths are relative to `folder`."""
    definition = description.definition
    data: dict[str, Any] = {"version": VERSION}
    if definition.files:
        data["definition"] = relative(definition.files[0], folder)
    if stored := description.options.stated:
        data["figure"] = {key: relative(value, folder) if key == "bib" else value for key, value in stored.items()}
    return data | {"entries": [short_entry(method, definition, folder) for method in description.methods]}


def short_entry(method: Method, definition: Definition, folder: Path) -> dict[str, Any]:
    source, listing = method.source, catalogue.bundled().get(method.source.get("use", ""))
    inherited = {*(listing.outer_level if listing else ()), *(method.evaluation.fills if method.evaluation else ())}
    star = {
        key: definition.level_word(level)
        for key, level in method.levels.items()
        if key in source.get("inner_level", ()) and (level or (listing and key in listing.inner_level))
    }
    ring = {
        key: mark
        for key, mark in method.marks.items()
        if method.origins.get(key) == "author" and (mark or key in inherited)
    }
    entry = {key: source[key] for key in ("use", "label", "cite", "color") if key in source}
    entry |= {key: marks for key, marks in (("inner_level", star), ("outer_level", ring)) if marks}
    if "results" in source:
        entry["results"] = map_paths(source["results"], lambda pattern: _rebased(pattern, method.folder, folder))
    return entry


def relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # Another drive, on Windows.
        return path.resolve().as_posix()


def _rebased(pattern: str, old: Path, new: Path) -> str:
    if Path(pattern).is_absolute():
        return pattern
    if not is_glob(pattern) or (old / pattern).exists():
        return relative(old / pattern, new)
    parts = Path(pattern).parts
    fixed = next(index for index, part in enumerate(parts) if is_glob(part))
    start = relative(old.joinpath(*parts[:fixed], "_"), new).removesuffix("_")
    return glob.escape(start) + "/".join(parts[fixed:])
