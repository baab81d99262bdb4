"""FACIL's acc_taw-*.txt and acc_tag-*.txt: a matrix that began as zeros (src/main_incremental.py)."""

from __future__ import annotations

import re

from compass._model.reading import Reading
from compass._results.formats import table
from compass._results.observations import Observations
from compass._results.result_file import ResultFile

_FIRST_ROW = re.compile(r"[01]\.\d{6}(?:\t0\.000000)+\n")


def recognises(file: ResultFile) -> bool:
    return bool(_FIRST_ROW.match(file.head))


def read(file: ResultFile, reading: Reading) -> list[Observations]:
    runs = table.read(file, reading)
    # Only the name tells task-aware from task-agnostic accuracy, and a glob such as acc_* catches both.
    if kind := re.match(r"acc_(ta[wg])", file.path.name):
        runs[0].settings["evaluation"] = kind[1]
    return runs
