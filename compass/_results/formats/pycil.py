"""PyCIL's log (trainer.py, utils/toolkit.py). It scores groups of ten classes, whatever the tasks are.

"All params" is logged before each task is added, so it lags a task behind and is not taken.
"""

from __future__ import annotations

import math
import re
from itertools import pairwise

import numpy as np

from compass._base import limits
from compass._base.errors import show
from compass._model.reading import Reading
from compass._model.results import PERCENT
from compass._model.run import FileFigure, Remark
from compass._results.grid.cells import NUMBER, logged_number
from compass._results.observations import Budget, Cells, Observations, peak_with_last_row, too_many_tasks
from compass._results.result_file import ResultFile

_SCORES = re.compile(r"(CNN|NME): \{'total'")
_ITEM = re.compile(r"'([\w-]{1,20})': ([^,}]*)")
_GROUP = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_LEARNING = re.compile(r"Learning on ([0-9]{1,9})-([0-9]{1,9})")
_SETTING = re.compile(r"([\w-]+): (.*)")
_SUMMARY = re.compile(rf"(Average Accuracy|Forgetting) \((CNN|NME)\) ?: ({NUMBER})")
_MAY_DIFFER = re.compile(r"config|prefix|seed|device|.*(?:path|dir)")
_ROUNDING = 0.0151  # A difference of two cells, and the figure itself, each with two decimals.


def recognises(file: ResultFile) -> bool:
    return "[trainer.py] => " in file.head or "CNN: {'total'" in file.head


def read(file: ResultFile, reading: Reading) -> list[Observations]:
    head = (reading.head or "CNN").upper()
    if head not in ("CNN", "NME"):
        raise file.error(f"PyCIL has no head {show(reading.head)}.", 'Set "head" (--head) to CNN or NME.')
    budget = Budget(file.place)
    runs: list[Observations] = []
    log: _Log | None = None
    for number, line in file.lines():
        if "Epoch " in line:
            continue
        text = line.split("] => ", 1)[-1].strip()
        if text.startswith("config:") or (log is None and _SCORES.match(text)):
            runs += [log.run()] if log else []
            log = _Log(file, Cells(budget, number), head)
        if log:
            log.add(text, number)
    runs += [log.run()] if log else []
    if head == "CNN" and log and log.has_other_head:
        for run in runs:
            run.remarks.append(Remark('These are the CNN scores. For the NME scores, set "head": "NME" (--head NME).'))
    return runs


class _Log:
    """One run, while it is read."""

    def __init__(self, file: ResultFile, cells: Cells, head: str) -> None:
        self.file, self.cells, self.head = file, cells, head
        self.settings: dict[str, str] = {}
        self.printed: dict[str, float] = {}
        self.totals: list[float] = []
        self.ends: list[int] = []
        self.classes: int | None = None
        self.learning: tuple[int, int] | None = None
        self.has_started = self.has_other_head = False
        self.defect = ""

    def add(self, text: str, number: int) -> None:
        if scores := _SCORES.match(text):
            self.has_started = True
            if scores[1] != self.head:
                self.has_other_head = True
            elif not self.defect:
                self._add_step(text, number)
        elif learning := _LEARNING.match(text):
            self.has_started, self.learning = True, (int(learning[1]), int(learning[2]))
        elif summary := _SUMMARY.fullmatch(text[:100]):
            if summary[2] == self.head:
                self.printed[summary[1]] = float(summary[3])
        elif not self.has_started:
            if re.match(r"\[\d+, ", text) and text.endswith("]"):
                self.has_started, self.classes = True, text.count(",") + 1  # The order of all classes.
            elif (setting := _SETTING.match(text)) and len(self.settings) < 1_000:
                self.settings.setdefault(setting[1], setting[2])

    def _size(self, key: str) -> int:
        text = self.settings.get(key, "")
        return int(text) if re.fullmatch(r"[0-9]{1,9}", text) else 0

    def _add_step(self, text: str, number: int) -> None:
        step, start = len(self.totals), self.ends[-1] if self.ends else 0
        if not self._size("init_cls") or not self._size("increment"):
            self.defect = "it lacks the lines init_cls and increment, which say what its tasks are"
            return
        if step >= limits.TASKS:
            raise too_many_tasks("The number of steps", self.file.at(number))
        end = start + self._size("increment" if step else "init_cls")
        if self.classes:
            end = min(end, self.classes)
        elif self.learning and self.learning[0] == start:
            end = min(end, self.learning[1])
        if end <= start or self.learning not in (None, (start, end)):
            self.defect = f"the classes of step {step + 1} (line {number}) do not follow from init_cls and increment"
            return
        if not text.endswith("}"):
            self.defect = f"line {number} is cut short"
            return
        self.ends.append(end)
        self.learning = None
        items = {key: logged_number(self.file, value, number, f"under {key}") for key, value in _ITEM.findall(text)}
        self.totals.append(items.get("total", math.nan))
        groups = {
            int(group[1]): (min(int(group[2]) + 1, end), value)
            for key, value in items.items()
            if (group := _GROUP.fullmatch(key))
        }
        for task, (first, last) in enumerate(pairwise([0, *self.ends])):
            exact = "new" if task == step else "old" if step == 1 else ""
            self.cells.put(step, task, items[exact] if exact in items else _from_groups(groups, first, last), number)

    def run(self) -> Observations:
        tasks = 0
        if self.classes and self._size("increment"):
            tasks = 1 + max(0, math.ceil((self.classes - self._size("init_cls")) / self._size("increment")))
        run = self.cells.numbered(planned=tasks, first_task=1)
        run.unit, run.chosen["head"] = PERCENT, self.head
        run.settings = {key: value for key, value in self.settings.items() if not _MAY_DIFFER.fullmatch(key)}
        if self.defect or not self.totals:
            run.defect = self.defect or f"it has no {self.head} scores"
        elif not run.defect and not run.is_complete:
            run.defect = (
                f"its tasks (init_cls {self._size('init_cls')}, increment {self._size('increment')}) do not line up "
                "with the groups of classes that PyCIL scores, so the old tasks' own scores are not in the log"
            )
        elif not run.defect:
            run.test_sizes = np.diff([0.0, *self.ends])
            run.curve = None if np.isnan(self.totals).any() else np.array(self.totals)
            run.figures = self._figures(run)
        return run

    def _figures(self, run: Observations) -> list[FileFigure]:
        total = float(np.average(run.scores[-1], weights=run.test_sizes))
        convention = "PyCIL weights the tasks by their test samples, and the definition weights them equally"
        figures = [FileFigure("total", self.totals[-1], "average_performance", _ROUNDING, convention, (total, total))]
        if (average := self.printed.get("Average Accuracy")) is not None:
            mean = sum(self.totals) / len(self.totals)
            convention = "PyCIL weights the tasks by their test samples, and we by their numbers of classes"
            name = "average_incremental_performance"
            figures.append(FileFigure("Average Accuracy", average, name, _ROUNDING, convention, (mean, mean)))
        if (forgetting := self.printed.get("Forgetting")) is not None and len(run.scores) > 1:
            convention, expected = "PyCIL includes the last row in the peak", peak_with_last_row(run.scores)
            if any(size != 10 for size in np.diff([0, *self.ends])):
                convention, expected = "PyCIL takes its groups of ten classes for the tasks", (0.0, 100.0)
            figures.append(FileFigure("Forgetting", forgetting, "forgetting", _ROUNDING, convention, expected))
        return figures


def _from_groups(groups: dict[int, tuple[int, float]], first: int, last: int) -> float:
    """The score on classes first…last−1, or NaN unless whole groups cover exactly those."""
    total, position = 0.0, first
    while position < last and position in groups and groups[position][0] > position:
        end, value = groups[position]
        if (position, end) == (first, last):
            return value
        total += value * (end - position)
        position = end
    return total / (last - first) if position == last else math.nan
