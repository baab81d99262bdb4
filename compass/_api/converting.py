"""Between the current format, the original's, and filled .tex files."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from compass._api.compass import AnyPath, as_inputs, as_path
from compass._api.compass import Input as AnyInput
from compass._base import limits
from compass._base.errors import Place, Problems, error, show
from compass._base.json_text import json_text
from compass._base.notices import notice
from compass._base.reading import read_text, shown
from compass._base.writing import write_all
from compass._build.dependencies import identity
from compass._build.loading import read_inputs
from compass._build.replacing import refuse_loss
from compass._description.definition import read_definition
from compass._description.document import Document, read_document
from compass._description.filled.original import read_filled
from compass._description.filled.record import read_records
from compass._description.outputs import check_distinct_files
from compass._description.parse import Input, top_level
from compass._description.write_description import current_json
from compass._description.write_original import original_json
from compass._model.definition import DEFAULT, Definition
from compass._model.method import Description


def convert(
    *inputs: AnyInput | Sequence[AnyInput],
    to: Literal["current", "original"] = "current",
    output: AnyPath | None = None,
    definition: AnyPath | None = None,
    raw_tex: bool = False,
    force: bool = False,
) -> dict[str, Any]:
    """Merge the inputs into one description, in the current format or the original tool's, and return it.

    An input may also be a folder, or a .tex file that either tool filled. With `output`, the description is written
    to that .json file too, and its paths are relative to that file instead of the working folder. Only `force`
    replaces a file that is not a description, or a description that would lose entries, results or outputs.
    """
    if to not in ("current", "original"):
        raise error(f"{show(to)} is no format of descriptions.", 'Use "current" or "original".')
    path = None if output is None else json_path(as_path(output))
    description, files = read_any(as_inputs(inputs), definition, raw_tex)
    text = converted(description, to, path.parent if path else Path(), raw_tex=raw_tex)
    if path:
        write_converted(path, text, files, force=force)
    return dict(json.loads(text))


def write_converted(path: Path, text: str, inputs: Sequence[Path], *, force: bool) -> list[Path]:
    """Write a converted description, and return its path if the file changed."""
    if not force and identity(path) not in map(identity, inputs):  # `write_all` refuses an input even with `force`.
        refuse_loss(path, text)
    return write_all({path: text.encode()}, inputs=inputs)


def json_path(output: Path) -> Path:
    if output.suffix.lower() != ".json":
        raise error("convert writes JSON.", "End the name in .json; `render` makes figures.", Place(str(output)))
    return output


def read_any(inputs: Sequence[Input], definition: AnyPath | None, raw_tex: bool) -> tuple[Description, list[Path]]:
    """As `read_inputs`, with folders and filled .tex files too. Also returns every file that was read."""
    named = read_definition(definition, raw_tex=raw_tex) if definition else None
    problems, files = Problems(), list[Path]()
    sources: list[Input] = []
    for name in inputs:
        path = Path(name) if isinstance(name, str | os.PathLike) else None
        with problems.gather():
            if path is None:
                sources.append(name)
            elif path.is_dir():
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
                f"The figure was made with the definition {used}.",
                "Read it with that definition.",
                Place(name, 1),
                terminal="Name its file with --definition.",
            )
    return documents or [read_filled(tex, name, definition or read_definition())]


def converted(description: Description, to: str, folder: Path, *, raw_tex: bool) -> str:
    problems = Problems()
    if to == "current":
        outputs = [replace(output, folder=folder) for output in description.outputs]
        check_distinct_files((one for index, one in enumerate(outputs) if one not in outputs[:index]), problems)
    problems.raise_any()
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
