"""Computes every metric that an entry's `results` allows, and says why the others are left out."""

from __future__ import annotations

import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from compass._base.errors import Locator, Place, Problems
from compass._base.notices import notice, warn
from compass._model.results import PERCENT, Computed, Evaluation, Given, Printed, Value
from compass._model.results_schema import MEASURES
from compass._readers.results.given import CLASS_COUNTS, compare, read_given
from compass._readers.results.inputs import PER_TASK, located, run_arguments
from compass._readers.results.orientation import TRANSPOSED, looks_transposed
from compass._readers.results.runs import Run
from compass._readers.results.scores import check_alike, choice_of, read_scores
from compass.metrics._checks import BadValue, UndefinedMetric, bad, undefined, vector
from compass.metrics._table import METRICS, Metric


def evaluate(results: Mapping[str, Any], folder: Path, locate: Locator) -> Evaluation:
    problems = Problems()
    runs: list[Run] = []
    files: list[Path] = []
    higher = bool(results.get("higher_is_better", True))
    if "scores" in results:
        with located(problems, locate):
            found, files = read_scores(results["scores"], folder, locate)
            higher = bool(results.get("higher_is_better", not found[0].is_loss))
            check_alike(found, higher, locate)
            runs = found
            _remark(runs, results, higher, locate)
    arguments = run_arguments(results, runs, higher, problems, locate)
    given: dict[str, Given] = {}
    for key in (key for key in MEASURES if key in results):
        with located(problems, locate):
            if value := read_given(key, results[key]):
                given[key] = value
    if "mac_per_pass" in results:
        with located(problems, locate):
            vector(results["mac_per_pass"], ("mac_per_pass",))

    unit = next((run.unit for run in runs if run.unit), "")
    metrics: dict[str, Computed] = {}
    left_out: dict[str, str] = {}
    for name, metric in METRICS.items():
        with located(problems, locate):
            try:
                is_of_scores = "scores" in metric.inputs
                metrics[name] = _of_runs(metric, arguments, runs, unit) if is_of_scores else _of(metric, results, given)
            except UndefinedMetric as reason:
                left_out[name] = reason.problems[0].message
    problems.raise_any()

    for key in (key for key in (*PER_TASK, "ideal") if key in results and not runs):
        warn('This is not used, because there are no "scores".', locate((key,)))
    if "mac_per_pass" in results and "computational_efficiency" in left_out:
        warn('This is not used, because "mac_operations" is not given for each task.', locate(("mac_per_pass",)))
    tasks = len(runs[0].scores) if runs else 0
    fills = dict.fromkeys(given, "given in the results")
    for name, computed in metrics.items():
        fills.setdefault(METRICS[name].fills, f"computed from {' and '.join(computed.inputs)}")
    return Evaluation(
        fills={key: fills[key] for key in MEASURES if key in fills},
        files=tuple(files),
        metrics=metrics,
        given={key: compare(key, value, metrics, tasks, locate) for key, value in given.items()},
        left_out=left_out,
        printed=_printed(runs, metrics) if higher else (),
        runs=len(runs),
        tasks=tasks,
        unit=unit,
        higher_is_better=higher,
        weighted=any(np.ptp(given["test_sizes"]) > 0 for given in arguments if "test_sizes" in given),
        matrix=sum((run.scores for run in runs[1:]), runs[0].scores) / len(runs) if runs else None,
    )


def _remark(runs: list[Run], results: Mapping[str, Any], higher: bool, locate: Locator) -> None:
    """Say what was assumed in reading. What holds for several files is said once."""
    remarks: dict[tuple[bool, str], dict[str | None, None]] = {}
    for run in runs:
        found = [(False, remark) for remark in run.remarks]
        if run.is_loss and "higher_is_better" not in results:
            found.append((False, "The scores are named as losses, so lower is read as better."))
        if run.is_plain and choice_of(results["scores"]).rows is None and looks_transposed(run.scores, higher):
            found.append((True, TRANSPOSED))
        peaks = np.fmax.reduce(run.scores, axis=1)
        if higher and ((peaks > 0) & (peaks < 1)).any() and (peaks > 10).any():
            found.append((True, "Some rows look like fractions and others like percent. Write all in one unit."))
        for remark in found:
            remarks.setdefault(remark, {})[run.place.file] = None
    for (is_warning, message), files in remarks.items():
        first = next(iter(files))
        place = Place(first + (f" and {len(files) - 1} more" if len(files) > 1 else "")) if first else None
        (warn if is_warning else notice)(message, place or locate(("scores",)))


def _of_runs(metric: Metric, arguments: list[dict[str, Any]], runs: list[Run], unit: str) -> Computed:
    if lacking := [key for key in metric.inputs if not any(key in given for given in arguments)]:
        raise undefined(f"It needs {' and '.join(lacking)}.")
    values, terms = [], []
    for run, given in zip(runs, arguments, strict=True):
        try:
            for key in (*metric.inputs, *metric.options):
                if key not in given and any(key in other for other in arguments):
                    raise undefined(f"It needs {key}.")
            used = {key: given[key] for key in (*metric.inputs, *metric.options) if key in given}
            if metric.first_task is None:
                values.append(metric.function(**used))
            else:
                terms.append(metric.function(**used, per_task=True))
                values.append(float(terms[-1].mean()))
        except UndefinedMetric as reason:
            message = reason.problems[0].message
            is_common = len(runs) == 1 or run is runs[0]
            raise undefined(message if is_common else f"{message[:-1]} in {run.where}.") from None
    per_task: list[Value | None] = []
    if metric.first_task is not None:
        per_task = [None] * len(runs[0].scores)
        for task, column in enumerate(np.transpose(terms).tolist(), metric.first_task):
            per_task[task] = _summary(column)
    shown_unit = PERCENT if metric.unit == "score" and unit == PERCENT else ""
    return Computed(_summary(values), metric.inputs, shown_unit, tuple(map(_tidy, values)), tuple(per_task))


def _of(metric: Metric, results: Mapping[str, Any], given: Mapping[str, Given]) -> Computed:
    """A metric that does not come from the score matrix, and so is the same for all runs."""
    name, first = metric.name, results.get(metric.inputs[0])
    parent: tuple[str, ...] = ()
    if name == "codelength" and first is not None:
        arguments, parent = dict(first), (name,)
    elif name == "openness" and isinstance(first, Mapping) and first.keys() & CLASS_COUNTS:
        for key in (key for key in CLASS_COUNTS if key not in first):
            raise bad((name,), f'The key "{key}" is missing.', "Give the numbers of classes train, test and target.")
        arguments, parent = {key: first[key] for key in CLASS_COUNTS}, (name,)
    elif name == "openness" and name in given and isinstance(probability := given[name].value, float):
        std = given[name].std
        return Computed(Value(probability, std if isinstance(std, float) else None), metric.inputs, given[name].unit)
    else:
        arguments = {key: given[key].value if key in given else results.get(key) for key in metric.inputs}
        lacking = [key for key in metric.inputs if key not in (given if key in MEASURES else results)]
        lacking += [key for key, value in arguments.items() if isinstance(value, float)]
        if name == "openness":
            raise undefined("It needs openness as a probability, or as train, test and target.")
        if lacking:
            raise undefined(f"It needs {' and '.join(lacking)}{'' if name == 'codelength' else ' for each task'}.")
        if len({given[key].unit for key in metric.inputs if key in given} - {""}) > 1:
            raise undefined(f"It needs {' and '.join(metric.inputs)} in the same unit.")
        if "mac_per_pass" in arguments and given["mac_operations"].unit:
            notice(f"mac_per_pass is read in the unit of mac_operations, {given['mac_operations'].unit}.")
    try:
        return Computed(Value(_tidy(metric.function(**arguments))), metric.inputs, metric.unit)
    except BadValue as raised:
        raised.paths = tuple(
            (path[0], "value", *path[1:]) if isinstance(results.get(str(path[0])), Mapping) else (*parent, *path)
            for path in raised.paths
        )
        raise


def _summary(values: Sequence[float]) -> Value:
    return Value(_tidy(statistics.fmean(values)), _tidy(statistics.stdev(values)) if len(values) > 1 else None)


def _tidy(value: float) -> float:
    """Without the noise of binary arithmetic, such as −15.000000000000002, 1e-17 and −0.0."""
    return float(f"{value:.12g}") if abs(value) > 1e-13 else 0.0


def _printed(runs: list[Run], metrics: Mapping[str, Computed]) -> tuple[Printed, ...]:
    found = []
    for k, run in enumerate(runs):
        for figure in run.figures:
            if figure.metric not in metrics or not np.isfinite(figure.value):
                continue
            ours, reason = metrics[figure.metric].per_run[k], figure.convention
            if abs(ours - figure.value) <= figure.rounding:
                continue
            low, high = figure.expected or (ours, ours)
            if not low - figure.rounding <= figure.value <= high + figure.rounding:
                reason = "no known convention explains this"
                message = f"The file prints {figure.name} {figure.value:g}, but its scores give {ours:.6g}"
                warn(f"{message}, and {reason}. Check that both belong to the same run.", run.place)
            found.append(Printed(run.where, figure.name, figure.value, figure.metric, ours, reason))
    return tuple(found)
