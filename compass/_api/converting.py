"""Between the current format, the original's, and filled .tex files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from compass._base import limits
from compass._base.errors import Place, Problems, error
from compass._base.notices import notice
from compass._base.reading import read_text, shown
from compass._model.definition import DEFAULT, Definition
from compass._model.method import Description
from compass._readers.definition import read_definition
from compass._readers.description import Input, read_inputs, top_level
from compass._readers.document import Document, read_document
from compass._readers.filled.original import read_filled
from compass._readers.filled.record import read_records
from compass._render.current import current_json
from compass._render.jsontext import json_text
from compass._render.original import original_json


def read_any(inputs: Sequence[str], definition: str | None, raw_tex: bool) -> tuple[Description, list[Path]]:
    """As `read_inputs`, with folders and filled .tex files too. Also returns every file that was read."""
    named = read_definition(definition, raw_tex=raw_tex) if definition else None
    problems, files = Problems(), list[Path]()
    sources: list[Input] = []
    for name in inputs:
        path = Path(name)
        with problems.gather():
            if path.is_dir():
                sources += _folder(path)
            elif path.suffix.lower() == ".tex":
                files.append(path)
                sources += recover(read_text(path, limits.DESCRIPTION_BYTES), shown(path), named)
            else:
                sources.append(name)
    with problems.gather():
        description = read_inputs(sources, definition=named, raw_tex=raw_tex)
    problems.raise_any()
    return description, [*files, *description.files]


def recover(tex: str, name: str, definition: Definition | None) -> list[Document]:
    documents = read_records(tex, name)
    for document in documents:
        used = document.data.pop("definition", DEFAULT)
        if used != (definition.name if definition else DEFAULT):
            raise error(
                f"The figure was made with the definition {used}.", "Name its file with --definition.", Place(name, 1)
            )
    return documents or [read_filled(tex, name, definition or read_definition())]


def converted(description: Description, to: str, folder: Path, *, raw_tex: bool) -> str:
    return json_text(
        original_json(description, raw_tex=raw_tex) if to == "original" else current_json(description, folder)
    )


def _folder(folder: Path) -> Iterator[Path]:
    found = False
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.suffix.lower() == ".json" and path.is_file() and not path.name.startswith("."):
            if top_level(read_document(path), "entries") is None:
                notice('This file has no "entries", and is left out.', Place(shown(path)))
            else:
                found = True
                yield path
    if not found:
        raise error("The folder holds no description.", "Name a folder with .json files in it.", Place(shown(folder)))
