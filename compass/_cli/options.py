"""Arguments and options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

FILE = click.Path(path_type=Path, readable=False)
"""Checked where the file is used, so that a missing one is bad input, not bad usage."""
_Command = TypeVar("_Command", bound=Callable[..., Any])


def _complete_input(_context: click.Context, _parameter: Any, typed: str) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    from compass._model.schema import catalogue_names

    names = [name for name in catalogue_names() if typed and name.startswith(typed)]
    if names and not any(path.name.startswith(typed) for path in Path().iterdir()):
        return [CompletionItem(name) for name in names]
    return [CompletionItem(typed, type="file")]


inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, shell_complete=_complete_input)
definition = click.option(
    "--definition",
    metavar="NAME_OR_FILE",
    type=click.Path(readable=False),
    help="Other axes and measures than cleva-2022.",
)
raw_tex = click.option("--raw-tex", is_flag=True, help="Pass labels to TeX untouched. Only for files that you trust.")
force = click.option("--force", is_flag=True, help="Replace a TeX file that cleva-compass did not write.")
output = click.option("-o", "--output", type=FILE, help="Write to this file, not to standard output.")


def form(names: Iterable[str]) -> Callable[[_Command], _Command]:
    choice = click.Choice(list(names), case_sensitive=False)
    return click.option("--format", "form", type=choice, help="[default: by the suffix of -o, else text]")


def deliver(text: str, output: Path | None, *, inputs: Iterable[Path] = (), force: bool = False) -> None:
    """To the file, or to standard output where there is none."""
    from compass._base.writing import write_all
    from compass._cli.messages import say_written

    if output is None or str(output) == "-":
        click.echo(text, nl=False)
    else:
        say_written([output], write_all({output: text.encode()}, inputs=inputs, force=force))
