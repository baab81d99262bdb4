"""`cleva-compass init`."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import click

from compass._cli import options
from compass._cli.messages import say

_FLOATS = {
    "compass": (
        "figure",
        "tikz",
        "The CLEVA-Compass: the star shows each method's set-up, and the ring what is reported.",
    ),
    "curves": ("figure", "tikz", "The score on all data seen, after each step."),
    "matrices": ("figure", "tikz", "The score on each task, after each step."),
    "table": ("table", "booktabs", "Results."),
    "marks": ("table", "booktabs, graphicx", "Each method's set-up, and what is reported."),
}
"""For each kind of output: its environment, the packages that it needs, and a caption to start from."""


@click.command("init", short_help="Set up a manuscript's folder, so that latexmk keeps the compass current.")
@click.argument("folder", metavar="[DIR]", type=options.FILE, default=".")
def command(folder: Path) -> None:
    """Add a starter description, its schema, its figure and a latexmk hook. Nothing is overwritten.

    \b
    Example:
      cleva-compass init paper
    """
    from compass._api.setup import set_up

    description, written, included = set_up(folder)
    for path in written:
        say(f"{'Added the hook to' if path.name.endswith('latexmkrc') else 'Wrote'} {path}")
    if description in written:
        say(f"Describe your method in {description}, and paste this into the paper:")
    else:
        say("The paper needs:" if written else "Already set up. The paper needs:")
    click.echo(_snippet(included))


def _snippet(included: Mapping[str, str]) -> str:
    packages, macros, floats = [], [], []
    for name, kind in included.items():
        if kind == "numbers":
            macros.append(rf"\input{{{name}}}")
            continue
        environment, needed, caption = _FLOATS[kind]
        packages += needed.split(", ")
        lines = [r"\centering", rf"\input{{{name}}}", rf"\caption{{{caption}}}", rf"\label{{{environment[:3]}:{name}}}"]
        body = "".join(f"  {line}\n" for line in lines)
        floats.append(f"% Where the {environment} goes:\n\\begin{{{environment}}}\n{body}\\end{{{environment}}}")
    preamble = ["% In the preamble:", *(rf"\usepackage{{{name}}}" for name in dict.fromkeys(packages)), *macros]
    return "\n\n".join(["\n".join(preamble), *floats])
