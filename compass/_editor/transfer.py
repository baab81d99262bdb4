"""Uploads and downloads, made by the same code as on the command line."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from werkzeug.datastructures import FileStorage

from compass._api.converting import converted, recover
from compass._api.rendering import Rendering
from compass._base import limits
from compass._base.errors import CompassError, Problems, error, show, suggest
from compass._base.notices import CompassNotice, collect, notice, warn
from compass._base.reading import decode, read_limited
from compass._editor.workspace import Workspace
from compass._model.method import Description
from compass._model.options import Options
from compass._model.results import FORMATS, ROWS
from compass._readers.document import parse_document
from compass._readers.results import inline_results
from compass._render.current import short_entry
from compass._render.export import SUFFIXES


def imported(workspace: Workspace, uploads: Sequence[FileStorage]) -> dict[str, Any]:
    """The entries and figure options of all files, or an error with the problems of all."""
    problems, entries, options = Problems(), list[dict[str, Any]](), Options()
    for upload in uploads:
        name = upload.filename or "upload"
        with problems.gather():
            text = decode(read_limited(upload.stream, limits.DESCRIPTION_BYTES, name), name)
            is_tex = name.lower().endswith(".tex")
            for document in (
                recover(text, name, workspace.definition) if is_tex else [parse_document(text, name, Path())]
            ):
                description = workspace.read_upload(document)
                entries += [short_entry(method, description.definition, Path()) for method in description.methods]
                options = options.over(description.options)
    problems.raise_any()
    return {"entries": entries, "figure": replace(options, bib=None).stated}


def dropped_results(uploads: Sequence[FileStorage], choices: Mapping[str, str]) -> dict[str, Any]:
    """The numbers of the files, each a run, for storing in the description."""
    reader, rows, run, head = (choices.get(name) or None for name in ("reader", "rows", "run", "head"))
    if (
        not uploads
        or reader not in (None, *FORMATS)
        or rows not in (None, *ROWS)
        or not re.fullmatch("[1-9][0-9]{0,8}", run or "1")
    ):
        raise error("The files cannot be read with these choices.", "Give at least one file; runs count from 1.")
    with tempfile.TemporaryDirectory() as scratch:
        paths = []
        for number, upload in enumerate(uploads):  # Readers look at names, and runs often share one.
            name = re.sub(r"[^\w .()+-]", "_", upload.filename or "", flags=re.ASCII)[-100:].strip(". ") or "upload"
            paths.append(Path(scratch, str(number), name))
            paths[-1].parent.mkdir()
            upload.save(paths[-1])

        def tidy(text: str) -> str:
            return re.sub(rf"(?:[^\s\"(]*[/\\])?{re.escape(Path(scratch).name)}[/\\]\d+[/\\]", "", text)

        try:
            with collect() as messages:
                results = inline_results(*paths, reader=reader, rows=rows, run=int(run) if run else None, head=head)
        except CompassError as raised:
            problems = (
                replace(
                    p,
                    message=tidy(p.message),
                    fix=tidy(p.fix),
                    place=replace(p.place, file=p.place.file and tidy(p.place.file)),
                )
                for p in raised.problems
            )
            raise CompassError(*problems) from None
    for message in messages:
        (notice if isinstance(message, CompassNotice) else warn)(tidy(str(message)))
    return results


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
