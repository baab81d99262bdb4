"""Other compasses."""

import itertools
import json
import math
import re
import warnings
from random import Random

import numpy as np
import pytest

import compass
from compass._build.loading import read_inputs
from compass._description.definition import read_definition
from compass._layout import text
from compass._layout.compass.figure import layout
from compass._layout.compass.frame import make_frame
from compass._layout.compass.star import spots
from compass._model.options import Options
from tests.helpers import EXAMPLES, cli, describe, random_entries, read, shared, write
from tests.helpers.picture import colored, read_marks
from tests.helpers.tex import cropped, squeezed, text_of

pytestmark = pytest.mark.filterwarnings("ignore::compass.CompassNotice")
PRUDEX = EXAMPLES / "prudex" / "definition.json"
GERMAN = EXAMPLES / "german" / "definition.json"


def items(*keys):
    return [{"key": key, "label": key} for key in keys]


def test_prudex_data_renders_unchanged_with_marks_where_its_definition_says():
    data = shared("prudex", "data.json")
    assert cli("render", data, "--definition", PRUDEX, "-o", "f.svg").stderr == "Wrote f.svg\n"
    entries = colored(json.loads(read(data))["entries"])
    compass.load(entries, definition=PRUDEX).save("f.tex", legend="none")
    axes = ["Risk_Control", "Proftability", "Explainability", "Reliability", "Diversity", "University"]
    measures = """country assert_type time_scale risk risk_adjusted extreme_market profit alpha_decay equity_curve
        profile variability rank_order t_SNE entropy correlation rolling_window""".split()  # noqa: SIM905
    for entry, (levels, marks, _) in zip(
        entries, read_marks(cropped(r"\input{f}"), 6, axes, measures, 90, by_grid=True), strict=True
    ):
        assert levels == pytest.approx({axis: value / 100 for axis, value in entry["inner_level"].items()}, abs=0.005)
        assert set(marks) == {measure for measure, mark in entry["outer_level"].items() if mark}


def test_foreign_keys_get_one_hint():
    with pytest.raises(compass.CompassError, match="--definition") as raised:
        compass.load(shared("prudex", "data.json"))
    assert len(raised.value.problems) == 1


def test_german_labels_reach_figure_key_and_comparison():
    describe({"label": "A", "inner_level": {"online": "Überwacht"}, "outer_level": {"memory": "n/a"}})
    assert "warning" not in cli("render", "vcl", "c.json", "--definition", GERMAN, "-o", "f.tex").stderr
    printed = squeezed(text_of(cropped(r"\input{f}", r"\usepackage[ngerman]{babel}")))
    assert all(word in printed for word in ("Föderiert", "unüberwacht", "entfällt"))
    assert "Mehrere Modelle" in cli("compare", "vcl", "c.json", "--definition", GERMAN).stdout


def test_extends_adds_drops_and_relabels_and_results_fill_shared_measures():
    changes = {
        "axes": [{"key": "federated", "drop": True}, {"key": "causality", "label": r"$\to$ Cause", "after": "online"}],
        "measures": [
            {"key": "forgetting", "label": "Loss & gain"},
            {"key": "backward_transfer", "drop": True},
            *items("energy"),
        ],
    }
    write("sub/d.json", {"name": "mine", "extends": "cleva-2022", **changes})
    write("sub/e.json", {"name": "again", "extends": "d.json"})
    source = describe(
        {"use": "fedweit"}, {"label": "A", "results": {"scores": [[1], [1, 1]]}}, name="sub/c.json", definition="e.json"
    )
    with pytest.warns(compass.CompassNotice, match="says nothing about causality, energy"):
        figure = compass.load(source, "vcl")
    entry = figure.entries[1]
    assert list(entry.inner_level)[:4] == ["multiple_models", "online", "causality", "open_world"]
    assert [key for key, mark in entry.outer_level.items() if mark] == ["forgetting", "per_task_metric"]
    figure.save("f.tex")
    assert "Loss&gain" in squeezed(text_of(cropped(r"\input{f}")))
    assert '"causality"' in cli("schema", "--definition", "sub/e.json").stdout
    assert "energy" in cli("metrics", source).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"axes": items("a", "b", "c", "A")}, r"axes\[3\].key: .*given twice"),
        ({"axes": [*items("a", "b"), {"key": "c", "label": "c", "aliases": ["B"]}]}, "already stands for b"),
        ({"axes": items("a", "b")}, "3 to 20"),
        ({"measures": items(*(f"m{n}" for n in range(31)))}, "0 to 30"),
        ({"extends": "d.json"}, "cycle"),
        ({"extends": "gone"}, "extends: .*neither"),
        ({"scale": {"max": 5}}, "both levels and a scale"),
        ({"levels": []}, "neither levels nor a scale"),
        ({"extends": "cleva-2022"}, "where the new levels go"),
        ({"levels": items("none")}, "no mark"),
        ({"name": "cleva-2022"}, "never changes"),
        ({"measures": [{"key": "x", "drop": True}]}, "to drop"),
        ({"measures": [{"key": "x"}]}, 'no "label"'),
        ({"measures": [{"key": "x}", "label": "x"}]}, "right form"),
        ({"measures": [{"key": "x", "label": r"\input{x}"}]}, "--raw-tex"),
        ({"measures": [{"key": "x", "label": "abc", "breaks": ["x-y"]}]}, "not a word of the label"),
    ],
)
def test_a_faulty_definition_is_a_named_error(change, message):
    write("d.json", {"name": "d", "levels": items("low", "high"), "axes": items("a", "b", "c"), **change})
    with pytest.raises(compass.CompassError, match=r"(?s)d\.json:\d+.*" + message):
        compass.load(definition="d.json")


@pytest.mark.parametrize("value", [101, -1, math.nan, "high", True])
def test_a_value_off_the_scale_is_an_error(value):
    with pytest.raises(compass.CompassError, match=r"inner_level\.diversity"):
        compass.load({"label": "A", "inner_level": {"diversity": value}}, definition=PRUDEX)


def test_inputs_of_different_definitions_do_not_merge():
    with pytest.raises(compass.CompassError, match="cleva-2022, differs from cleva-causality"):
        compass.load(EXAMPLES / "causality" / "compass.json", EXAMPLES / "minimal.json")
    with pytest.raises(compass.CompassError, match="are for cleva-2022"):
        compass.load("vcl", definition=PRUDEX)


def test_an_added_level_goes_where_it_is_listed():
    write("d.json", {"name": "d", "extends": "cleva-2022", "levels": items("weak", "supervised", "unsupervised")})
    own, listed = compass.load({"label": "A", "inner_level": {"online": 1}}, "vcl", definition="d.json").entries
    assert (own.inner_level["online"], listed.inner_level["generative"]) == ("weak", "unsupervised")


def test_tied_values_on_a_scale_stay_on_their_grid_line():
    write("d.json", {"name": "d", "axes": items("a", "b", "c"), "scale": {"max": 1}, "start_angle": 0})
    frame = make_frame(read_definition("d.json"), 234, 6)
    for own in spots(frame, [[0.5, 0, 0]] * 6):
        x, y = own[0].at
        # The sides of a triangle with a corner at (r, 0) satisfy x + √3 |y| = r.
        assert x + math.sqrt(3) * abs(y) == pytest.approx(frame.star / 2)


def random_case(seed):
    random = Random(seed)

    def labelled(prefix, count):
        words = ["of", "Risk", "data", "Memory", "transfer", "well-being", "Uncertainty", "WWW", r"$\alpha$"]
        return [
            {"key": f"{prefix}{n}", "label": " ".join(random.choices(words, k=random.randint(1, 3)))}
            for n in range(count)
        ]

    axes, measures, levels = (
        labelled("a", random.randint(3, 20)),
        labelled("m", random.choice([0, 1, 2, *range(3, 31)])),
        random.randint(0, 5),
    )
    scale = (
        {"levels": items(*(f"level{n}" for n in range(levels)))} if levels else {"scale": {"max": 10, "grid": [2, 5]}}
    )
    angles = {"start_angle": random.uniform(-360, 360), "ring_start_angle": random.uniform(0, 360)}
    write("d.json", {"name": "random", "axes": axes, "measures": measures, **scale, **angles})
    values = [*range(levels + 1), 1, 1] if levels else (0, 0.01, 1, 5, 5.1, 10)
    entries = random_entries(
        random, random.randint(1, 6), [a["key"] for a in axes], [m["key"] for m in measures], values
    )
    return entries, f"{random.uniform(2, 8):.2f}in"


def corners(line):
    """The box of a line of text, as wide as any font may make it."""
    turn = complex(math.cos(math.radians(line.angle)), math.sin(math.radians(line.angle)))
    offsets = [(-0.5, -0.22), (0.5, -0.22), (0.5, 0.72), (-0.5, 0.72)]
    return [complex(*line.at) + turn * complex(x * line.room, y * line.size) for x, y in offsets]


def overlap(one, other):
    """Convex shapes overlap unless the normal of some edge separates them."""
    for shape in (one, other):
        for start, end in zip(shape, [*shape[1:], shape[0]], strict=True):
            a, b = ([(point / (end - start)).imag for point in points] for points in (one, other))
            if max(a) <= min(b) + 1e-9 or max(b) <= min(a) + 1e-9:
                return False
    return True


@pytest.mark.parametrize("seed", range(60))
def test_no_label_overlaps_and_no_mark_is_hidden(seed):
    entries, width = random_case(seed)
    description = read_inputs(entries, definition="d.json")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scenes = [layout(description, Options(width)).panels[0].scene]
    assert bool(caught) == (scenes[0].texts[0].size < 6)
    if caught:
        scenes.append(
            layout(description, Options(re.search(r"--width ([\d.]+in)", str(caught[0].message))[1])).panels[0].scene
        )
        assert scenes[1].texts[0].size >= 6
    for scene in scenes:
        assert all(abs(line.angle) <= 90.001 and text.width(line.label, line.size) <= line.room for line in scene.texts)
        boxes = [corners(line) for line in scene.texts]
        assert max(abs(corner) for box in boxes for corner in box) <= scene.width / 2
        assert not any(overlap(a, b) for a, b in itertools.combinations(boxes, 2))
        paths = [
            path for layer in scene.layers if layer.name.endswith("marks") for path in layer.paths if ":" in path.note
        ]
        markers = [
            list(dict.fromkeys(complex(round(x, 6), round(y, 6)) for x, y in (p.start, *(s[-1] for s in p.steps))))
            for p in paths
        ]
        assert len(markers) == sum(bool(level) for entry in entries for level in entry["inner_level"].values())
        discs = [(np.mean(points), max(abs(point - np.mean(points)) for point in points)) for points in markers]
        assert all(abs(a - b) >= r + s - 1e-3 for (a, r), (b, s) in itertools.combinations(discs, 2))
        assert not any(overlap(box, points) for box in boxes for points in markers if abs(points[0]) > scene.width / 6)


@pytest.mark.filterwarnings("ignore::compass.CompassWarning")
@pytest.mark.parametrize("seed", range(8))
def test_a_sample_of_them_compiles(seed):
    entries, width = random_case(seed)
    compass.load(entries, definition="d.json").save("f.tex", width=width)
    cli("package", "--definition", "d.json")
    body = r"\input{f}\begin{clevacompass}\clevamethod[a0=1]{Packaged}\end{clevacompass}"
    assert all(word in text_of(cropped(body, r"\usepackage{cleva-compass}")) for word in ("Method 1", "Packaged"))
