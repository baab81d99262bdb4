"""`cleva-compass render`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from compass._base.errors import CompassError, Place, Problem
from compass._base.notices import warn
from compass._cli import options
from compass._cli.messages import say_written
from compass._model.options import LEGENDS, Options
from compass._model.venues import VENUES


@click.command("render", short_help="Draw the compass as .tex, .svg, .png or .pdf.")
@options.inputs
@click.option(
    "-o",
    "--output",
    "outputs",
    type=options.FILE,
    multiple=True,
    help="The suffix sets the format; - prints TeX. May be repeated.  [default: the first input's name with .tex]",
)
@click.option("--standalone", is_flag=True, help=r"A whole LaTeX document, not a figure for \input.")
@click.option("--width", metavar="LENGTH", help="Of one compass, in any TeX unit.  [default: 3.25in]")
@click.option(
    "--venue",
    type=click.Choice(list(VENUES), case_sensitive=False),
    metavar="NAME",
    help=f"Sets the width and follows the rules of: {', '.join(VENUES)}.",
)
@click.option(
    "--legend", type=click.Choice(LEGENDS, case_sensitive=False), help="Where legend and key go.  [default: below]"
)
@click.option("--per-compass", type=click.IntRange(1, 6), metavar="N", help="The most methods on one compass.")
@click.option("--opaque/--no-opaque", default=None, help="Use no transparency at all.")
@click.option("--template", type=options.FILE, metavar="FILE", help="Your own Jinja template for .tex.")
@options.definition
@click.option("--bib", type=options.FILE, metavar="FILE", help="Prints citations in SVG, PNG, PDF and standalone TeX.")
@click.option("--dpi", type=float, metavar="N", default=300, help="The resolution of a PNG.  [default: 300]")
@options.raw_tex
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if an output is stale.")
@click.option("--watch", is_flag=True, help="Render again whenever an input changes, until Ctrl-C.")
@options.force
def command(
    inputs: tuple[str, ...],
    outputs: tuple[Path, ...],
    standalone: bool,
    template: Path | None,
    definition: str | None,
    dpi: float,
    raw_tex: bool,
    check: bool,
    watch: bool,
    force: bool,
    **figure: Any,
) -> None:
    """Draw the compass. An INPUT is a description file, - for standard input, or a catalogue name.

    \b
    Examples:
      cleva-compass render compass.json
      cleva-compass render a-gem vcl ours.json --venue icml -o compass.tex -o compass.png
    """
    from compass._api.compass import figure_options
    from compass._api.rendering import Rendering, suffixes_of
    from compass._readers.description import is_file, read_inputs

    paths = list(dict.fromkeys(outputs)) or [
        next((Path(i).with_suffix(".tex") for i in inputs if is_file(i)), Path("compass.tex"))
    ]
    to_stdout = Path("-") in paths
    if watch and (check or "-" in inputs):
        raise click.UsageError("--watch goes with neither --check nor standard input.")
    if to_stdout and (check or watch or len(paths) > 1):
        raise click.UsageError("-o - goes with no other output, and with neither --check nor --watch.")
    given, used = figure_options(figure), list[Path]()
    suffixes_of([] if to_stdout else paths)
    if len(inputs) > 1 or given != Options() or standalone or template or definition:
        _warn_of_hook(paths)

    def build() -> None:
        description = read_inputs(inputs, definition=definition, raw_tex=raw_tex)
        rendering = Rendering(description, given, standalone, template, dpi, used)
        if to_stdout:
            click.echo(rendering.data([".tex"])[0], nl=False)
        elif check:
            if stale := rendering.stale(paths):
                raise CompassError(*(_stale(path) for path in stale))
        else:
            say_written(paths, rendering.save(paths, force=force))

    def sources() -> list[Path]:
        from compass._readers.dependencies import dependencies

        return [*dependencies(inputs, definition), *filter(None, (template, given.bib)), *dict.fromkeys(used)]

    if watch:
        from compass._cli.watch import keep_building

        keep_building(build, sources)
    else:
        build()


def _warn_of_hook(paths: list[Path]) -> None:
    from compass._readers.manuscript import is_rendered_by_hook

    for path in filter(is_rendered_by_hook, paths):
        warn(
            f"latexmk will render this again from {path.with_suffix('.json')} alone, without these flags and inputs. "
            "Store them in that file, or add this command to the hook in the latexmkrc.",
            Place(str(path)),
        )


def _stale(path: Path) -> Problem:
    state = "out of date" if path.exists() else "missing"
    return Problem(f"The file is {state}.", "Run the same `cleva-compass render` without --check.", Place(str(path)))
