"""Builds again whenever a file changes."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from compass._base.errors import CompassError
from compass._cli.messages import printing_notices, report, say
from compass._readers.dependencies import Stamp, stamp

_INTERVAL = 0.25


def keep_building(
    build: Callable[[], None], sources: Callable[[], list[Path]], stop: threading.Event | None = None
) -> None:
    """Until Ctrl-C or `stop`.

    The files are polled by name. Unlike change events, that also sees a file saved by renaming, a new match of a
    glob, a folder that does not exist yet, and results that a cluster writes to a network drive.
    """
    stop = stop or threading.Event()

    def stamps() -> dict[Path, Stamp]:
        return {path: stamp(path) for path in sources()}

    built = None
    seen = stamps()
    with suppress(KeyboardInterrupt):
        while not stop.is_set():
            now = stamps()
            if now == seen and now != built:  # Still for one interval, so that a half-saved file is not read.
                with printing_notices():
                    try:
                        build()
                    except CompassError as raised:
                        report(raised)
                if built is None:
                    say("Watching for changes. Press Ctrl-C to stop.")
                built = now
            seen = now
            stop.wait(_INTERVAL)
