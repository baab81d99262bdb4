"""Messages that do not stop the work. They go through `warnings`, unless a caller is collecting them."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from compass._base.errors import Place, printable


class Parts(NamedTuple):
    """A message before it becomes one line of text."""

    message: str = ""
    place: Place | None = None
    key: str = ""
    """The key of `scores` or `results` that answers it. The editor offers that key's values as buttons."""
    terminal: str = ""
    """A last sentence that names a flag, a command or a function. The editor leaves it out."""

    def __str__(self) -> str:
        text = f"{self.message} {self.terminal}" if self.terminal else self.message
        return printable(f"{self.place}: {text}" if self.place and str(self.place) else text)


class CompassWarning(UserWarning):
    """The result may not be what the author wants."""

    parts = Parts()


class CompassNotice(CompassWarning):
    """Something was done on the author's behalf, such as an automatic mark."""


# `warnings.catch_warnings` is global, and the editor answers on several threads.
_collected: ContextVar[list[CompassWarning] | None] = ContextVar("collected", default=None)

Progress = Callable[[str, float], None]
"""A callback that gets a file's name and the share of it that was read. The share is 1 when the file is closed."""
progress: ContextVar[Progress] = ContextVar("progress", default=lambda _name, _share: None)


@contextmanager
def collect() -> Iterator[list[CompassWarning]]:
    """Keep the block's notices and warnings in a list, each text once, instead of issuing them."""
    found: list[CompassWarning] = []
    token = _collected.set(found)
    try:
        yield found
    finally:
        _collected.reset(token)
        found[:] = {str(message): message for message in found}.values()


def notice(message: str, place: Place | None = None, *, key: str = "", terminal: str = "") -> None:
    _issue(CompassNotice, Parts(message, place, key, terminal))


def warn(message: str, place: Place | None = None, *, key: str = "", terminal: str = "") -> None:
    _issue(CompassWarning, Parts(message, place, key, terminal))


def repeat(messages: Iterable[CompassWarning]) -> None:
    """Issue what `collect` kept."""
    for message in messages:
        _issue(type(message), message.parts if message.parts.message else Parts(str(message)))


def _issue(kind: type[CompassWarning], parts: Parts) -> None:
    issued = kind(str(parts))
    issued.parts = parts
    found = _collected.get()
    if found is not None:
        found.append(issued)
        return
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] == "compass":
        level, frame = level + 1, frame.f_back
    warnings.warn(issued, stacklevel=level)
