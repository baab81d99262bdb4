"""Lets the cache stand in for the step that reads one result file, whatever job is running."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from compass._results.read_runs import FileReader

result_reader: ContextVar[FileReader | None] = ContextVar("result_reader", default=None)


@contextmanager
def reading_with(read: FileReader) -> Iterator[None]:
    token = result_reader.set(read)
    try:
        yield
    finally:
        result_reader.reset(token)
