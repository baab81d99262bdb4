"""The compiled figure, read back."""

import itertools
import math
import re
from random import Random

import colorspacious
import numpy as np
import pdfplumber
import pytest

import compass
from tests.helpers import AXES, FIVE, MEASURES, cli, describe, random_entries, read, write
from tests.helpers.picture import COLORS, assert_shows, characters, colored, differing, raster, read_marks, where
from tests.helpers.tex import compile_tex, cropped, document, log_of, squeezed, text_of

FULL = {"label": "Full", "outer_level": dict.fromkeys(MEASURES, True)}


def compiled(entries, preamble=r"\usepackage{times}", engine="pdflatex", **options):
    compass.load(entries).save("figure.tex", **options)
    return cropped(r"\input{figure}", preamble, engine)


@pytest.mark.parametrize("count", range(1, 7))
def test_each_axis_level_and_measure_is_drawn_where_the_design_puts_it(count):
    entries = colored(random_entries(Random(count), count))
    assert_shows(compiled(entries, legend="none"), entries)


def test_each_label_stands_at_its_own_axis_or_sector_and_is_upright():
    pdf = compiled([], legend="none")
    found = {}
    for character in characters(pdf):
        a, _, _, _, x, y = character["matrix"]
        assert a > -1e-3
        radius, angle = math.hypot(x - 117, y - 117), math.degrees(math.atan2(y - 117, x - 117)) % 360
        key = ("ring", MEASURES[int(angle // 24)]) if radius > 95 else ("star", AXES[round(angle * 11 / 360 - 1) % 11])
        found[key] = found.get(key, "") + character["text"]
    assert len(found) == 26
    for (_, key), text in found.items():
        assert squeezed(text).replace("-", "").lower() == key.replace("_", "").replace("metric", "metrics")


@pytest.mark.parametrize("level", [1, 2])
def test_six_identical_methods_hide_no_mark_and_differ_in_shape(level):
    entries = colored([{**FULL, "inner_level": dict.fromkeys(AXES, level)}] * 6)
    pdf = compiled(entries, legend="none")
    assert_shows(pdf, entries)
    markers = [found[2] for found in read_marks(pdf, 6)]
    for one, other in itertools.combinations([marker for own in markers for marker in own], 2):
        reach = sum(max(math.dist(point, m["at"]) for point in m["points"]) for m in (one, other))
        assert math.dist(one["at"], other["at"]) > reach - 0.05
    outlines = {
        (frozenset(tuple(np.round(np.subtract(p, m["at"]))) for p in m["points"]), m["path"][1][0]) for m, *_ in markers
    }
    assert len(outlines) == 6


def test_six_full_stars_are_pale_and_show_the_spokes_and_their_markers_keep_to_their_axis():
    entries = colored([{**FULL, "inner_level": {**dict.fromkeys(AXES, 2), axis: 1}} for axis in AXES[:6]])
    grey = np.asarray(raster(compiled(entries, legend="none"), 400).convert("L"))

    def shade(axis):
        angle = math.radians(360 * axis / 11)
        return int(grey[round(650 - 110 * math.sin(angle)), round(650 + 110 * math.cos(angle))])

    for axis in range(11):
        assert shade(axis + 0.5) > 215
        assert shade(axis + 0.5) - shade(axis) > 30
    for *_, markers in read_marks(compiled(colored([{**FULL, "inner_level": {"online": 2}}] * 6), legend="none"), 6):
        assert markers[0]["angle"] == pytest.approx(3 * 360 / 11, abs=6)  # Of the 33 degrees between two axes.


@pytest.mark.parametrize(("count", "colors"), [(2, 2), (3, 1)])
def test_three_methods_with_one_set_up_share_an_outline(count, colors):
    entries = colored([{"label": "A", "inner_level": {"online": 2, "federated": 1}}] * count)
    with pdfplumber.open(compiled(entries, legend="none")) as opened:
        outlines = [c for c in opened.pages[0].curves if c["stroke"] and c["linewidth"] == pytest.approx(0.8)]
    assert len(outlines) == len({outline["stroking_color"] for outline in outlines}) == colors


@pytest.mark.parametrize("count", [1, 2, 6])
def test_methods_with_no_star_marks_stand_apart_in_the_hub_and_the_key_says_so(count):
    pdf = compiled(colored([{"label": "A"}] * count))
    assert "no marks" in text_of(pdf)
    image = raster(pdf, 400)
    for color in COLORS[:count]:
        radii, _ = where(image, color)
        assert len(radii) > 130  # The smallest shape, a triangle in a circle of 2.3 pt, has about 210 pixels.
        assert radii.max() < 8.2 / 117
    assert "no marks" not in compass.load("vcl").to_svg()


def test_no_mark_is_hidden_where_dvips_loses_transparency():
    entries = colored([{**FULL, "inner_level": dict.fromkeys(AXES, level)} for level in (1, 2, 2)])
    compass.load(entries).save("figure.tex", legend="none")
    page = r"\usepackage[papersize={234bp,234bp},margin=0pt]{geometry}\topskip0pt"
    image = raster(compile_tex(document(r"\input{figure}", page), "latex"), 400)
    radii, angles = where(image, COLORS[0])
    for axis in range(11):
        near = (np.abs((angles - 360 * axis / 11 + 180) % 360 - 180) < 3) & (radii < 0.4)
        assert near.sum() > 150  # The outline alone would give less than 100.


@pytest.mark.parametrize(("preamble", "least"), [(r"\usepackage{times}", 7), ("", 6)])
def test_text_size_and_line_width_at_the_default_width(preamble, least):
    compass.load(FIVE).save("figure.tex")
    pdf = cropped(r"\input{figure}", preamble + r"\pdfcompresslevel0")
    with pdfplumber.open(pdf) as opened:
        page = opened.pages[0]
        assert float(page.width) == pytest.approx(3.25 * 72, abs=0.05)
        assert min(shape["linewidth"] for shape in page.curves + page.lines if shape["stroke"]) >= 0.5 * 72 / 72.27
    # Tf selects a font at a size; a condensed label shows in its matrix.
    height = min(float(size) for size in re.findall(rb"([\d.]+) Tf", pdf.read_bytes())) * 72.27 / 72
    narrowest = min(math.hypot(*character["matrix"][:2]) for character in characters(pdf))
    assert height == pytest.approx(7, abs=0.01)
    assert 7 * narrowest >= least - 0.01


@pytest.mark.parametrize(
    "preamble", ["", r"\usepackage{times}", r"\usepackage{helvet}\renewcommand\familydefault{phv}"]
)
def test_no_label_touches_a_line_or_a_marker(preamble):
    entries = [{**FULL, "inner_level": dict.fromkeys(AXES, 2)}] * 3
    inks = []
    for block in ("marks", "labels"):
        write("part.j2", f'{{% extends "compass.tex.j2" %}}{{% block {block} %}}{{% endblock %}}')
        inks.append(
            np.asarray(raster(compiled(entries, preamble, legend="none", template="part.j2"), 400).convert("L")) < 245
        )
    text, lines = inks
    assert text.sum() > 10_000
    assert lines.sum() > 10_000
    for shift in itertools.product((-2, 0, 2), repeat=2):
        assert not (np.roll(text, shift, (0, 1)) & lines).any()


def test_long_labels_wrap_inside_the_width():
    labels = ["A method with a remarkably long name that goes on and on and on for ever", "W" * 70, "long_name-" * 7]
    compass.load([{"label": label} for label in labels]).save("figure.tex", "figure.pdf")
    for pdf in (cropped(r"\input{figure}", ""), "figure.pdf"):
        assert all(squeezed(label) in squeezed(text_of(pdf)) for label in labels)
        assert all(
            character["x0"] >= 0 and character["x1"] <= 234.5 for character in characters(pdf) if character["upright"]
        )


def test_the_legends_short_line_comes_last():
    with pdfplumber.open(compiled([FIVE])) as opened:
        lines = [line["text"] for line in opened.pages[0].extract_text_lines() if "al." in line["text"]]
    assert [line.count("al.") for line in lines] == [2, 2, 1]


def test_the_key_explains_not_applicable_only_where_it_occurs_and_goes_with_the_legend():
    dashed = {"label": "Ours", "outer_level": {"communication": "n/a"}}
    assert "not applicable" in text_of(compiled([dashed]))
    plain = text_of(compiled([{"label": "Ours"}]))
    assert "not applicable" not in plain
    assert all(word in plain for word in ("Ours", "supervised", "unsupervised", "reported"))
    bare = text_of(compiled([dashed], legend="none"))
    assert not any(word in bare for word in ("Ours", "supervised", "reported"))


@pytest.mark.parametrize(
    ("count", "most", "sizes"),
    [(0, None, [0]), (6, None, [6]), (7, None, [4, 3]), (13, None, [5, 4, 4]), (5, 2, [2, 2, 1])],
)
def test_compasses_are_evenly_filled_and_share_lines(count, most, sizes):
    compass.load(random_entries(Random(0), count)).save("figure.tex", per_compass=most)
    pdf = compile_tex(document(r"\input{figure}", r"\usepackage[textwidth=6.75in,textheight=9.5in]{geometry}"))
    legends = text_of(pdf).split("reported")[:-1]
    assert [legend.count("Method") for legend in legends] == sizes
    with pdfplumber.open(pdf) as opened:
        circles = [shape for shape in opened.pages[0].curves if shape["width"] > 230]
    assert len({round(circle["top"]) for circle in circles}) == math.ceil(len(sizes) / 2)


@pytest.mark.parametrize(
    ("width", "points"),
    [
        ("4in", 288),
        ("10cm", 283.46),
        ("100mm", 283.46),
        ("289.08pt", 288),
        ("20pc", 239.1),
        ("300bp", 300),
        ("250dd", 266.5),
        ("20cc", 255.84),
        ("16000000sp", 243.23),
    ],
)
def test_the_width_is_met_in_any_unit(width, points):
    with pdfplumber.open(compiled(["a-gem"], width=width)) as opened:
        assert float(opened.pages[0].width) == pytest.approx(points, abs=0.05)


def test_the_layout_is_computed_for_the_width():
    sizes = {
        width: float(re.search(r'font-size="([\d.]+)"', compass.load("vcl").to_svg(width=width))[1])
        for width in ("3.25in", "6.5in")
    }
    assert sizes["3.25in"] == 7
    assert 7 < sizes["6.5in"] <= 10


def test_a_width_too_small_names_the_least_that_would_do():
    needed = float(re.search(r"--width ([\d.]+)in", cli("render", FIVE, "--width", "2in", "-o", "f.tex").stderr)[1])
    cropped(r"\input{f}", "")
    assert "warning" not in cli("render", FIVE, "--width", f"{needed}in", "-o", "f.svg").stderr
    assert 'font-size="6"' in read("f.svg")
    assert "warning" in cli("render", FIVE, "--width", f"{needed - 0.05}in", "-o", "f.svg").stderr


def test_opaque_uses_no_transparency():
    for opaque in (False, True):
        compass.load(FIVE).save("figure.tex", "figure.svg", opaque=opaque)
        pdf = cropped(r"\input{figure}", r"\pdfobjcompresslevel0")
        assert (b"/ca " in pdf.read_bytes()) is not opaque
        assert ("opacity" in read("figure.svg")) is not opaque


@pytest.mark.parametrize(("venue", "contrast"), [(None, 3), ("aaai", 4.5)])
@pytest.mark.filterwarnings("ignore::compass.CompassNotice")
def test_the_palette_has_contrast_and_suits_colour_blind_readers(venue, contrast):
    svg = compass.load([{**FULL, "inner_level": {axis: 1}} for axis in AXES[:6]]).to_svg(venue=venue, legend="none")
    used = re.findall(r'stroke="(#\w+)"', svg)
    palette = (
        np.array([list(bytes.fromhex(color[1:])) for color in used if f'fill="{color}"' in svg and color != "#FFFFFF"])
        / 255
    )
    assert len(palette) == 6
    assert (1.05 / (colorspacious.cspace_convert(palette, "sRGB1", "XYZ1")[:, 1] + 0.05)).min() > contrast
    for kind, severity in (("deuteranomaly", 0), ("deuteranomaly", 100), ("protanomaly", 100)):
        seen = colorspacious.cspace_convert(
            palette, {"name": "sRGB1+CVD", "cvd_type": kind, "severity": severity}, "sRGB1"
        )
        uniform = colorspacious.cspace_convert(seen.clip(0, 1), "sRGB1", "CAM02-UCS")
        assert min(math.dist(a, b) for a, b in itertools.combinations(uniform, 2)) >= 15


def test_two_methods_of_one_colour_get_a_notice():
    describe({"label": "A", "color": "blue"}, {"label": "B", "color": "Blue"})
    assert '"A" and "B" have the same colour' in cli("render", "c.json").stderr


def test_numbers_are_fixed_point_and_tex_computes_no_geometry():
    tex = re.sub("%.*", "", compass.load(FIVE).to_tikz())
    assert not re.search(r"\de-\d|\\(foreach|draw|node|usetikzlibrary|pgfmath|global|gdef|xdef)", tex)


def test_a_template_extends_ours_and_annotates_by_name():
    write(
        "mine.j2",
        '{% extends "compass.tex.j2" %}{% block annotations %}\\definecolor{dot}{HTML}{C00000}'
        "\\fill[dot] (cleva-axis-online) circle (3pt);{% endblock %}"
        "{% block key %}\\noindent {{ compass.methods[0].label }} "
        "is {{ compass.methods[0].inner_level.online }}{% endblock %}",
    )
    pdf = compiled([{"label": "A & B", "inner_level": {"online": 1}}], template="mine.j2")
    assert "A & B is supervised" in text_of(pdf)
    assert np.median(where(raster(pdf), "#C00000")[1]) == pytest.approx(3 * 360 / 11, abs=1)


def test_a_template_of_ones_own_draws_the_same_from_the_documented_variables():
    write(
        "own.j2",
        r"""{% for name, rgb in colors.items() %}\definecolor{{ name|braces }}{rgb}{{ rgb|braces }}{% endfor %}
{%- include "macros.tex.j2" %}\clevasize{{ size|fixed|braces }}{8}%
{% for compass in compasses %}\begin{tikzpicture}\pgfsetroundjoin
\useasboundingbox (-117bp,-117bp) rectangle (117bp,117bp);
{% for layer in compass.layers %}\pgfscope{{ layer.style }}
{% for path in layer.paths %}{{ path.commands }} % {{ path.note }}
{% endfor %}{{ layer.use }}\endpgfscope{% endfor %}
{% for line in compass.texts %}\clevatext{{ line }}{% endfor %}
\end{tikzpicture}{% endfor %}%
""",
    )
    ours, own = (raster(compiled([FIVE], legend="none", template=template)) for template in (None, "own.j2"))
    assert ours.size == own.size
    assert differing(ours, own) == 0


@pytest.mark.parametrize(
    ("template", "message"),
    [("\n{{ nope }}", "t.j2:2.*nope"), ("\n\n{% if %}", "t.j2:3"), ('{% extends "gone" %}', "no template gone")],
)
def test_a_faulty_template_is_reported_with_its_line(template, message):
    with pytest.raises(compass.CompassError, match=message):
        compass.load("vcl").to_tikz(template=write("t.j2", template))


def test_the_figure_leaves_no_trace():
    compass.load(FIVE).save("one.tex")
    compass.load({"label": r"Dąb: $\mathbb{R}$", "color": "red", "cite": "x"}).save("two.tex")
    probe = (
        r"\typeout{STATE \meaning\R|\meaning\L|\fontname\font|\the\catcode33|\the\sfcode`.|\the\baselineskip}"
        r"\typeout{STATE \meaning\clevatext|\meaning\clevafont|\meaning\mathbb|"
        r"\expandafter\meaning\csname\string\color@cleva1F5BB8\endcsname}"
        r"\tikz\node{\typeout{STATE \fontname\font}};\par"
    )
    body = probe + r"\input{one}\par\input{one}\par\input{two}\par" + probe + r"$\R^n$ {\L}"
    log = log_of(document(body, r"\newcommand{\R}{\mathbf{R}}"))
    states = re.findall("STATE (.*)", log)
    assert "\n! " not in log
    assert len(states) == 6
    assert states[:3] == states[3:]
