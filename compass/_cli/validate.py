"""`cleva-compass validate`."""

from __future__ import annotations

import click

from compass._cli import options


@click.command("validate", short_help="Report every problem; write nothing.")
@options.inputs
@options.definition
@options.raw_tex
def command(inputs: tuple[str, ...], definition: str | None, raw_tex: bool) -> None:
    """Report every problem of the descriptions and of the files that they name. Nothing is written.

    \b
    Example:
      cleva-compass validate compass.json
    """
    from compass._api.building import validate

    count = validate(inputs, definition, raw_tex)
    click.echo(f"Valid: {count} {'entry' if count == 1 else 'entries'}.")
