"""Lets a step say that its result depends on more than its input files, so that no cache keeps it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_reasons: ContextVar[list[str] | None] = ContextVar("reasons", default=None)


def depends_on_machine(what: str = "the installed fonts") -> None:
    if (reasons := _reasons.get()) is not None:
        reasons.append(what)


@contextmanager
def machine_dependencies() -> Iterator[list[str]]:
    """Yields a list of what the block passes to `depends_on_machine`."""
    reasons: list[str] = []
    token = _reasons.set(reasons)
    try:
        yield reasons
    finally:
        _reasons.reset(token)
