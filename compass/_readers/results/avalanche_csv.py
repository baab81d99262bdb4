"""Avalanche's eval_results.csv (avalanche/logging/csv_logger.py)."""

from __future__ import annotations

import math

from compass._base.errors import show
from compass._readers.results.avalanche import Record
from compass._readers.results.columns import Columns
from compass._readers.results.runs import Budget, Choice, Run
from compass._readers.results.source import Source

_INDICES = {"evalexp", "trainingexp"}
_HEADS = {"accuracy": "evalaccuracy", "loss": "evalloss"}


def recognises(source: Source) -> bool:
    return Columns.occur(source, lambda names: {*_INDICES, "evalaccuracy"} <= set(names))


def read(source: Source, choice: Choice) -> list[Run]:
    head = _HEADS.get((choice.head or "accuracy").lower().removeprefix("eval_"))
    if head is None:
        raise source.error(f"The file has no scores named {show(choice.head)}.", 'Set "head" to accuracy or loss.')
    needed = {*_INDICES, head}
    table = Columns(source, lambda names: needed <= set(names), "eval_exp, training_exp and eval_accuracy")
    task_at, step_at, score_at = (table.keys.index(key) for key in ("evalexp", "trainingexp", head))
    drop_at = table.keys.index("forgetting") if "forgetting" in table.keys and head == "evalaccuracy" else None

    budget = Budget(source.place)
    records: list[Record] = []
    drops: dict[int, float] = {}
    previous = math.inf
    for line, cells in table.rows(step_at, task_at):
        task = table.index(cells, task_at, line)
        step = table.index(cells, step_at, line, missing=-1)
        if step < previous or (step <= 0 and records[-1].grid.has(step, task)):
            records.append(Record(budget, line))
        if step != previous:
            drops = {}
        previous = step
        records[-1].put(step, task, table.score(cells, score_at, line), line)
        # Where the forgetting metric is off, the logger writes a bare 0.
        if drop_at is not None and task < step and cells[drop_at].strip() != "0":
            drops[task] = table.side_value(cells[drop_at])
            if len(drops) == step and not math.isnan(mean := sum(drops.values()) / step):
                records[-1].printed["forgetting"] = (step, mean)

    unit = table.unit()
    runs = [record.run() for record in records]
    for run in runs:
        run.is_loss = head == "evalloss"
        run.unit = unit
        run.remarks += table.remarks()
        if not run.lack() and not (abs(run.scores) > 0).any():
            run.defect = "all its scores are 0, which the logger writes where the metric is not switched on"
    return runs
