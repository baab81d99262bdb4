"""The catalogue, as `methods list` and `methods show` print it."""

from __future__ import annotations

from collections.abc import Sequence

from compass._base.errors import error, printable, show, suggest
from compass._base.json_text import json_text
from compass._description import catalogue
from compass._description.definition import read_definition
from compass._model.definition import NO_LEVEL, Item, normal
from compass._tables.text import aligned


def list_methods(set_ups: Sequence[str], reports: Sequence[str], form: str) -> str:
    """`set_ups` are AXIS or AXIS=LEVEL, and `reports` are measures. As text, no match is the empty string."""
    definition, listings = read_definition(), list(catalogue.everything().values())
    words = [NO_LEVEL, *(level.key for level in definition.levels)]
    for axis, _, level in (wish.partition("=") for wish in set_ups):
        wanted = (
            [word for number, word in enumerate(words) if normal(level) in (word, str(number))] if level else words[1:]
        )
        if not wanted:
            raise error(f"{show(level)} is no level.", suggest(level, words))
        key = _key(axis, definition.axes, "axis")
        listings = [listing for listing in listings if listing.inner_level.get(key, NO_LEVEL) in wanted]
    for key in [_key(measure, definition.measures, "measure") for measure in reports]:
        listings = [listing for listing in listings if listing.outer_level.get(key) is True]
    if form == "json":
        return json_text({"methods": [{"name": m.key, "bundled": m.bundled, **m.spelled_out} for m in listings]})
    rows = [[m.key, printable(m.label), "bundled" if m.bundled else "synced"] for m in listings]
    return "".join(f"{line}\n" for line in aligned(rows))


def show_method(name: str, form: str) -> str:
    listing = catalogue.find(name)
    if listing is None:
        raise error(f"The catalogue has no method {show(name)}.", suggest(name, catalogue.everything()))
    if form == "json":
        return json_text({"entries": [listing.spelled_out]})
    lines = [listing.label, f"Reference: {listing.reference}", f"Source of the marks: {listing.source}", "", "Set-up"]
    lines += aligned([["", key, level] for key, level in listing.inner_level.items()])
    lines += ["", "Reports"]
    lines += [f"  {key}" if mark is True else f"  {key} (n/a)" for key, mark in listing.outer_level.items()]
    return "".join(f"{printable(line)}\n" for line in lines)


def _key(spelling: str, items: tuple[Item, ...], kind: str) -> str:
    for item in items:
        if normal(spelling) in map(normal, (item.key, *item.aliases)):
            return item.key
    raise error(f"{show(spelling)} is no {kind}.", suggest(spelling, (item.key for item in items)))
