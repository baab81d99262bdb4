"""The comments from which `convert` recovers the entries of a figure."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from compass._description.filled.record import CHECKSUM, END, RECORD, checksum
from compass._model.method import Description, Method
from compass._model.options import Options


def with_record(figure: str, description: Description, options: Options) -> str:
    stored = replace(options, bib=None).stated
    head = {"version": 1, "definition": description.definition.name, **({"figure": stored} if stored else {})}
    lines = [RECORD + json.dumps(data, separators=(", ", ": ")) for data in (head, *map(_entry, description.methods))]
    return "\n".join([*lines, CHECKSUM + checksum(figure), figure.rstrip("\n"), END, ""])


def _entry(method: Method) -> dict[str, Any]:
    entry = {key: value for key, value in method.source.items() if key != "results"}
    if method.automatic:
        entry["outer_level"] = {**entry.get("outer_level", {}), **dict.fromkeys(method.automatic, True)}
    return entry
