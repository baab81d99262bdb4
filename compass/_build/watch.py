"""Notices when the files of a build have changed."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from compass._build.dependencies import Stamp, stamp

_INTERVAL = 0.25


def changes(sources: Callable[[], Iterable[Path]], stop: threading.Event | None = None) -> Iterator[None]:
    """Yields at the start and after each change, until `stop`.

    The files are polled by name. Unlike change events, that also sees a file saved by renaming, a new match of a
    glob, a folder that does not exist yet, and results that a cluster writes to a network drive.
    """
    stop = stop or threading.Event()

    def stamps() -> dict[Path, Stamp]:
        return {path: stamp(path) for path in sources()}

    built = None
    seen = stamps()
    while not stop.is_set():
        now = stamps()
        if now == seen and now != built:  # Still for one interval, so that a half-saved file is not read.
            yield
            built = now
        seen = now
        stop.wait(_INTERVAL)
