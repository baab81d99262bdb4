"""Each method's score matrix as a heat map, beside the curve of each task over time.

The colour bar stands on the curves' axis, so that one scale serves both.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np

from compass._base.errors import error
from compass._layout import text
from compass._layout.geometry import SHAPES, marker, polyline
from compass._layout.plots.scale import SHADES, Scale, blend, heat, round_step
from compass._layout.scene import Layer, Path, Point, Scene, Text
from compass._model.colors import PALETTE, WHITE, Color
from compass._model.label import Label
from compass._model.method import Method
from compass._model.results import PERCENT, Evaluation
from compass.metrics._checks import Array

_WIDTHS = (216, 1440)
_METHODS, _BLOCKS, _POINTS, _CURVES = 30, 50, 150, 20
_NAMED = 10
"""More names would crowd each other. A curve is then known by the step at which its marker stands."""
_TITLE, _AXIS, _TICK = 9, 8, 7
_LEFT, _BELOW, _BAR = 28.0, 25.0, 5.0
_INK, _RULE = Color("#555555"), Color("#DDDDDD")
_ORDERED = (PALETTE[0], PALETTE[2], PALETTE[1], PALETTE[3])


@dataclass
class _Canvas:
    layers: list[Layer] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)

    def write(self, words: str, at: Point, size: float, **style: Any) -> None:
        label = Label.plain(words)
        self.texts.append(Text(label, at, size, 1.15 * text.width(label, size), **style))


@dataclass(frozen=True)
class _Box:
    left: float
    bottom: float
    width: float
    height: float

    def at(self, x: float, y: float) -> Point:
        return self.left + x * self.width, self.bottom + y * self.height

    def part(self, x0: float, y0: float, x1: float, y1: float, note: str = "") -> Path:
        return polyline([self.at(x0, y0), self.at(x1, y0), self.at(x1, y1), self.at(x0, y1)], closed=True, note=note)


def plot(methods: Sequence[Method], width: float) -> Scene:
    shown = [
        (method.label.on(name), found, matrix)
        for method in methods
        for name, found in method.results.benchmarks.items()
        if (matrix := _mean_matrix(found)) is not None
    ]
    if not shown:
        fix = 'Add a matrix as "scores" under "results", or name a result file. A curve alone has no matrix.'
        raise error("No entry has scores to plot.", fix)
    if len(shown) > _METHODS:
        raise error(f"{len(shown)} entries have scores, and a plot holds {_METHODS}.", "Plot fewer at a time.")
    if not _WIDTHS[0] <= width <= _WIDTHS[1]:
        raise error(f"A plot cannot be {width / 72:g} in wide.", "Choose a width from 3 to 20 in.")
    canvas, top = _Canvas(), -2.0
    side = 0.35 * width - 6
    ranges = [(float(np.nanmin(matrix)), float(np.nanmax(matrix))) for _, _, matrix in shown]
    kinds = [(found.higher_is_better, high <= 1) for (_, found, _), (_, high) in zip(shown, ranges, strict=True)]
    for (label, found, matrix), kind in zip(shown, kinds, strict=True):
        # Methods in one unit share a scale, or equal colours would mean different scores.
        alike = [ends for ends, other in zip(ranges, kinds, strict=True) if other == kind]
        scale = Scale.around(min(low for low, _ in alike), max(high for _, high in alike))
        for line in text.wrap(label.with_citations(lambda _: ""), _TITLE, width - 20):
            top -= _TITLE + 1
            canvas.texts.append(Text(line, (2, top + 2), _TITLE, width - 4, anchor="start"))
        start = _LEFT + side + 26 + _BAR + max(text.width(Label.plain(scale.tick_text(v)), _TICK) for v in scale.ticks)
        end = 16 + 20 * (width > 300) if len(matrix) <= _NAMED else 8
        tasks = _spread(len(matrix), _CURVES)
        top = _small_print(canvas, _caption(found, len(tasks)), top, width)
        top -= side + 8
        _heat_map(canvas, _Box(_LEFT, top, side, side), matrix, scale)
        curves = _Box(start, top, width - start - end, side)
        _score_axis(canvas, curves, scale, _LEFT + side + 18, found)
        _curves(canvas, curves, matrix, tasks, scale, "Task " * (width > 300))
        top -= _BELOW + 9
    key = "Frames and markers show a task’s score just after its training"
    if any(not np.isnan(matrix[np.triu_indices(len(matrix), 1)]).all() for _, _, matrix in shown):
        key += "; dashes show the time before it"
    top = _small_print(canvas, f"{key}.", top + 7, width)
    names = ", ".join(label.text for label, _, _ in shown)
    about = "A heat map with a row for each step of training and a column for each task, and each task's curve."
    layers, texts = tuple(canvas.layers), tuple(canvas.texts)
    return Scene((0, top - 3), (width, 0), layers, texts, title=f"Scores of {names}", description=about, kind="plot")


def _small_print(canvas: _Canvas, words: str, top: float, width: float) -> float:
    for line in text.wrap(Label.plain(words), _TICK, width - 24) if words else ():
        top -= _TICK + 1.5
        canvas.texts.append(Text(line, (2, top + 1), _TICK, width - 4, anchor="start", color=_INK))
    return top


def _mean_matrix(found: Evaluation) -> Array | None:
    """By the place of a task in each run's own order, with NaN where any run lacks the cell."""
    matrices = [run.matrix for run in found.runs if run.matrix is not None]
    if not matrices or len(matrices) < len(found.runs):
        return None
    return sum(matrices[1:], matrices[0]) / len(matrices)


def _caption(found: Evaluation, curves: int) -> str:
    tasks = len(found.tasks)
    parts = [f"Mean of {len(found.runs)} runs."] if len(found.runs) > 1 else []
    if found.orders_differ:
        parts.append("Their orders differ, so task 1 is whichever a run trains first.")
    if tasks > _BLOCKS:
        parts.append(f"A cell is the mean of up to {math.ceil(tasks / _BLOCKS)} steps and tasks.")
    if curves < tasks:
        parts.append(f"Curves of {curves} of the {tasks} tasks.")
    if tasks > _POINTS:
        parts[-1] = f"{parts[-1][:-1]}, at one step in {math.ceil(tasks / _POINTS)}."
    return " ".join(parts)


def _spread(count: int, most: int) -> list[int]:
    return sorted({round(k * (count - 1) / max(min(count, most) - 1, 1)) for k in range(min(count, most))})


def _numbers(count: int, length: float) -> list[int]:
    """The task numbers that have room along an axis."""
    step = int(round_step(max(1, count * (4 * len(str(count)) + 4) / length)))
    return sorted({*([1] if step != 2 else []), *range(step, count + 1, step)})


def _heat_map(canvas: _Canvas, box: _Box, matrix: Array, scale: Scale) -> None:
    count = len(matrix)
    edges = [*range(0, count, math.ceil(count / _BLOCKS)), count]
    sums, counts = (
        np.add.reduceat(np.add.reduceat(values, edges[:-1], axis=0), edges[:-1], axis=1)
        for values in (np.nan_to_num(matrix), (~np.isnan(matrix)).astype(np.int32))
    )
    cell = box.width / count
    size = min(
        _TICK, cell / (0.5 * max(len(scale.cell_text(end)) for end in (scale.low, scale.high - scale.step)) + 0.5)
    )
    cells: dict[int, list[Path]] = {}
    frames = []
    for i, j in np.argwhere(counts).tolist():
        value = float(sums[i, j] / counts[i, j])
        corners = edges[j] / count, 1 - edges[i + 1] / count, edges[j + 1] / count, 1 - edges[i] / count
        cells.setdefault(scale.shade(value), []).append(box.part(*corners))
        frames += [box.part(*corners)] * (i == j)
        if size >= 6:
            x, y = box.at((j + 0.5) / count, 1 - (i + 0.5) / count)
            color = WHITE if heat(scale.shade(value)).contrast > 4.5 else None
            canvas.write(scale.cell_text(value), (x, y - 0.33 * size), round(size), color=color)
    canvas.layers.append(Layer("edge of the matrix", (box.part(0, 0, 1, 1),), stroke=_RULE))
    for shade, paths in sorted(cells.items()):
        # Small cells are outlined in their own colour, or a viewer would show seams between them.
        canvas.layers.append(Layer("cells", tuple(paths), heat(shade), WHITE if cell > 10 else heat(shade)))
    canvas.layers.append(
        Layer("the diagonal", tuple(frames), stroke=Color("#111111"), line_width=0.6 if cell > 10 else 0.5)
    )
    for number in _numbers(count, box.width):
        x, y = box.at((number - 0.5) / count, 1 - (number - 0.5) / count)
        canvas.write(str(number), (x, box.bottom - 9), _TICK, color=_INK)
        canvas.write(str(number), (box.left - 3, y - 2.3), _TICK, anchor="end", color=_INK)
    canvas.write("Evaluated task", (box.at(0.5, 0)[0], box.bottom - 20), _AXIS)
    canvas.write("After training task", (8.5, box.at(0, 0.5)[1]), _AXIS, angle=90)


def _score_axis(canvas: _Canvas, box: _Box, scale: Scale, title_at: float, found: Evaluation) -> None:
    bar = _Box(box.left - _BAR, box.bottom, _BAR, box.height)
    rules = tuple(polyline([box.at(0, scale.share(tick)), box.at(1, scale.share(tick))]) for tick in scale.ticks)
    canvas.layers.append(Layer("grid", rules, stroke=_RULE))
    for shade in range(SHADES):
        # Each piece reaches to the top, under the later ones, which leaves no seams.
        canvas.layers.append(Layer("colour bar", (bar.part(0, shade / SHADES, 1, 1),), heat(shade)))
    for tick in scale.ticks:
        x, y = bar.at(0, scale.share(tick))
        canvas.write(scale.tick_text(tick), (x - 3, y - 2.3), _TICK, anchor="end", color=_INK)
    name = ("Score" if found.higher_is_better else "Score, lower is better") + " (%)" * (found.unit == PERCENT)
    canvas.write(name, (title_at, box.at(0, 0.5)[1]), _AXIS, angle=90)


def _curves(canvas: _Canvas, box: _Box, matrix: Array, tasks: list[int], scale: Scale, word: str) -> None:
    count = len(matrix)
    inset = 7 / box.width

    def at(step: int, value: float) -> Point:
        return box.at(inset + (1 - 1.5 * inset) * (step / (count - 1) if count > 1 else 0.5), scale.share(value))

    def lines(task: int, steps: list[int]) -> tuple[Path, ...]:
        """A curve stops where a score is missing, and a lone score is a dot."""
        stretches = [list(s) for missing, s in groupby(steps, lambda i: math.isnan(matrix[i, task])) if not missing]
        points = [[at(i, matrix[i, task]) for i in stretch] for stretch in stretches if stretch != [task]]
        return tuple(polyline(p) if len(p) > 1 else marker(0, p[0], 0.8) for p in points)

    is_few = count <= len(SHAPES)
    colors = PALETTE if is_few else [blend(_ORDERED, k / (len(tasks) - 1)) for k in range(len(tasks))]
    sampled = {*range(0, count, math.ceil(count / _POINTS)), count - 1}
    ends = [task for task in tasks if count <= _NAMED and not math.isnan(matrix[-1, task])]
    heights = dict(zip(ends, _apart([at(0, matrix[-1, task])[1] for task in ends], box), strict=True))
    before, after, marks = [], [], []
    for task, color in zip(tasks, colors, strict=False):
        steps = sorted({*sampled, task})
        early, late = lines(task, [i for i in steps if i <= task]), lines(task, [i for i in steps if i >= task])
        before.append(Layer(f"task {task + 1}, before its training", early, stroke=color.tint(65), dash=1.5))
        after.append(Layer(f"task {task + 1}", late, stroke=color, line_width=1.1 if is_few else 0.7))
        if not math.isnan(matrix[task, task]):
            shape = marker(task if is_few else 0, at(task, matrix[task, task]), 3.4 if is_few else 2.4)
            marks.append(Layer(f"task {task + 1}, just trained", (shape,), color, WHITE))
        if task in heights:
            (x, y), edge = at(count - 1, matrix[-1, task]), box.left + box.width
            leader = polyline([(x + 3, y), (edge + 6, heights[task])])
            before.append(Layer("line to the name", (leader,), stroke=color.tint(50)))
            canvas.write(f"{word}{task + 1}", (edge + 7.5, heights[task] - 2.3), _TICK, anchor="start", color=color)
    canvas.layers += [layer for layer in (*before, *after, *marks) if layer.paths]
    for number in _numbers(count, box.width):
        canvas.write(str(number), (at(number - 1, 0)[0], box.bottom - 9), _TICK, color=_INK)
    canvas.write("After training task", (box.at(0.5, 0)[0], box.bottom - 20), _AXIS)


def _apart(wanted: list[float], box: _Box) -> list[float]:
    """Heights as near to the wanted ones as a line's distance allows: neighbours that collide move as a block."""
    gap = min(_TICK + 0.5, box.height / max(len(wanted) - 1, 1))
    order = sorted(range(len(wanted)), key=lambda k: (wanted[k], -k))
    blocks: list[list[float]] = []
    for rank, k in enumerate(order):
        blocks.append([wanted[k] - rank * gap])
        while len(blocks) > 1 and np.mean(blocks[-2]) > np.mean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    highest = box.bottom + box.height - (len(wanted) - 1) * gap
    bases = [min(max(float(np.mean(block)), box.bottom), highest) for block in blocks for _ in block]
    placed = {k: bases[rank] + rank * gap for rank, k in enumerate(order)}
    return [placed[k] for k in range(len(wanted))]
