"""Bad input as data: where it is, what is wrong, and how to fix it."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

KeyPath = tuple[str | int, ...]

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Place:
    """Where a problem is. Every part is optional."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    entry: str | None = None
    key: str | None = None
    path: KeyPath = field(default=(), compare=False, repr=False)
    """The keys and indices that lead to the value, where the editor needs them."""

    def __str__(self) -> str:
        position = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        return ": ".join(part for part in (position, self.entry, self.key) if part)


Locator = Callable[[KeyPath], Place]
"""Gives the place of a value from its keys and indices."""


@dataclass(frozen=True)
class Problem:
    """One fault. `message` and `fix` are whole sentences."""

    message: str
    fix: str = ""
    place: Place = Place()
    terminal: str = ""
    """A last sentence of the fix that names a flag, a command or a function. The editor leaves it out."""

    def __str__(self) -> str:
        head = printable(": ".join(part for part in (str(self.place), self.message) if part))
        fix = " ".join(part for part in (self.fix, self.terminal) if part)
        return f"{head}\n  fix: {printable(fix)}" if fix else head


class CompassError(ValueError):
    """Input that cannot be used, or an output that cannot be written. `problems` holds every fault found."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def error(message: str, fix: str = "", place: Place | None = None, *, terminal: str = "") -> CompassError:
    """An exception for a single problem."""
    return CompassError(Problem(message, fix, place or Place(), terminal))


class Problems:
    """Gathers problems, so that they are reported at once."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, message: str, fix: str = "", place: Place | None = None) -> None:
        self.found.append(Problem(message, fix, place or Place()))

    @contextmanager
    def gather(self, place: Callable[[], Place] | None = None) -> Iterator[None]:
        """Keep the problems that the block raises. Those that have no place get the one that `place` gives."""
        try:
            yield
        except CompassError as raised:
            for problem in raised.problems:
                self.found.append(replace(problem, place=place()) if place and problem.place == Place() else problem)

    def raise_any(self) -> None:
        if self.found:
            raise CompassError(*dict.fromkeys(self.found))


def printable(text: str) -> str:
    """Text from a user's file, with nothing left in it that a terminal would obey."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def show(value: object, limit: int = 60) -> str:
    """A value as JSON would spell it, cut to a length that suits a message."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, TypeError, RecursionError):
        text = f"a {type(value).__name__}"
    return text if len(text) <= limit else text[: limit - 3] + "..."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listing(parts: Iterable[str], most: int = 12, separator: str = ", ") -> str:
    """The first few, and how many more there are."""
    items = list(parts)
    return separator.join([*items[:most], f"and {len(items) - most:,} more"] if len(items) > most else items)


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, else all of them."""
    from difflib import get_close_matches

    names = list(known)
    nearest = get_close_matches(word[:100].lower(), names, n=1)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"Use one of: {', '.join(names)}."
