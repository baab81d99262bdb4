"""`cleva-compass latexmk`: what the hook in a manuscript's latexmkrc calls. Stored hooks rely on its arguments."""

from __future__ import annotations

import os
import shlex
import threading
from itertools import filterfalse
from pathlib import Path

import click

from compass._base.errors import Place, Problems, error
from compass._base.notices import warn
from compass._cli import options


@click.command("latexmk", hidden=True)
@click.argument("commands", nargs=-1)
@click.option("--follow", is_flag=True, help="Keep building until standard input closes, which it does with latexmk.")
@click.option("--main", "mains", type=options.FILE, multiple=True, help="A main file, which may be in another folder.")
@click.pass_context
def command(context: click.Context, commands: tuple[str, ...], follow: bool, mains: tuple[Path, ...]) -> None:
    """Render every compass that the manuscript in this folder includes, and run the further COMMANDS.

    \b
    Example:
      cleva-compass latexmk "metrics compass.json -o table.tex"
    """
    from compass._cli import metrics, render
    from compass._readers.dependencies import dependencies
    from compass._readers.manuscript import can_render, find_figures

    known = {"render": render.command, "metrics": metrics.command}

    def parsed(words: list[str]) -> click.Context:
        return known[words[0]].make_context(words[0], words[1:], context.parent)

    stated = [parsed(_words(line, list(known))) for line in commands]
    written = {path for step in stated for path in _outputs(step)}
    here = Path.cwd()
    mains = tuple(path.relative_to(here) if path.is_relative_to(here) else path for path in mains)

    def figures() -> list[Path]:
        return [path for path in find_figures(mains) if path not in written]

    def steps(included: list[Path]) -> list[click.Context]:
        found = filter(can_render, included)
        return [*(parsed(["render", f"--output={p}", "--", str(p.with_suffix(".json"))]) for p in found), *stated]

    def build() -> None:
        included = figures()
        for path in filterfalse(can_render, included):
            line = shlex.join(["render", path.with_suffix(".json").as_posix(), "-o", path.as_posix()])
            warn(f"This picture is not kept current. If it is the compass, add to the hook: {line}", Place(str(path)))
        problems = Problems()
        for step in steps(included):
            with problems.gather():
                step.command.invoke(step)
        problems.raise_any()

    def sources() -> list[Path]:
        from compass._readers.results.paths import matches

        files = []
        for step in steps(figures()):
            inputs = step.params["inputs"]
            files += [
                *dependencies(inputs, step.params["definition"]),
                *(m for i in inputs for m in matches(i, Path())),
            ]
            files += filter(None, (step.params.get("template"), step.params.get("bib")))
        return files

    if not follow:
        build()
        return
    from compass._cli.watch import keep_building

    stop = threading.Event()

    def wait_for_latexmk() -> None:
        while os.read(0, 1):  # Not sys.stdin, whose lock would be held when Python exits.
            pass
        stop.set()

    threading.Thread(target=wait_for_latexmk, daemon=True).start()
    keep_building(build, sources, stop)


def _words(line: str, known: list[str]) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError:
        words = []
    if not words or words[0] not in known or "--watch" in words:
        fix = f"Begin it with {' or '.join(known)}, close every quote, and leave --watch out."
        raise error(f"The command {line!r} in the latexmkrc cannot be run.", fix)
    return words


def _outputs(step: click.Context) -> list[Path]:
    """What a stated command writes, which must not be written a second time."""
    if step.info_name == "metrics":
        return [path for path in (step.params["output"], step.params["plot"]) if path]
    named = [Path(name).with_suffix(".tex") for name in step.params["inputs"] if Path(name).is_file()]
    return list(step.params["outputs"]) or named[:1]
