"""A result file, opened within the limits and read line by line."""

from __future__ import annotations

import io
import json
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from compass._base import limits
from compass._base.errors import CompassError, Place, error
from compass._base.reading import shown, unreadable

LINE_CHARACTERS = 100_000_000
PROGRESS_AFTER_SECONDS = 1.0
_HEAD_BYTES = 200_000


class Source:
    def __init__(self, path: Path) -> None:
        self.path, self.name = path, shown(path)
        self.place = Place(self.name)
        try:
            status = path.stat()
            # A file is opened more than once, and a pipe would then block or lose its start.
            is_stream = not stat.S_ISREG(status.st_mode) and not stat.S_ISDIR(status.st_mode)
            if not is_stream:
                with path.open("rb") as stream:
                    self.start = stream.read(_HEAD_BYTES)
        except (OSError, ValueError) as cause:
            raise unreadable(path, cause) from None
        if is_stream:
            raise self.error("This is a pipe or a device, not a file.", "Save the scores to a file first.")
        self.size = status.st_size
        if self.size > limits.LOG_BYTES:
            message = f"The file is over the limit of {limits.LOG_BYTES / 1e6:g} MB."
            raise self.error(message, "Keep only the lines that hold scores.")
        self.encoding = json.detect_encoding(self.start)
        # Numbers are ASCII in every one-byte encoding, so a stray byte can only spoil a title or fail as a number.
        self.head = self.start.decode(self.encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")

    def at(self, line: int | None) -> Place:
        return Place(self.name, line)

    def error(self, message: str, fix: str, line: int | None = None) -> CompassError:
        return error(message, fix, self.at(line))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, and with its line end if it has one."""
        progress = _Progress(self.name, self.size)
        try:
            with self.path.open("rb") as raw, io.TextIOWrapper(raw, self.encoding, "replace") as stream:
                number = unreported = 0
                while line := stream.readline(LINE_CHARACTERS):
                    number += 1
                    unreported += len(line)
                    if unreported > _HEAD_BYTES:
                        if len(line) == LINE_CHARACTERS:
                            message = f"The line is over the limit of {LINE_CHARACTERS:,} characters."
                            raise self.error(message, "Check that this is a result file.", number)
                        progress.show(raw.tell())
                        unreported = 0
                    yield number, line
        except (OSError, UnicodeError) as cause:
            raise unreadable(self.path, cause) from None
        finally:
            progress.clear()


class _Progress:
    """One line on a terminal, which appears only when reading is slow and leaves nothing behind."""

    def __init__(self, name: str, size: int) -> None:
        self.name, self.size, self.text = ascii(name[-50:])[1:-1], max(size, 1), ""
        self.due = time.monotonic() + PROGRESS_AFTER_SECONDS

    def show(self, position: int) -> None:
        text = f"Reading {self.name}: {min(position / self.size, 1):4.0%}"
        if text != self.text and time.monotonic() >= self.due and sys.stderr and sys.stderr.isatty():
            self.text = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.text:
            print(f"\r{' ' * len(self.text)}\r", end="", file=sys.stderr, flush=True)
