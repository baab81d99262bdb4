"""The JSON Schema of an entry's `results`."""

from __future__ import annotations

from typing import Any

from compass._model.definition import Definition


def results_schema(definition: Definition) -> dict[str, Any]:
    return {"type": "object"}
