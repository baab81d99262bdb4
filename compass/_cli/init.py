"""`cleva-compass init`."""

from __future__ import annotations

from pathlib import Path

import click

from compass._cli import options
from compass._cli.messages import say

_SNIPPET = r"""% In the preamble:
\usepackage{tikz}

% Where the figure goes:
\begin{figure}
  \centering
  \input{NAME}
  \caption{The CLEVA-Compass: the star shows each method's set-up, and the ring what is reported.}
  \label{fig:NAME}
\end{figure}"""


@click.command("init", short_help="Set up a manuscript's folder, so that latexmk keeps the compass current.")
@click.argument("folder", metavar="[DIR]", type=options.FILE, default=".")
def command(folder: Path) -> None:
    """Add a starter description, its schema, its figure and a latexmk hook. Nothing is overwritten.

    \b
    Example:
      cleva-compass init paper
    """
    from compass._api.setup import set_up

    name, written = set_up(folder)
    for path in written:
        say(f"{'Added the hook to' if path.name.endswith('latexmkrc') else 'Wrote'} {path}")
    say(
        f"Describe your method in {folder / name}.json, and paste this into the paper:"
        if written
        else "Already set up. The paper needs:"
    )
    click.echo(_SNIPPET.replace("NAME", name))
