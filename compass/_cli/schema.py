"""`cleva-compass schema`."""

from __future__ import annotations

import click

from compass._cli import options


@click.command("schema", short_help="Print the JSON Schema of a description.")
@options.definition
@options.raw_tex
def command(definition: str | None, raw_tex: bool) -> None:
    """Print the JSON Schema with which a text editor completes and explains a description's keys.

    \b
    Example:
      cleva-compass schema --definition mine.json > mine.schema.json
    """
    from compass._api.definitions import schema_text

    click.echo(schema_text(definition, raw_tex), nl=False)
