"""`cleva-compass metrics`."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from compass._cli import options
from compass._cli.messages import say_written
from compass._model.results import FORMATS, ROWS

if TYPE_CHECKING:
    from compass._model.method import Description

_BY_SUFFIX = {".txt": "text", ".json": "json", ".csv": "csv", ".md": "markdown", ".tex": "latex"}


@click.command("metrics", short_help="Compute metrics from results, and say which marks they fill.")
@options.inputs
@options.form(_BY_SUFFIX.values())
@options.output
@click.option("--per-task", is_flag=True, help="Add the values for each task.")
@click.option("--plot", type=options.FILE, metavar="OUT", help="Draw the scores as .tex, .svg, .png or .pdf.")
@click.option(
    "--reader",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="A result file's format.  [default: by its content]",
)
@click.option("--rows", type=click.Choice(ROWS, case_sensitive=False), help="What the rows of a result file are.")
@click.option("--run", type=click.IntRange(min=1), metavar="N", help="Which run of a result file, counting from 1.")
@click.option("--head", metavar="NAME", help="Which of a result file's scores, such as PyCIL's NME.")
@options.definition
@options.raw_tex
@options.force
def command(
    inputs: tuple[str, ...],
    form: str | None,
    output: Path | None,
    per_task: bool,
    plot: Path | None,
    definition: str | None,
    raw_tex: bool,
    force: bool,
    **choices: Any,
) -> None:
    """Compute the metrics, and say why each measure is marked or not.

    An INPUT is a description file, - for standard input, a catalogue name or a result file. Each result file is one
    method; a glob in quotes is one method with several runs.

    \b
    Examples:
      cleva-compass metrics compass.json -o table.tex
      cleva-compass metrics "runs/seed*.csv" --per-task --plot scores.png
    """
    from compass._api.metrics import metrics_table, plot_scene
    from compass._base.writing import write_all

    output = None if output == Path("-") else output
    if output and not form and output.suffix.lower() not in _BY_SUFFIX:
        raise click.UsageError(f"The suffix of -o names no format. Use {', '.join(_BY_SUFFIX)}, or give --format.")
    if output and plot and output.absolute() == plot.absolute():
        raise click.UsageError("-o and --plot name the same file.")
    description = _describe(inputs, definition, raw_tex, choices)
    form = form or (_BY_SUFFIX[output.suffix.lower()] if output else "text")
    table = metrics_table(description, form, per_task=per_task)
    files = {output: table.encode()} if output else {}
    if plot:
        from compass._render.export import scene_bytes, suffix_of

        files[plot] = scene_bytes(plot_scene(description), suffix_of(plot))
    changed = write_all(files, inputs=description.files, force=force)
    if not output:
        click.echo(table, nl=False)
    say_written(files, changed)


def _describe(inputs: tuple[str, ...], name: str | None, raw_tex: bool, choices: dict[str, Any]) -> Description:
    """The methods of all inputs, in their order."""
    from compass._api.metrics import describe_results
    from compass._base.errors import Problems
    from compass._readers.definition import read_definition
    from compass._readers.results.bare import is_result_input

    is_bare = [is_result_input(source) for source in inputs]
    if not any(is_bare) and any(value is not None for value in choices.values()):
        fix = 'In a description, write them in "scores", as in {"file": "log.txt", "run": 2}.'
        raise click.UsageError(f"--reader, --rows, --run and --head are for result files. {fix}")
    problems = Problems()
    named = read_definition(name, raw_tex=raw_tex) if name else None
    groups = [
        (bare, [source for source, _ in group])
        for bare, group in groupby(zip(inputs, is_bare, strict=True), itemgetter(1))
    ]
    parts: dict[int, list[Description]] = {}
    # Descriptions are read first, since result files take on their definition.
    for position, (bare, sources) in sorted(enumerate(groups), key=lambda item: item[1][0]):
        definition = named or next((found[0].definition for found in parts.values()), None)
        for source in sources if bare else ():
            with problems.gather():
                found = describe_results(source, definition=definition, **choices)
                parts.setdefault(position, []).append(found)
        if not bare:
            from compass._readers.description import read_inputs  # Loads jsonschema, which result files do not need.

            with problems.gather():
                parts[position] = [read_inputs(sources, definition=named, raw_tex=raw_tex)]
    ordered = [part for position in sorted(parts) for part in parts[position]]
    if any(part.definition != ordered[0].definition for part in ordered):
        problems.add("The inputs differ in their definitions.", "Name one for all with --definition.")
    problems.raise_any()
    methods = tuple(method for part in ordered for method in part.methods)
    return replace(ordered[0], methods=methods, files=tuple(file for part in ordered for file in part.files))
