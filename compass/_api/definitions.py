"""What derives from a definition alone: the schema and the LaTeX package."""

from __future__ import annotations

from pathlib import Path

from compass._base.json_text import json_text
from compass._description import catalogue
from compass._description.definition import read_definition
from compass._model.definition import DEFAULT
from compass._model.schema import description_schema


def schema_text(definition: str | None, raw_tex: bool) -> str:
    return json_text(description_schema(read_definition(definition or DEFAULT, raw_tex=raw_tex)))


def package_text(definition: str | None, raw_tex: bool, venue: str | None = None) -> tuple[str, tuple[Path, ...]]:
    """The package, and the files that were read for it."""
    from compass._render import package

    chosen = read_definition(definition or DEFAULT, raw_tex=raw_tex)
    listings = catalogue.bundled().values() if catalogue.applies_to(chosen) else ()
    return package.package_text(chosen, listings, venue), chosen.files
