"""The JSON Schema of an entry's `results`.

It stops above the numbers: jsonschema is slow on each cell, and the reader's messages are better.
"""

from __future__ import annotations

from typing import Any

from compass._model.definition import Definition
from compass._model.results import FORMATS, ROWS

MEASURES = {
    "parameters": "The model's size. A list per task also gives model_size_efficiency.",
    "compute_time": "Wall-clock time.",
    "mac_operations": "Multiply-accumulate operations. Per task, with mac_per_pass, gives computational_efficiency.",
    "communication": "Traffic or rounds between devices.",
    "forgetting": "Forgetting that you have computed yourself.",
    "forward_transfer": "Forward transfer that you have computed yourself.",
    "backward_transfer": "Backward transfer that you have computed yourself.",
    "openness": "A probability, or the class counts train, test and target.",
    "data_per_task": "The amount of training data.",
    "task_order": "The tasks' names, in the order of training.",
    "per_task_metric": "Final scores that you have computed yourself.",
    "optimization_steps": "Updates, or passes over the data.",
    "generated_data": "The amount of data sampled for replay.",
    "stored_data": "The amount of real data kept. Per task, with data_per_task, gives sample_storage_efficiency.",
    "memory": "The total footprint.",
}

SCORE_OPTIONS: dict[str, dict[str, Any]] = {
    "file": {"type": ["string", "array"], "description": "A path or glob, or a list of them, relative to this file."},
    "values": {"type": "array", "description": "Instead of file: a score matrix, or a list of them."},
    "format": {"enum": list(FORMATS), "description": "The file's format. Default: recognised from the content."},
    "rows": {"enum": list(ROWS), "description": "Whether a row is one moment in training (time) or one task."},
    "run": {"type": "integer", "minimum": 1, "description": "Which run of the file to read, counting from 1."},
    "head": {
        "type": "string",
        "description": "Which scores, where a file holds several: PyCIL's CNN or NME, an Avalanche stream, "
        "a long table's column, or the name of an array.",
    },
    "zeros": {
        "enum": ["padding", "measured"],
        "description": "What a table's upper triangle of exact zeros is. Default: padding.",
    },
}


def results_schema(definition: Definition) -> dict[str, Any]:
    properties = _inputs()
    properties.update({item.key: _measure(item.key) for item in definition.measures if item.key in MEASURES})
    return {
        "type": "object",
        "description": "Numbers and result files. They give the metrics, and mark measures absent from outer_level.",
        "properties": properties,
        "additionalProperties": False,
    }


def _inputs() -> dict[str, Any]:
    return {
        "scores": {
            "type": ["array", "string", "object"],
            "description": "The score matrix, whose row i holds each task's score after training on task i; "
            "a list of matrices, one a run; a path or glob; a list of paths; or an object with file and options.",
            "properties": {key: dict(option) for key, option in SCORE_OPTIONS.items()},
            # The keys of Avalanche's get_all_metrics() are names joined by slashes.
            "patternProperties": {"/": {}},
            "additionalProperties": False,
        },
        "higher_is_better": {"type": "boolean", "description": "False where the scores are losses or errors."},
        "untrained": _list("Each task's score before any training, or one such list a run. Gives forward_transfer."),
        "single_task": _list("Each task's score when trained alone, or one list a run. Gives forward_transfer_rate."),
        "ideal": {
            "type": "number",
            "description": "The offline model's score on the first task. Gives omega_base and omega_all.",
        },
        "test_sizes": _list("Each task's number of test samples, which weights the score on all data seen."),
        "learning_curves": _list("For each task, its scores after 0, 1, 2, ... mini-batches. Gives lca."),
        "codelength": {
            "type": "object",
            "description": "The inputs of the online codelength.",
            "properties": {
                "classes": _count("The number of classes."),
                "probabilities": _list("For samples 2 to N, the probability of the true label before training on it."),
            },
            "required": ["classes", "probabilities"],
            "additionalProperties": False,
        },
        "mac_per_pass": _list("For each task, the operations of one forward and one backward pass over its data."),
    }


def _measure(key: str) -> dict[str, Any]:
    if key == "task_order":
        return _list(MEASURES[key])
    properties = {
        "value": {"type": ["number", "array"], "description": "A number, or one for each task."},
        "std": {"type": ["number", "array", "null"], "description": "The standard deviation of value."},
        "unit": {"type": "string", "description": "Printed after the value, such as MB or h."},
    }
    if key == "openness":
        properties["train"] = _count("Classes seen in training.")
        properties["test"] = _count("Classes met in testing.")
        properties["target"] = _count("Classes to be recognised.")
    return {
        "type": ["number", "array", "object"],
        "description": f"{MEASURES[key]} Write a number, a list per task, or an object with value, std and unit.",
        "properties": properties,
        "additionalProperties": False,
    }


def _list(description: str) -> dict[str, Any]:
    return {"type": "array", "description": description}


def _count(description: str) -> dict[str, Any]:
    return {"type": "integer", "minimum": 1, "description": description}
