"""From a description and one of its declared outputs to the bytes of that file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from compass._base.errors import Problems, error
from compass._build.rendering import Rendering
from compass._description.outputs import check_distinct_files
from compass._layout.scene import Scene
from compass._model.method import Description
from compass._model.outputs import Output


def output_bytes(description: Description, output: Output, suffix: str | None = None) -> bytes:
    """`suffix` asks for another of the kind's formats than that of the output's file."""
    suffix = suffix or output.suffix
    if output.kind == "compass":
        return Rendering(description, declared=output).data([suffix])[0]
    raise error(f"The kind {output.kind} cannot be built yet.")


def output_scene(description: Description, output: Output) -> Scene:
    """A compass, curves or matrices, with citations as text."""
    return Rendering(description, declared=output).scene


def all_outputs(description: Description, outputs: Sequence[Output] | None = None) -> dict[Path, bytes]:
    """The bytes of every declared file. The faults of all of them come at once."""
    outputs = description.outputs if outputs is None else outputs
    problems, made = Problems(), {}
    check_distinct_files(outputs, problems)
    for output in outputs:
        with problems.gather(lambda: output.place):  # noqa: B023 (called within this round)
            made[output.path] = output_bytes(description, output)
    problems.raise_any()
    return made
