"""JSON: a matrix, a list of matrices, an object that holds one, or Avalanche's get_all_metrics()."""

from __future__ import annotations

import json
import re
from typing import Any

from compass._base.errors import Place, error, show
from compass._base.reading import read_text
from compass._readers.results import arrays, avalanche_dict
from compass._readers.results.runs import Choice, Run
from compass._readers.results.source import Source

JSON_BYTES = 120_000_000
"""Room for 2,000 tasks at full precision. JSON is read whole, and its objects take many times the room of its text."""
_CONTAINERS, _VALUES = 1_000_000, 12_000_000


def recognises(source: Source) -> bool:
    return bool(re.match(r'\s*(?:\[\s*(?:[\[\]{"]|[-\d.eE]+\s*[,\]])|\{\s*["}])', source.head))


def _load(source: Source) -> Any:
    if source.size > JSON_BYTES:
        message = f"The file is over the limit of {JSON_BYTES / 1e6:g} MB for JSON."
        raise source.error(message, "Save the scores alone, as .npy or CSV.")
    text = read_text(source.path, source.size)
    if text.count("[") + text.count("{") + text.count(":") > _CONTAINERS or text.count(",") > _VALUES:
        raise source.error("The file holds too many values to read as JSON.", "Save the scores alone, as .npy or CSV.")

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found:
                raise KeyError(name)
            found[name] = value
        return found

    try:
        return json.loads(text, parse_int=float, object_pairs_hook=unique)
    except json.JSONDecodeError as cause:
        fix = "Write the file with json.dump, and check whether it was cut short."
        raise error(f"This is not JSON: {cause.msg}.", fix, Place(source.name, cause.lineno, cause.colno)) from None
    except KeyError as cause:
        raise source.error(f"The key {show(cause.args[0])} is given twice.", "Keep one of them.") from None
    except RecursionError:
        raise source.error("The lists are nested too deeply.", "Save a matrix, or a list of matrices.") from None


def read(source: Source, choice: Choice) -> list[Run]:
    data = _load(source)
    if avalanche_dict.is_metrics_dict(data):
        return avalanche_dict.read(data, source.place, choice)
    if choice.format == "avalanche":
        raise source.error("This is not the dict of get_all_metrics().", "Dump that, or choose another format.")
    if not isinstance(data, dict):
        choice.refuse_head(source.place)
        return arrays.read(data, source.place, choice)
    name = arrays.choose(_matrix_names(data), choice.head, source.place)
    return arrays.named(arrays.read(data[name], source.place, choice), name, list(data))


def _matrix_names(data: dict[str, Any]) -> list[str]:
    return [name for name, value in data.items() if isinstance(value, list) and value and isinstance(value[0], list)]
