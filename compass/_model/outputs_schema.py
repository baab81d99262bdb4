"""The JSON Schema of a description's `benchmarks` and `outputs`."""

from __future__ import annotations

from typing import Any

from compass._model.definition import Definition
from compass._model.outputs import KINDS
from compass._model.results_schema import MEASURES, METRIC_NAMES
from compass._model.spread import SPREADS

_TEXT = {"type": "string"}
_DIGITS = {"type": "integer", "minimum": 0, "maximum": 8}


def column_names(definition: Definition) -> list[str]:
    """The metrics, and the measures that `results` can hold."""
    return list(dict.fromkeys([*METRIC_NAMES, *(item.key for item in definition.measures if item.key in MEASURES)]))


def benchmarks_schema() -> dict[str, Any]:
    heading = {
        "description": 'Its heading. A list is a heading on several levels, such as ["CIFAR-100", "10 tasks"].',
        "type": ["string", "array"],
        "items": _TEXT,
        "minItems": 1,
        "maxItems": 4,
    }
    return {
        "description": "The benchmarks' names, in the order of the outputs, each with its heading.",
        "type": "object",
        "additionalProperties": heading,
    }


def outputs_schema(definition: Definition, figure: dict[str, Any]) -> dict[str, Any]:
    """The schema of `outputs`. `figure` holds the schemas of the keys of `figure`, which a compass takes too."""
    properties = {
        "kind": {"description": "What the file shows.", "enum": list(KINDS)},
        "file": {"description": "A path inside this file's folder. Its suffix sets the format.", **_TEXT},
        "entries": _list(
            "The ids of the entries to show, in order. In a table, lists within the list are groups with a rule "
            "between them. Default: all that have something to show.",
            {"type": ["string", "array"], "items": _TEXT, "minItems": 1},
        ),
        "benchmarks": _list("The benchmarks to show, in order. Default: all that have something to show.", _TEXT),
        **figure,
        "width": {"description": 'A length such as "3.25in", or "column" or "text" for the venue\'s.', **_TEXT},
        "repeat": _list("If there are several compasses: the ids of the entries to draw on all of them.", _TEXT),
        "columns": _list("The metrics and measures of a table, in order.", _column(definition)),
        "percent": {"description": "Print fractions as percent. Losses are never scaled.", "type": "boolean"},
        "digits": {
            "description": "The number of decimals of every metric. It does not apply to amounts, such as parameters.",
            **_DIGITS,
        },
        "best": {
            "description": "The style of a column's best value; bold+underline underlines the second. Default: none.",
            "enum": ["bold", "bold+underline", "none"],
        },
        "spread": {
            "description": "The sample standard deviation (the default), the standard error, or half the 95% "
            "confidence interval by Student's t.",
            "enum": list(SPREADS),
        },
        "note": {
            "description": "The note under a table. A full one also defines the columns. Default: short.",
            "enum": ["short", "full", "none"],
        },
        "per_task": {"description": "Add a column for each task's value.", "type": "boolean"},
        "label": {"description": 'What the curves\' score is called, such as "Accuracy".', **_TEXT},
    }
    own_keys = [
        {
            "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
            "then": {"propertyNames": {"enum": ["kind", "file", "entries", *kind.keys]}},
        }
        for name, kind in KINDS.items()
    ]
    output = {"description": "One file.", **_closed(properties, "kind", "file"), "type": "object", "allOf": own_keys}
    return {"description": "The files that `cleva-compass build` writes.", "type": "array", "items": output}


def _column(definition: Definition) -> dict[str, Any]:
    names = {"enum": column_names(definition)}
    properties = {
        "metric": {"description": "A metric or a measure.", **names},
        "heading": {"description": "The column's heading. The rules for labels hold.", **_TEXT},
        "digits": {"description": "The number of decimals.", **_DIGITS},
        "better": {
            "description": "Which direction is better, for the arrow and the bold.",
            "enum": ["higher", "lower"],
        },
    }
    return {"type": ["string", "object"], "if": _TEXT, "then": names, **_closed(properties, "metric")}


def _closed(properties: dict[str, Any], *required: str) -> dict[str, Any]:
    return {"properties": properties, "required": list(required), "additionalProperties": False}


def _list(description: str, items: dict[str, Any]) -> dict[str, Any]:
    return {"description": description, "type": "array", "minItems": 1, "items": items}
