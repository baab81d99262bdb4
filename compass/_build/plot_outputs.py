"""The results of methods as the inputs of the two plots: the curves and the matrices."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from compass._base.errors import Place, error
from compass._base.notices import warn
from compass._layout.plots.curves import Curve, Panel, curves
from compass._layout.plots.line_style import Line
from compass._layout.plots.matrices import matrices
from compass._layout.plots.matrix import Matrix, has_matrix
from compass._layout.scene import Scene
from compass._model.colors import Color
from compass._model.label import Label
from compass._model.method import Method
from compass._model.results import FRACTION, PERCENT, Evaluation, Value
from compass._model.run import Run
from compass._model.spread import spread as half_width
from compass._model.venues import NO_VENUE, Venue
from compass._tables.reported import reported
from compass.metrics._checks import Array

_FINAL = ("last_performance", "average_performance")
"""What a bound's level is taken from. The first is the score on all data, as the curves are."""


def has_curve(method: Method, benchmark: str) -> bool:
    """Whether the curves show the method's score at more than its last step."""
    found = method.on(benchmark)
    return found is not None and _has_curve(found)


def in_curves(method: Method, benchmark: str) -> bool:
    found = method.on(benchmark)
    return found is not None and (_has_curve(found) or (method.is_bound and _level(found) is not None))


def in_matrices(method: Method, benchmark: str) -> bool:
    found = method.on(benchmark)
    return found is not None and has_matrix(found)


def curves_scene(
    methods: Sequence[Method],
    looks: Sequence[tuple[Color, str]],
    benchmarks: Mapping[str, Label],
    *,
    width: float,
    venue: Venue | None = None,
    percent: bool = False,
    spread: str = "std",
    label: Label | None = None,
    place: Place | None = None,
) -> Scene:
    """`looks` are the methods' colours and shapes, and `benchmarks` the panels' headings by name."""
    lines = [Line(method.label, *look, method.is_bound) for method, look in zip(methods, looks, strict=True)]
    panels = []
    for name, heading in benchmarks.items():
        shown = [
            (method, line, found)
            for method, line in zip(methods, lines, strict=True)
            if (found := method.on(name)) and in_curves(method, name)
        ]
        if any(_has_curve(found) for _, _, found in shown):
            panels.append(_panel(shown, heading, percent, spread, label, place))
    if not panels:
        fix = 'Give "scores" under "results": a matrix or a curve of two steps or more. Final values make no curve.'
        raise error("No entry has a score after each step.", fix, place)
    drawn = {curve.line for panel in panels for curve in panel.curves}
    return curves(panels, [line for line in lines if line in drawn], width, venue or NO_VENUE, place)


def matrices_scene(
    methods: Sequence[Method],
    benchmarks: Mapping[str, Label] | None = None,
    *,
    width: float,
    venue: Venue | None = None,
    place: Place | None = None,
) -> Scene:
    """Without `benchmarks`, each method's own are shown under their names."""
    shown = []
    for method in methods:
        own = {name: Label.plain(name) for name in method.results.benchmarks}
        for name, heading in (own if benchmarks is None else benchmarks).items():
            if (found := method.on(name)) and has_matrix(found):
                shown.append(Matrix(method.label, heading, found))
    return matrices(shown, width, venue or NO_VENUE, place)


def _panel(
    shown: Sequence[tuple[Method, Line, Evaluation]],
    heading: Label,
    percent: bool,
    spread: str,
    label: Label | None,
    place: Place | None,
) -> Panel:
    drawn, units, counts, directions = [], {}, {}, {}
    for method, line, found in shown:
        factor = found.percent_factor(method.place) if percent else 1
        if _has_curve(found):
            curve = _curve(line, found, spread)
            counts[str(len(curve.means))] = method
            if found.weighted and any(run.curve is None and run.test_sizes is None for run in found.runs):
                warn('Only some of the runs are weighted by their test sizes. Give "test_sizes" for all.', method.place)
        else:
            value, runs = _level(found) or (Value(np.nan), 0)
            curve = Curve(line, (value.mean,), (half_width(value.std, runs, spread) or 0,), is_level=True)
        means, spreads = (tuple(factor * value for value in values) for values in (curve.means, curve.spreads))
        drawn.append(replace(curve, means=means, spreads=spreads))
        directions[found.higher_is_better] = method
        if found.scale:
            units[PERCENT if percent else found.scale] = method

    where = f" on {heading.text}" if heading.text else ""
    if len(directions) > 1:
        message = f"{directions[False].label.text} has losses{where}, and {directions[True].label.text} has not."
        warn(f'{message} They share one axis; check "higher_is_better".', place)
    if {FRACTION, PERCENT} <= units.keys():
        message = f"{units[FRACTION].label.text} has fractions{where}, and {units[PERCENT].label.text} has percent."
        warn(f'{message} They share one axis; set "percent" to true.', place)
    if len(counts) > 1:
        listed = ", ".join(f"{method.label.text} has {count}" for count, method in counts.items())
        warn(f"The curves{where} have different numbers of tasks: {listed}.", place)
    axis = label or Label.plain("Score" if True in directions else "Score, lower is better")
    if units.keys() == {PERCENT} and "%" not in axis.text:
        axis = Label((*axis.spans, *Label.plain(" (%)").spans))
    return Panel(heading, axis, tuple(drawn))


def _on_seen(run: Run) -> Array:
    """The score on all data seen after each step, with NaN where a task that was seen lacks its score."""
    if run.curve is not None:
        return run.curve
    if run.matrix is None:
        return np.full(len(run.tasks), np.nan)
    weights = np.ones(len(run.matrix)) if run.test_sizes is None else run.test_sizes
    return np.asarray(np.tril(run.matrix) @ weights / weights.cumsum())


def _has_curve(found: Evaluation) -> bool:
    return bool(found.runs) and bool(np.isfinite(sum(map(_on_seen, found.runs), np.zeros(1))[:-1]).any())


def _curve(line: Line, found: Evaluation, spread: str) -> Curve:
    """The mean curve. A step that one run lacks is a gap, since the mean of the other runs would not be comparable."""
    runs = np.array([_on_seen(run) for run in found.runs])
    deviations = runs.std(axis=0, ddof=1) if len(runs) > 1 else np.zeros(runs.shape[1])
    spreads = (half_width(deviation, len(runs), spread) or 0 for deviation in deviations.tolist())
    return Curve(line, tuple(runs.mean(axis=0).tolist()), tuple(spreads))


def _level(found: Evaluation) -> tuple[Value, int] | None:
    """A final score, and its number of runs."""
    for name in _FINAL:
        if (final := reported(found, name)) and final.value:
            return final.value, final.runs
    return None
