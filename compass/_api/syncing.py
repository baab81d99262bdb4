"""Brings other people's entries into the user's catalogue."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any, Literal, NamedTuple

from compass._base import limits
from compass._base.errors import Place, Problems, error
from compass._base.json_text import json_text
from compass._base.reading import decode
from compass._base.writing import write_all
from compass._build.loading import read_inputs
from compass._description import catalogue
from compass._description.definition import read_definition
from compass._description.document import Document, parse_document
from compass._description.parse import top_level
from compass._description.remote import DEFAULT_SOURCE, source_files
from compass._model.definition import DEFAULT, normal
from compass._model.method import Method


class Outcome(NamedTuple):
    name: str
    status: Literal["new", "changed", "unchanged", "conflict"]
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.status}: {self.name}" + (f" ({self.detail})" if self.detail else "")


def sync(source: str | None, timeout: float = limits.SYNC_SECONDS) -> list[Outcome]:
    """Nothing is stored unless every file is valid. Methods from other sources stay."""
    source = source or DEFAULT_SOURCE
    arrivals = _read(source, timeout)
    known = {normal(key): listing for key, listing in catalogue.everything().items()}
    stored = {key: {"source": listing.source, **listing.entry} for key, listing in catalogue.synced().items()}
    origin = source if "://" in source else str(Path(source).resolve())
    outcomes = []
    for name, method, rivals in arrivals:
        listing = known.get(normal(name))
        differences = _differences(read_inputs([listing.entry]).methods[0], method) if listing else ""
        if rivals:
            outcomes.append(
                Outcome(name, "conflict", f"{method.place.file} and {rivals[0].place.file} disagree; neither is taken")
            )
        elif listing and listing.bundled:
            detail = f"{differences}; the bundled entry stays" if differences else "as bundled"
            outcomes.append(Outcome(listing.key, "conflict" if differences else "unchanged", detail))
        else:
            entry = _entry(method)
            if listing and listing.label != entry["label"]:
                differences = ", ".join(filter(None, ("the label", differences)))
            name = listing.key if listing else name
            outcomes.append(Outcome(name, "changed" if differences else "unchanged" if listing else "new", differences))
            stored[name] = {"source": origin, **entry}
    if stored:
        store = catalogue.store()
        data = json_text({"version": catalogue.STORE_VERSION, "methods": dict(sorted(stored.items()))}).encode()
        if len(data) > limits.DESCRIPTION_BYTES:
            raise error(
                "The synced methods would grow too large to read.", "Delete this file first.", Place(str(store))
            )
        store.parent.mkdir(parents=True, exist_ok=True)
        write_all({store: data})
    return outcomes


def _read(source: str, timeout: float) -> list[tuple[str, Method, list[Method]]]:
    """Each name with its method, and any others that claim the name with different content."""
    problems, named = Problems(), dict[str, list[tuple[str, Method]]]()
    for file, data in source_files(source, timeout).items():
        with problems.gather():
            document = parse_document(decode(data, file), file, Path())
            _refuse_references(document)
            for method in read_inputs([document]).methods:
                name = re.sub(r"[^\w+.-]", "", [*method.label.text.split(), ""][0].lower()).strip("._-")
                if not name:
                    raise error(
                        "The label has no first word to name the method after.", "Begin it with the name.", method.place
                    )
                named.setdefault(normal(name), []).append((name, method))
    if not named and not problems.found:
        problems.add(
            "The source holds no entries.", "Name a folder, archive or repository with .json files.", Place(source)
        )
    problems.raise_any()
    return [
        (name, first, [m for _, m in rest if _entry(m) != _entry(first)]) for (name, first), *rest in named.values()
    ]


def _refuse_references(document: Document) -> None:
    """Before anything is resolved, so that a stranger's entry cannot make us read a file."""

    def has(value: object, key: str) -> bool:
        return isinstance(value, dict) and key in map(normal, value)

    entries = top_level(document, "entries")
    paths: list[tuple[str | int, ...]] = (
        [("definition",)] if top_level(document, "definition") not in (None, DEFAULT) else []
    )
    paths += [("figure", "bib")] if has(top_level(document, "figure"), "bib") else []
    paths += [
        ("entries", i, "results")
        for i, e in enumerate(entries if isinstance(entries, list) else ())
        if has(e, "results")
    ]
    if paths:
        raise error(
            "A synced entry cannot have results or refer to files.",
            "Remove this key in the source.",
            document.place(paths[0]),
        )


def _entry(method: Method) -> dict[str, Any]:
    word = read_definition().level_word
    return {
        "label": method.source.get("label", method.label.text),
        "inner_level": {key: word(level) for key, level in method.levels.items() if level},
        "outer_level": {key: mark for key, mark in method.marks.items() if mark},
    }


def _differences(old: Method, new: Method) -> str:
    word = read_definition().level_word
    pairs = [(key, word(old.levels[key]), word(level)) for key, level in new.levels.items()]
    pairs += [(key, str(old.marks[key]).lower(), str(mark).lower()) for key, mark in new.marks.items()]
    return ", ".join(f"{key} is {there} in the source and {here} here" for key, here, there in pairs if here != there)
