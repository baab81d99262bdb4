"""Score matrices as a grid of heat maps that fits one page, each beside its tasks' curves while there is room."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from compass._base.errors import Place, error
from compass._base.notices import notice
from compass._layout.plots.canvas import Box, Canvas, Look, check_height, check_width, extent, lines_of
from compass._layout.plots.heat_map import BAR, block, colour_bar, depth_of_columns, heat_map
from compass._layout.plots.scale import Scale
from compass._layout.plots.task_curves import CURVES, NAMED, POINTS, TO_NAME, score_axis, task_curves
from compass._layout.scene import Scene
from compass._model.label import Label, Span
from compass._model.method import Method
from compass._model.results import PERCENT, Evaluation
from compass._model.venues import NO_VENUE, Venue
from compass.metrics._checks import Array

_MOST = 60
_GAP, _LARGEST = 9.0, 170.0
_LONGEST_NAME = 9
"""In sizes of its text."""
_STEPS, _TASKS = "After training task", "Evaluated task"


@dataclass(frozen=True, eq=False)
class Matrix:
    """One method on one benchmark. Each of its runs has a matrix."""

    method: Label
    benchmark: Label
    found: Evaluation

    @cached_property
    def scores(self) -> Array:
        """The mean by the place of a task in each run's own order, with NaN where any run lacks the cell."""
        return np.asarray(np.mean([run.matrix for run in self.found.runs if run.matrix is not None], axis=0))

    @cached_property
    def ends(self) -> tuple[float, float]:
        return float(np.nanmin(self.scores)), float(np.nanmax(self.scores))

    @property
    def names(self) -> tuple[str, ...]:
        """Empty if the tasks are merely counted, or if the runs put different tasks in one place."""
        first = self.found.runs[0]
        return first.tasks if first.naming == "names" and not self.found.orders_differ else ()

    @property
    def kind(self) -> tuple[bool, bool]:
        """Matrices of one kind share a scale, or equal colours would mean different scores."""
        return self.found.higher_is_better, self.ends[1] <= 1

    @property
    def title(self) -> Label:
        return _listed([self.method, self.benchmark], ",")


@dataclass(frozen=True)
class _Plan:
    columns: int
    has_curves: bool
    names: dict[Matrix, tuple[str, ...]]
    titles: list[list[Label]]
    left: float
    """The margin of the whole grid."""
    labels: float
    """The width of the labels at a heat map's rows."""
    pitch: float
    """From one column to the next."""
    side: float


def has_matrix(found: Evaluation) -> bool:
    matrices = [run.matrix for run in found.runs if run.matrix is not None]
    return 0 < len(matrices) == len(found.runs) and not np.isnan(sum(matrices)).all()


def plot(methods: Sequence[Method], width: float, venue: Venue | None = None) -> Scene:
    shown = [
        Matrix(method.label, Label.plain(name), found)
        for method in methods
        for name, found in method.results.benchmarks.items()
        if has_matrix(found)
    ]
    return matrices(shown, width, venue or NO_VENUE)


def matrices(shown: Sequence[Matrix], width: float, venue: Venue = NO_VENUE, place: Place | None = None) -> Scene:
    if not shown:
        fix = 'Add a matrix as "scores" under "results", or name a result file. A curve alone has no matrix.'
        raise error("No entry has scores to plot.", fix, place)
    fewer = "Plot fewer entries or benchmarks at a time."
    if len(shown) > _MOST:
        raise error(f"There are {len(shown)} score matrices, and a plot holds {_MOST}.", fewer, place)
    check_width(width, place)
    look = Look.of(venue)
    scales = {}
    for kind in dict.fromkeys(matrix.kind for matrix in shown):
        lows, highs = zip(*(matrix.ends for matrix in shown if matrix.kind == kind), strict=True)
        scales[kind] = Scale.around(min(lows), max(highs))
    plan = _best_plan(shown, width, look)

    canvas = Canvas(look, width)
    top = _draw_grid(canvas, shown, plan, scales)
    if not plan.has_curves:
        for kind, scale in scales.items():
            top = _draw_scale(canvas, [matrix for matrix in shown if matrix.kind == kind], shown, scale, top)
    for line in _small_print(shown, plan, width, look):
        top -= 1.2 * look.tick
        canvas.write(line, (0, top), look.tick, width, anchor="start", color=look.ink)
    top -= 0.3 * look.tick
    check_height(-top, look, fewer, place)
    if not plan.has_curves and -top <= look.height:
        notice("The plot shows the heat maps alone, since the tasks' curves would not fit on the page.", place)
    about = "A heat map with a row for each step of training and a column for each task"
    about += ", and each task's curve." if plan.has_curves else "."
    return canvas.scene(top, f"Scores of {', '.join(matrix.title.text for matrix in shown)}", about)


def _best_plan(shown: Sequence[Matrix], width: float, look: Look) -> _Plan:
    """Curves if they can be read, else the largest heat maps. Names, unless they cost much of a heat map's size."""

    def plan_for(columns: int, *, has_curves: bool) -> _Plan:
        numbered = _plan(shown, width, look, columns, has_curves, {})
        names = {m: m.names for m in shown if m.names and _widest(m.names, look) <= _LONGEST_NAME * look.tick}
        while names:
            named = _plan(shown, width, look, columns, has_curves, names)
            fitting = {m: tasks for m, tasks in names.items() if named.side / len(tasks) >= 1.15 * look.tick}
            if fitting == names:
                return named if named.side >= max(0.7 * numbered.side, least[has_curves]) else numbered
            names = fitting
        return numbered

    least = {True: 7.6 * look.axis, False: 4.5 * look.axis}
    with_curves = max((plan_for(n, has_curves=True) for n in (1, 2)[: len(shown)]), key=lambda plan: plan.side)
    if with_curves.side >= least[True]:
        return with_curves
    plans = [plan_for(n, has_curves=False) for n in range(1, min(len(shown), int(width // least[False])) + 1)]
    benchmarks = len({matrix.benchmark for matrix in shown})

    def merit(plan: _Plan) -> float:
        is_regular = plan.columns % benchmarks == 0 and len(shown) % benchmarks == 0
        return (
            plan.side
            * (1.3 if is_regular else 1)
            * (1.3 if plan.names else 1)
            / math.ceil(len(shown) / plan.columns) ** 0.6
        )

    if readable := [plan for plan in plans if plan.side >= least[False]]:
        return max(readable, key=merit)
    widest = max((plan for plan in plans if plan.pitch - plan.labels - _GAP >= least[False]), key=lambda p: p.columns)
    return replace(widest, side=least[False])


def _plan(
    shown: Sequence[Matrix],
    width: float,
    look: Look,
    columns: int,
    has_curves: bool,
    names: dict[Matrix, tuple[str, ...]],
) -> _Plan:
    """The largest heat maps that the width and the page allow in so many columns."""
    labels = 3 + max(_widest(names.get(matrix) or (str(len(matrix.scores)),), look) for matrix in shown)
    title_of_rows = 1.5 * look.axis
    left = 0 if has_curves else title_of_rows
    pitch = (width - 1 - left + _GAP) / columns
    if has_curves:
        labels += title_of_rows
        beside = 7 * look.axis + max(_widest(_curve_names(m, names, pitch), look) for m in shown)
        side = min(0.35 * pitch - 9, (pitch - _GAP - labels - beside) / 1.9, _LARGEST)
        titles = [lines_of(matrix.title, look.title, pitch - _GAP) for matrix in shown]
    else:
        # Larger cells than these would show no more.
        side = min(pitch - _GAP - labels, max(10, min(3 * max(len(m.scores) for m in shown), 18)) * look.axis * 0.9)
        parts = [[m.method] if _common_benchmark(shown) else [m.method, m.benchmark] for m in shown]
        titles = [[line for part in own for line in lines_of(part, look.axis, pitch - _GAP)] for own in parts]
    plan = _Plan(columns, has_curves, names, titles, left, labels, pitch, max(side, 1))
    rows = range(0, len(shown), columns)
    bars = 0 if has_curves else len({matrix.kind for matrix in shown})
    for _ in range(3):  # Smaller heat maps may need slanted names and more small print, which take room in turn.
        around = sum(_above(plan, start, look) + _below(plan, shown[start : start + columns], look) for start in rows)
        foot = (
            2 * look.axis + bars * _scale_height(look) + 1.2 * look.tick * len(_small_print(shown, plan, width, look))
        )
        around += _heading_height(shown, plan, look)
        plan = replace(plan, side=max(1, min(plan.side, (look.height - around - foot - 0.3 * look.tick) / len(rows))))
    return plan


def _common_benchmark(shown: Sequence[Matrix]) -> Label | None:
    """The benchmark's heading, if all have the same. It then stands once, above the grid."""
    return shown[0].benchmark if {m.benchmark for m in shown} == {shown[0].benchmark} - {Label(())} else None


def _heading_height(shown: Sequence[Matrix], plan: _Plan, look: Look) -> float:
    return 1.4 * look.title if _common_benchmark(shown) and not plan.has_curves else 0


def _widest(names: Sequence[str], look: Look) -> float:
    return max((extent(name, look.tick) for name in names), default=0)


def _curve_names(matrix: Matrix, names: dict[Matrix, tuple[str, ...]], pitch: float) -> tuple[str, ...]:
    count = len(matrix.scores)
    numbers = tuple(f"Task {number}" if pitch > 300 else str(number) for number in range(1, min(count, NAMED) + 1))
    return () if count > NAMED else names.get(matrix, numbers)


def _above(plan: _Plan, start: int, look: Look) -> float:
    """The height of the titles in the row that begins with this matrix, and of the gap above them."""
    size = look.title if plan.has_curves else look.axis
    return (4 if start else 0) + 1.15 * size * max(map(len, plan.titles[start : start + plan.columns])) + 0.55 * size


def _below(plan: _Plan, row: Sequence[Matrix], look: Look) -> float:
    return max(depth_of_columns(plan.names.get(m, ()), plan.side / len(m.scores), look.tick) for m in row)


def _scale_height(look: Look) -> float:
    return BAR + 1.5 * look.tick + 6


def _draw_grid(canvas: Canvas, shown: Sequence[Matrix], plan: _Plan, scales: dict[tuple[bool, bool], Scale]) -> float:
    look, top = canvas.look, -_heading_height(shown, plan, canvas.look)
    # Heat maps that the page's height has made small move together, in the middle.
    pitch = plan.pitch
    if not plan.has_curves:
        titles = max((extent(line, look.axis) for title in plan.titles for line in title), default=0)
        pitch = min(pitch, max(plan.labels + plan.side + _GAP, titles) + _GAP)
    indent = (plan.pitch - pitch) * plan.columns / 2
    for start in range(0, len(shown), plan.columns):
        row = shown[start : start + plan.columns]
        top -= _above(plan, start, look) + plan.side
        below = _below(plan, row, look)
        for column, matrix in enumerate(row):
            edge = indent + plan.left + column * pitch
            box = Box(edge + plan.labels, top, plan.side, plan.side)
            heat_map(canvas, box, matrix.scores, scales[matrix.kind], plan.names.get(matrix, ()))
            for number, line in enumerate(reversed(plan.titles[start + column])):
                size = look.title if plan.has_curves else look.axis
                y, room = box.top + (0.6 + 1.15 * number) * size, pitch - _GAP
                if plan.has_curves:
                    canvas.write(line, (edge, y + 1), size, room, anchor="start")
                else:
                    half = min(room, extent(line, size)) / 2
                    x = max(half, min(box.at(0.5, 0)[0], canvas.width - half))
                    canvas.write(line, (x, y - 1), size, room)
            if plan.has_curves:
                curves = _draw_curves(canvas, matrix, box, plan, scales[matrix.kind])
                if start + column + plan.columns >= len(shown):
                    canvas.write(_TASKS, (box.at(0.5, 0)[0], top - below - look.axis), look.axis)
                    canvas.write(_STEPS, (curves.at(0.5, 0)[0], top - below - look.axis), look.axis)
        top -= below
    if not plan.has_curves:
        canvas.write(_STEPS, (indent + look.axis, top / 2), look.axis, -top, angle=90)
        middle = indent + plan.left + (plan.labels * 2 + plan.side + (plan.columns - 1) * pitch) / 2
        canvas.write(_TASKS, (middle, top - 1.1 * look.axis), look.axis)
        if heading := _common_benchmark(shown):
            canvas.write(heading, (middle, -look.title), look.title, 2 * min(middle, canvas.width - middle))
    return top - 2 * look.axis


def _draw_curves(canvas: Canvas, matrix: Matrix, heat: Box, plan: _Plan, scale: Scale) -> Box:
    look, edge = canvas.look, heat.left - plan.labels
    middle, count = heat.at(0, 0.5)[1], len(matrix.scores)
    canvas.write(_STEPS, (edge + 0.85 * look.axis, middle), look.axis, angle=90)
    canvas.write(_score_name([matrix]), (heat.right + 2 * look.axis, middle), look.axis, angle=90)
    left = heat.right + 2.6 * look.axis + _widest([scale.tick_text(tick) for tick in scale.ticks], look) + 3 + BAR
    names = _curve_names(matrix, plan.names, plan.pitch) if (count - 1) * look.tick <= plan.side else ()
    box = Box(left, heat.bottom, edge + plan.pitch - _GAP - TO_NAME - _widest(names, look) - left, heat.height)
    score_axis(canvas, box, scale)
    task_curves(canvas, box, matrix.scores, scale, plan.names.get(matrix, ()), names)
    return box


def _draw_scale(canvas: Canvas, alike: Sequence[Matrix], shown: Sequence[Matrix], scale: Scale, top: float) -> float:
    look = canvas.look
    name = _about(alike, shown, _score_name(alike))
    length = min(0.55 * canvas.width, max(120, len(scale.ticks) * (_widest([scale.tick_text(scale.high)], look) + 5)))
    room = min(extent(name, look.axis), canvas.width - length - 4 * look.tick)
    bar = Box((canvas.width - length + room) / 2, top - 2 - BAR, length, BAR)
    canvas.write(name, (bar.left - 1.2 * look.tick, bar.bottom), look.axis, room, anchor="end")
    colour_bar(canvas, bar)
    every = math.ceil(len(scale.ticks) * (_widest([scale.tick_text(t) for t in scale.ticks], look) + 2) / length)
    for tick in scale.ticks[::every]:
        canvas.tick(scale.tick_text(tick), (bar.at(scale.share(tick), 0)[0], bar.bottom - 2 - 0.5 * look.tick))
    return top - _scale_height(look)


def _score_name(alike: Sequence[Matrix]) -> str:
    return "Score (%)" if all(matrix.found.unit == PERCENT for matrix in alike) else "Score"


def _small_print(shown: Sequence[Matrix], plan: _Plan, width: float, look: Look) -> list[Label]:
    """Each remark once, with the matrices that it is about."""
    remarks: dict[str, list[Matrix]] = {}
    for matrix in shown:
        for remark in _remarks(matrix, plan):
            remarks.setdefault(remark, []).append(matrix)
    key = f"Frames {'and markers ' if plan.has_curves else ''}show a task’s score just after its training"
    if plan.has_curves and any(not np.isnan(m.scores[np.triu_indices(len(m.scores), 1)]).all() for m in shown):
        key += "; dashes show the time before it"
    sentences = [_about(some, shown, remark) for remark, some in remarks.items()]
    return lines_of(_listed([Label.plain(f"{key}."), *sentences], ""), look.tick, width / 1.05)


def _remarks(matrix: Matrix, plan: _Plan) -> list[str]:
    found, tasks = matrix.found, len(matrix.scores)
    remarks = [f"Mean of {len(found.runs)} runs."] if len(found.runs) > 1 else []
    if not found.higher_is_better:
        remarks.append("Lower is better.")
    if found.orders_differ:
        remarks.append("The runs’ orders differ, so task 1 is whichever a run trains first.")
    if (merged := block(tasks, plan.side)) > 1:
        remarks.append(f"A cell is the mean of up to {merged} steps and tasks.")
    if plan.has_curves and tasks > CURVES:
        thinned = f", at one step in {math.ceil(tasks / POINTS)}" if tasks > POINTS else ""
        remarks.append(f"Curves of {CURVES} of the {tasks} tasks{thinned}.")
    return remarks


def _about(some: Sequence[Matrix], shown: Sequence[Matrix], words: str) -> Label:
    """The words, after the shortest list of benchmarks, methods or titles that names these matrices and no others."""
    if len(some) == len(shown):
        return Label.plain(words)
    names = [matrix.title for matrix in some]
    for part in ("method", "benchmark"):
        own = list(dict.fromkeys(getattr(matrix, part) for matrix in some))
        if all(name.spans for name in own) and sum(getattr(matrix, part) in own for matrix in shown) == len(some):
            names = own
    return _listed([_listed(names, ";"), Label.plain(words)], ":")


def _listed(labels: Sequence[Label], mark: str) -> Label:
    between = (*Label.plain(mark).spans, Span(" ", " ", gap=True))
    spans = [span for label in labels if label.spans for span in (*between, *label.spans)]
    return Label(tuple(spans[len(between) :]))
