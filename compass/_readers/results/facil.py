"""FACIL's acc_taw-*.txt and acc_tag-*.txt: a matrix that began as zeros (src/main_incremental.py)."""

from __future__ import annotations

import re

from compass._readers.results import table
from compass._readers.results.runs import Choice, Run
from compass._readers.results.source import Source

_FIRST_ROW = re.compile(r"[01]\.\d{6}(?:\t0\.000000)+\n")


def recognises(source: Source) -> bool:
    return bool(_FIRST_ROW.match(source.head))


def read(source: Source, choice: Choice) -> list[Run]:
    runs = table.read(source, choice)
    # Only the name tells task-aware from task-agnostic accuracy, and a glob such as acc_* catches both.
    if kind := re.match(r"acc_(ta[wg])", source.path.name):
        runs[0].settings["evaluation"] = kind[1]
    return runs
