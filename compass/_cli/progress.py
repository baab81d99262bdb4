"""One line on a terminal, which appears only when reading is slow and leaves nothing behind."""

from __future__ import annotations

import sys
import time

AFTER_SECONDS = 1.0


class ProgressLine:
    def __init__(self) -> None:
        self._text = ""
        self._due: float | None = None

    def __call__(self, name: str, share: float) -> None:
        if share >= 1:
            if self._text:
                print(f"\r{' ' * len(self._text)}\r", end="", file=sys.stderr, flush=True)
            self._text, self._due = "", None
            return
        self._due = self._due or time.monotonic() + AFTER_SECONDS
        text = f"Reading {ascii(name[-50:])[1:-1]}: {share:4.0%}"
        if text != self._text and time.monotonic() >= self._due and sys.stderr and sys.stderr.isatty():
            self._text = text
            print(f"\r{text}", end="", file=sys.stderr, flush=True)
