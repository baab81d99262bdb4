"""`cleva-compass compare`."""

from __future__ import annotations

from pathlib import Path

import click

from compass._cli import options

_BY_SUFFIX = {".txt": "text", ".md": "markdown", ".json": "json", ".tex": "latex"}


@click.command("compare", short_help="Say where two methods' set-ups and reported measures differ.")
@click.argument("a")
@click.argument("b")
@options.form(_BY_SUFFIX.values())
@options.output
@options.definition
@options.raw_tex
@options.force
def command(
    a: str, b: str, form: str | None, output: Path | None, definition: str | None, raw_tex: bool, force: bool
) -> None:
    """Say where two set-ups differ, and what each method must still report for a fair comparison.

    A and B are catalogue names or descriptions. Add #N to take the N-th entry of a description.

    \b
    Examples:
      cleva-compass compare a-gem ours.json
      cleva-compass compare compass.json#1 compass.json#2 --format latex
    """
    from compass._api.comparing import compared

    form = form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    text, read = compared(a, b, form, definition, raw_tex)
    options.deliver(text, output, inputs=read.files, force=force)
