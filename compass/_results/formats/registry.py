"""Recognises a result file. A new format is one module and one row of `_FORMATS`."""

from __future__ import annotations

import re
from typing import NamedTuple, Protocol

from compass._model.reading import Reading
from compass._results.formats import (
    avalanche_csv,
    avalanche_log,
    facil,
    gem,
    json_file,
    long_table,
    mammoth,
    numpy_file,
    pycil,
    table,
)
from compass._results.grid.score_table import no_scores
from compass._results.observations import Observations
from compass._results.result_file import ResultFile


class Reader(Protocol):
    def recognises(self, file: ResultFile) -> bool: ...
    def read(self, file: ResultFile, reading: Reading) -> list[Observations]: ...


class Format(NamedTuple):
    reader: Reader
    names: tuple[str, ...]
    """The values of `format` that allow it, its usual one first."""
    has_heads: bool = True


# The first that recognises a file reads it. A format that the user names falls back on its last row.
_FORMATS = (
    Format(numpy_file, ("table",)),
    Format(json_file, ("table", "avalanche")),
    Format(mammoth, ("mammoth",), has_heads=False),
    Format(pycil, ("pycil",)),
    Format(avalanche_csv, ("avalanche",)),
    Format(avalanche_log, ("avalanche",)),
    Format(gem, ("gem",), has_heads=False),
    Format(long_table, ("long",)),
    Format(facil, ("facil",), has_heads=False),
    Format(table, ("table",)),
)
NAMES = {name for row in _FORMATS for name in row.names}

# How a file begins, what it is, and what to do about it.
_NEVER_READ = (
    (rb"\x80[\x02-\x05]|\([dl]p[01]\r?\n|cnumpy", "This is a pickle, which could run code.", numpy_file.SAVE_NUMBERS),
    (rb"version https://git-lfs", "This is a pointer of Git LFS, not the file.", "Fetch the file with git lfs pull."),
    (rb"\x1f\x8b", "The file is compressed.", "Unpack it with gunzip."),
)


def read(file: ResultFile, reading: Reading) -> list[Observations]:
    """Every run that the file records."""
    row = _recognised(file, reading)
    if reading.head and not row.has_heads:
        raise file.error("The file holds one unnamed set of scores.", 'Leave out "head" (--head).')
    try:
        found = row.reader.read(file, reading)
    except MemoryError:
        raise file.error("The file does not fit in memory.", "Keep only the runs that you report.") from None
    for observations in found:
        observations.chosen = {"format": row.names[0], **observations.chosen}
    return found


def _recognised(file: ResultFile, reading: Reading) -> Format:
    if not file.head.strip() and file.size == len(file.start):
        raise file.unfinished("The file is empty.")
    for start, message, fix in _NEVER_READ:
        if re.match(start, file.start):
            raise file.error(message, fix)
    candidates = [row for row in _FORMATS if reading.format in (None, *row.names)]
    for row in candidates:
        if row.reader.recognises(file):
            return row
    if "\0" in file.head:
        raise no_scores(file)
    return candidates[-1]
