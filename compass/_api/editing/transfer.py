"""Uploads and downloads, made by the same code as on the command line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from compass._api.converting import converted, recover
from compass._api.editing.workspace import Workspace
from compass._api.reading_keys import reading_keys
from compass._base import limits
from compass._base.errors import Problems, error, show, suggest
from compass._base.reading import decode, read_limited
from compass._build.rendering import Rendering
from compass._description.document import parse_document
from compass._description.write_description import short_entry
from compass._model.method import Description
from compass._model.options import Options
from compass._model.reading import FLAGS, Reading
from compass._render.export import SUFFIXES

Upload = tuple[str, IO[bytes]]
"""A file's name and content."""


def imported(workspace: Workspace, uploads: Sequence[Upload]) -> dict[str, Any]:
    """The entries and figure options of all files, or an error with the problems of all."""
    problems, entries, options = Problems(), list[dict[str, Any]](), Options()
    for name, stream in uploads:
        with problems.gather():
            text = decode(read_limited(stream, limits.DESCRIPTION_BYTES, name), name)
            is_tex = name.lower().endswith(".tex")
            for document in (
                recover(text, name, workspace.definition) if is_tex else [parse_document(text, name, Path())]
            ):
                description = workspace.read_upload(document)
                entries += [short_entry(method, description.definition, Path()) for method in description.methods]
                options = options.over(description.options)
    problems.raise_any()
    return {"entries": entries, "figure": replace(options, bib=None).stated}


def dropped_results(uploads: Sequence[Upload], choices: Mapping[str, str]) -> dict[str, Any]:
    """The numbers of the files, each a run, for storing in the description. `choices` are named like the flags."""
    from compass._results.inline import inline_results

    if not uploads:
        raise error("There is no file to read.", "Give at least one.")
    stated: dict[str, Any] = {key: choices[flag] for key, flag in FLAGS.items() if choices.get(flag)}
    if re.fullmatch("[0-9]{1,9}", stated.get("run", "")):
        stated["run"] = int(stated["run"])
    files = [
        (re.sub(r"[^\w .()+-]", "_", name)[-100:].strip(". ") or "upload", stream.read()) for name, stream in uploads
    ]
    return inline_results(files, Reading(**reading_keys(stated, "Read as")))


def exported(workspace: Workspace, description: Description, form: str, entry: int) -> bytes:
    if f".{form}" in SUFFIXES:
        return Rendering(description).data([f".{form}"])[0]
    if form == "entry":
        description, form = replace(description, methods=(description.methods[entry],), options=Options()), "current"
    if form not in ("current", "original"):
        raise error(
            f"{show(form)} is no format.", suggest(form, ("entry", "current", "original", "tex", "svg", "png", "pdf"))
        )
    return converted(description, form, workspace.folder, raw_tex=workspace.raw_tex).encode()
