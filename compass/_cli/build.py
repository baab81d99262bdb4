"""`cleva-compass build`."""

from __future__ import annotations

from pathlib import Path

import click

from compass._cli import options
from compass._cli.messages import say_done


@click.command("build", short_help="Write every output that a description declares.")
@click.argument("file", metavar="[FILE]", type=options.FILE, default="compass.json")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if an output is stale.")
@click.option("--watch", is_flag=True, help="Build again whenever an input changes, until Ctrl-C.")
@options.definition
@options.raw_tex
def command(file: Path, check: bool, watch: bool, definition: str | None, raw_tex: bool) -> None:
    """Write every file under the description's "outputs", or none. FILE defaults to compass.json.

    \b
    Examples:
      cleva-compass build
      cleva-compass build paper/compass.json --check
    """
    from compass._api.building import BuildJob

    if watch and check:
        raise click.UsageError("--watch does not go with --check.")
    job = BuildJob(file, check, definition, raw_tex)
    if watch:
        from compass._cli.watch import keep_building

        keep_building(lambda: say_done(job.run()), job.sources)
    else:
        say_done(job.run())
