"""A valid entry to a method: the catalogue's marks, then the author's, then those that the results fill."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from compass._base.errors import KeyPath, Locator, Place, Problems, error, show
from compass._base.notices import notice, warn
from compass._model.definition import DEFAULT, NO_LEVEL, Definition
from compass._model.label import Label
from compass._model.method import Mark, Method, Origin
from compass._model.results import Evaluation
from compass._readers import catalogue
from compass._readers.definition import read_definition
from compass._readers.document import Document
from compass._readers.labels import read_label, warn_of_foreign_characters

Evaluator = Callable[[Mapping[str, Any], Path, Locator], Evaluation]


def read_entry(
    entry: Mapping[str, Any],
    index: int,
    document: Document,
    definition: Definition,
    *,
    raw_tex: bool,
    evaluator: Evaluator,
) -> Method:
    def locate(path: KeyPath) -> Place:
        return document.place(("entries", index, *path))

    problems = Problems()
    listing = catalogue.bundled().get(entry.get("use", ""))
    if listing:
        with problems.gather(partial(locate, ("use",))):
            _check_listing_applies(listing, definition, locate)
    label, evaluation = Label(()), None
    with problems.gather(partial(locate, ("label",))):
        label = _label(entry, listing, raw_tex, locate)
    if "results" in entry:
        with problems.gather(partial(locate, ("results",))):
            evaluation = evaluator(entry["results"], document.folder, lambda path: locate(("results", *path)))
    problems.raise_any()

    stated = {**(listing.inner_level if listing else {}), **entry.get("inner_level", {})}
    numbers = {NO_LEVEL: 0} | {level.key: number for number, level in enumerate(definition.levels, 1)}
    levels = {axis.key: numbers.get(value := stated.get(axis.key, 0), value) for axis in definition.axes}
    if definition.levels:
        levels = {key: int(value) for key, value in levels.items()}
    marks, origins = _ring(entry, listing, evaluation, definition, locate)
    color = entry.get("color")
    if color and color.upper() in ("WHITE", "#FFFFFF"):
        warn("White cannot be seen on the figure's white ground. Choose another colour.", locate(("color",)))
    return Method(label, color, levels, marks, origins, evaluation, entry, document.folder, locate(()))


def _label(entry: Mapping[str, Any], listing: catalogue.Listing | None, raw_tex: bool, locate: Locator) -> Label:
    cite = entry.get("cite", [])
    keys = [cite] if isinstance(cite, str) else cite
    if listing and "label" not in entry:
        return Label.plain(listing.name if keys else listing.label).citing(keys)
    label = read_label(entry.get("label", ""), raw_tex=raw_tex)
    if not raw_tex:
        warn_of_foreign_characters(label, partial(locate, ("label",)))
    return label.citing(keys)


def _check_listing_applies(listing: catalogue.Listing, definition: Definition, locate: Locator) -> None:
    if not definition.files:
        return
    cleva = read_definition(DEFAULT)
    if not catalogue.applies_to(definition):
        message = f"The marks of {listing.key} are for {DEFAULT}, and {definition.name} does not extend its levels."
        raise error(message, "Give the label and the marks yourself.")
    known = {item.key for item in (*cleva.axes, *cleva.measures)}
    if new := [item.key for item in (*definition.axes, *definition.measures) if item.key not in known]:
        notice(
            f"The catalogue says nothing about {', '.join(new)}: there, only your own marks count.", locate(("use",))
        )


def _ring(
    entry: Mapping[str, Any],
    listing: catalogue.Listing | None,
    evaluation: Evaluation | None,
    definition: Definition,
    locate: Locator,
) -> tuple[dict[str, Mark], dict[str, Origin]]:
    filled = dict.fromkeys(evaluation.fills if evaluation else (), True)
    by_rank: tuple[tuple[Origin, Mapping[str, Mark]], ...] = (
        ("results", filled),
        ("catalogue", listing.outer_level if listing else {}),
        ("author", entry.get("outer_level", {})),
    )
    marks: dict[str, Mark] = {measure.key: False for measure in definition.measures}
    origins: dict[str, Origin] = {}
    for origin, decided in by_rank:
        for key in filter(decided.__contains__, marks):
            marks[key], origins[key] = decided[key], origin
    for key in filled:
        if marks.get(key, True) is not True:
            message = f"The results hold this measure, but you wrote {show(marks[key])}, so it is not marked."
            notice(message, locate(("outer_level", key)))
    return marks, origins
