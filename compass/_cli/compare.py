"""`cleva-compass compare`."""

from __future__ import annotations

import re
from pathlib import Path

import click

from compass._base.errors import Place, Problems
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
    from compass._model.comparison import Comparison
    from compass._readers.description import is_file, open_input, read_inputs, top_level
    from compass._render.comparison import comparison_text

    picks = [
        (m[1], int(m[2])) if (m := re.fullmatch(r"(.+)#([0-9]{1,9})", s)) and not is_file(s) else (s, None)
        for s in (a, b)
    ]
    # Standard input can be read only once.
    sources = {name: open_input(name)[0] if name == "-" else name for name in dict(picks)}
    whole = read_inputs(sources.values(), definition=definition, raw_tex=raw_tex)
    first = len(top_level(open_input(sources[picks[0][0]])[0], "entries"))
    problems, chosen = Problems(), []
    for name, number in picks:
        methods = whole.methods[:first] if name == picks[0][0] else whole.methods[first:]
        if (number is None and len(methods) != 1) or (number is not None and not 1 <= number <= len(methods)):
            choices = ", ".join(f"{name}#{index} ({method.label.text})" for index, method in enumerate(methods[:12], 1))
            problems.add(
                f"It has {len(methods)} entries.", f"Name one: {choices}." if methods else "Add one.", Place(name)
            )
        else:
            chosen.append(methods[(number or 1) - 1])
    problems.raise_any()
    form = form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    options.deliver(
        comparison_text(Comparison(whole.definition, *chosen), form), output, inputs=whole.files, force=force
    )
