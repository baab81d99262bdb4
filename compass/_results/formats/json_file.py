"""JSON: a matrix, a list of matrices, an object that holds one, or Avalanche's get_all_metrics()."""

from __future__ import annotations

import json
import re
from typing import Any

from compass._base import limits
from compass._base.errors import Place, error, show
from compass._model.reading import Reading
from compass._results.detect_result_file import begins_with_a_dict
from compass._results.formats import arrays, avalanche_dict
from compass._results.observations import Observations
from compass._results.result_file import ResultFile
from compass._results.spec import is_avalanche_dict

_CONTAINERS, _VALUES = 1_000_000, 12_000_000


def recognises(file: ResultFile) -> bool:
    return not begins_with_a_dict(file.head) and bool(
        re.match(r'\s*(?:\[\s*(?:[\[\]{"]|[-\d.eE]+\s*[,\]])|\{\s*["}])', file.head)
    )


def _load(file: ResultFile) -> Any:
    if file.size > limits.JSON_BYTES:
        message = f"The file is over the limit of {limits.JSON_BYTES / 1e6:g} MB for JSON."
        raise file.error(message, "Save the scores alone, as .npy or CSV.")
    text = file.text()
    if text.count("[") + text.count("{") + text.count(":") > _CONTAINERS or text.count(",") > _VALUES:
        raise file.error("The file holds too many values to read as JSON.", "Save the scores alone, as .npy or CSV.")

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
        if not text[cause.pos :].strip() or cause.msg.startswith("Unterminated"):
            raise file.unfinished("The JSON ends too early.", cause.lineno) from None
        fix = "Write the file with json.dump."
        raise error(
            f"This is not JSON: {cause.msg}.", fix, Place(str(file.place.file), cause.lineno, cause.colno)
        ) from None
    except KeyError as cause:
        raise file.error(f"The key {show(cause.args[0])} is given twice.", "Keep one of them.") from None
    except RecursionError:
        raise file.error("The lists are nested too deeply.", "Save a matrix, or a list of matrices.") from None


def read(file: ResultFile, reading: Reading) -> list[Observations]:
    data = _load(file)
    if is_avalanche_dict(data):
        return avalanche_dict.read(data, file.place, reading)
    if reading.format == "avalanche":
        raise file.error("This is not the dict of get_all_metrics().", "Dump that, or choose another format.")
    if not isinstance(data, dict):
        arrays.refuse_head(reading, file.place)
        return arrays.read(data, file.place, reading)
    least = 1 if reading.holds in ("curve", "final") else 2
    name = arrays.choose([key for key, value in data.items() if arrays.depth(value) >= least], reading.head, file.place)
    return arrays.named(arrays.read(data[name], file.place, reading), name, list(data))
