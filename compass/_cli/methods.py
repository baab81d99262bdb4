"""`cleva-compass methods`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from compass._base import limits
from compass._base.errors import error, printable, show, suggest

if TYPE_CHECKING:
    from compass._model.definition import Item

_FORMAT = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)


@click.group("methods", short_help="List, show and sync the catalogue of published methods.")
def command() -> None:
    """The catalogue. A method's name works as an INPUT of every command.

    \b
    Example:
      cleva-compass methods list
    """


@command.command("list")
@click.option(
    "--set-up",
    "--setup",
    "set_ups",
    multiple=True,
    metavar="AXIS[=LEVEL]",
    help="Only methods with this mark, or with any on the axis. May be repeated.",
)
@click.option("--reports", multiple=True, metavar="MEASURE", help="Only methods that report this. May be repeated.")
@_FORMAT
def list_methods(set_ups: tuple[str, ...], reports: tuple[str, ...], form: str) -> None:
    """List the bundled and the synced methods.

    \b
    Example:
      cleva-compass methods list --set-up episodic_memory=unsupervised --reports forgetting
    """
    from compass._cli.messages import say
    from compass._model.definition import NO_LEVEL, normal
    from compass._readers import catalogue
    from compass._readers.definition import read_definition
    from compass._render.jsontext import json_text
    from compass._render.plain import aligned

    definition, listings = read_definition(), list(catalogue.everything().values())
    words = [NO_LEVEL, *(level.key for level in definition.levels)]
    for axis, _, level in (wish.partition("=") for wish in set_ups):
        wanted = (
            [word for number, word in enumerate(words) if normal(level) in (word, str(number))] if level else words[1:]
        )
        if not wanted:
            raise error(f"{show(level)} is no level.", suggest(level, words))
        key = _key(axis, definition.axes, "axis")
        listings = [listing for listing in listings if listing.inner_level.get(key, NO_LEVEL) in wanted]
    for key in [_key(measure, definition.measures, "measure") for measure in reports]:
        listings = [listing for listing in listings if listing.outer_level.get(key) is True]
    if form == "json":
        click.echo(
            json_text({"methods": [{"name": m.key, "bundled": m.bundled, **m.spelled_out} for m in listings]}), nl=False
        )
    elif listings:
        click.echo(
            "\n".join(aligned([[m.key, printable(m.label), "bundled" if m.bundled else "synced"] for m in listings]))
        )
    else:
        say("No method in the catalogue matches.")


@command.command("show")
@click.argument("name")
@_FORMAT
def show_method(name: str, form: str) -> None:
    """Print a method's marks, its reference and the source of the marks. As JSON, it is a description.

    \b
    Example:
      cleva-compass methods show a-gem
    """
    from compass._readers import catalogue
    from compass._render.jsontext import json_text
    from compass._render.plain import aligned

    listing = catalogue.find(name)
    if listing is None:
        raise error(f"The catalogue has no method {show(name)}.", suggest(name, catalogue.everything()))
    if form == "json":
        click.echo(json_text({"entries": [listing.spelled_out]}), nl=False)
        return
    lines = [listing.label, f"Reference: {listing.reference}", f"Source of the marks: {listing.source}", "", "Set-up"]
    lines += aligned([["", key, level] for key, level in listing.inner_level.items()])
    lines += [
        "",
        "Reports",
        *(f"  {key}{'' if mark is True else ' (n/a)'}" for key, mark in listing.outer_level.items()),
    ]
    click.echo("\n".join(map(printable, lines)))


@command.command("sync")
@click.argument("source", required=False)
@click.option(
    "--timeout", type=click.FloatRange(0.1, 3600), default=limits.SYNC_SECONDS, show_default=True, metavar="SECONDS"
)
def sync_methods(source: str | None, timeout: float) -> None:
    """Bring entries from a folder, a zip archive or a GitHub repository into your own catalogue.

    The default SOURCE is the methods folder of ml-research/CLEVA-Compass. No other command uses the network.

    \b
    Example:
      cleva-compass methods sync ~/lab/methods
    """
    from compass._api.syncing import sync
    from compass._readers.remote import DEFAULT_SOURCE

    for outcome in sync(source or DEFAULT_SOURCE, timeout):
        click.echo(printable(str(outcome)))


def _key(spelling: str, items: tuple[Item, ...], kind: str) -> str:
    from compass._model.definition import normal

    for item in items:
        if normal(spelling) in map(normal, (item.key, *item.aliases)):
            return item.key
    raise error(f"{show(spelling)} is no {kind}.", suggest(spelling, (item.key for item in items)))
