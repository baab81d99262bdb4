"""The plot shows each score where its axes say."""

import random

import pytest

from compass._base.errors import CompassError
from compass._build.loading import read_inputs
from compass._build.metrics_outputs import plot_scene
from compass._layout import text
from compass._render.export import scene_bytes
from tests.helpers.results import SCORES, with_results
from tests.helpers.tex import pdflatex


def test_rows_are_time_and_run_downwards():
    scene = plot_scene(with_results({"scores": SCORES}))
    written = [line for line in scene.texts if line.anchor == "middle" and len(line.label.text) == 2]
    written.sort(key=lambda line: (-line.at[1], line.at[0]))
    assert [int(line.label.text) for line in written] == [score for row in SCORES for score in row]


def test_a_curve_passes_through_its_task_s_scores_on_the_axis():
    scene = plot_scene(with_results({"scores": SCORES}))
    layers = {layer.name: layer for layer in scene.layers}
    low, high = (layers["grid"].paths[k].start[1] for k in (0, -1))
    assert {"0", "100"} <= {line.label.text for line in scene.texts}

    def scores(name):
        [path] = layers[name].paths
        return [100 * (y - low) / (high - low) for _, y in (path.start, *(step[0] for step in path.steps))]

    assert scores("task 1") == pytest.approx([60, 80, 50])
    assert scores("task 3, before its training") == pytest.approx([10, 40, 90])


def test_a_higher_score_is_darker_and_a_missing_one_is_not_painted():
    scene = plot_scene(with_results({"scores": [[10], [50, 90]]}))
    painted = sorted(
        (layer.fill.contrast, path.start) for layer in scene.layers if layer.name == "cells" for path in layer.paths
    )
    first, below, last = (corner for _, corner in painted)
    assert (below[0], below[1] < first[1], last[0] > below[0]) == (first[0], True, True)


@pytest.mark.parametrize("tasks", [1, 2, 7, 10, 11, 60, 400])
@pytest.mark.parametrize(("width", "factor"), [(234, 1), (396, 100), (396, -1e6), (480, 0)])
def test_all_text_stays_inside_and_names_stay_apart(tasks, width, factor):
    rng = random.Random(tasks)
    matrix = [[factor * rng.uniform(0.5, 0.51) for _ in range(tasks)] for _ in range(tasks)]
    scene = plot_scene(
        with_results({"scores": {"values": matrix, "zeros": "measured"}}, labels=("long name " * 12,)), width
    )
    for line in (line for line in scene.texts if not line.angle):
        extent = text.width(line.label, line.size)
        left = line.at[0] - extent * {"start": 0, "middle": 0.5, "end": 1}[line.anchor]
        assert scene.low[0] <= left <= left + extent <= scene.high[0]
        assert scene.low[1] < line.at[1] < scene.high[1] - 0.7 * line.size
    names = sorted(line.at[1] for line in scene.texts if line.anchor == "start" and line.at[0] > width / 2)
    assert len(names) == (tasks if tasks <= 10 else 0)
    assert all(names[k + 1] - names[k] > 6 for k in range(len(names) - 1))
    assert sum(len(layer.paths) for layer in scene.layers) < 3000


def test_the_plot_goes_through_the_back_ends(tmp_path):
    scene = plot_scene(with_results({"scores": SCORES}, {"memory": 1}, {"scores": [[0.5], [0.2, 0.9]]}))
    assert scene_bytes(scene, ".png").startswith(b"\x89PNG")
    (tmp_path / "plot.tex").write_bytes(scene_bytes(scene, ".tex"))
    preamble = r"\documentclass{article}\usepackage{tikz}\setlength\textwidth{5.5in}"
    assert "Overfull" not in pdflatex(preamble, r"\input{plot}")


@pytest.mark.parametrize(("venue", "inches"), [("eccv", 4.8), ("icml", 5.5), ("arxiv", 5.5)])
def test_the_plot_is_no_wider_than_the_venue_s_text(venue, inches):
    entries = [{"label": "Ours", "results": {"scores": SCORES}}]
    assert plot_scene(read_inputs([{"figure": {"venue": venue}, "entries": entries}])).width == 72 * inches


def test_no_scores_no_plot():
    with pytest.raises(CompassError, match="No entry has scores"):
        plot_scene(with_results({"memory": 1}))
