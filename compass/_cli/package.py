"""`cleva-compass package`."""

from __future__ import annotations

from pathlib import Path

import click

from compass._cli import options


@click.command("package", short_help="Write the LaTeX package, which needs no Python.")
@click.option("-o", "--output", type=options.FILE, default="cleva-compass.sty", show_default=True)
@options.venue
@options.definition
@options.raw_tex
@options.force
def command(output: Path, venue: str | None, definition: str | None, raw_tex: bool, force: bool) -> None:
    """Write a LaTeX package with which a manuscript describes and draws its compass by itself.

    \b
    Example:
      cleva-compass package -o cleva-compass.sty
    """
    from compass._api.definitions import package_text
    from compass._base.errors import Place, error

    if output.suffix != ".sty" and str(output) != "-":
        raise error("LaTeX loads packages only from .sty files.", "Use -o cleva-compass.sty.", Place(str(output)))
    text, files = package_text(definition, raw_tex, venue)
    options.deliver(text, output, inputs=files, force=force)
