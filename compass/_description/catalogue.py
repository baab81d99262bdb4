"""Published methods: the bundled ones, and those that the user has synced."""

from __future__ import annotations

import json
import os
from functools import cache
from pathlib import Path

from compass._base.errors import Place, error
from compass._base.resources import resource
from compass._description.document import read_document
from compass._model.definition import DEFAULT, Definition, normal
from compass._model.listing import Listing
from compass._model.schema import catalogue_names

STORE_VERSION = 1


@cache
def bundled() -> dict[str, Listing]:
    listings = {}
    for key in catalogue_names():
        data = json.loads(resource("catalogue", f"{key}.json").read_bytes())
        label = f"{data['name']} ({data['authors']}, {data['year']})"
        marks = data["inner_level"], data["outer_level"]
        listings[key] = Listing(key, data["name"], label, data["reference"], data["source"], *marks, bundled=True)
    return listings


def applies_to(definition: Definition) -> bool:
    """Whether the catalogue's marks mean the same under this definition."""
    return DEFAULT in definition.ancestors and len(definition.levels) >= 2


def store() -> Path:
    """The one file that holds all synced methods, so that a sync replaces them all or none."""
    from platformdirs import user_data_path

    home = os.environ.get("CLEVA_COMPASS_HOME")
    return (Path(home) if home else user_data_path("cleva-compass", appauthor=False)) / "methods.json"


def synced() -> dict[str, Listing]:
    path = store()
    if not path.exists():
        return {}
    data = read_document(path).data
    try:
        if data["version"] == STORE_VERSION:
            return {
                key: Listing(
                    key,
                    m["label"],
                    m["label"],
                    m["label"],
                    m["source"],
                    dict(m["inner_level"]),
                    dict(m["outer_level"]),
                    False,
                )
                for key, m in data["methods"].items()
            }
    except (KeyError, TypeError, AttributeError, ValueError):
        pass
    message = "The synced methods are damaged, or from a newer release."
    raise error(message, "Delete this file, and run `cleva-compass methods sync` again.", Place(str(path)))


def everything() -> dict[str, Listing]:
    return bundled() | {key: listing for key, listing in synced().items() if key not in bundled()}


def find(name: str) -> Listing | None:
    for listings in (bundled, synced):
        for key, listing in listings().items():
            if normal(key) == normal(name):
                return listing
    return None
