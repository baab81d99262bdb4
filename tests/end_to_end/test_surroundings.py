"""No setting of the document changes the picture: that of a generated figure, of a plot or of the package."""

import re
from random import Random

import numpy as np
import pdfplumber
import pytest
from PIL import Image

import compass
from compass._layout.geometry import polyline
from compass._layout.scene import Layer, Scene, Text
from compass._model.colors import PALETTE
from compass._model.label import Label
from compass._render.export import scene_bytes
from tests.helpers import random_entries, write
from tests.helpers.picture import assert_shows, colored, differing, raster
from tests.helpers.tex import compile_tex, cropped, document, log_of, package_text, run, squeezed, text_of

PACKAGE = r"\usepackage{tikz}\usepackage{cleva-compass}"
PICTURES = [
    r"\input{figure}",
    r"\input{plot}",
    r"\begin{clevacompass}[width=3in]\clevause{vcl}\clevamethod[n/a=memory]{Ours (2 heads)}\end{clevacompass}",
]
BLACKS = ((0,), (0, 0, 0), 0)
TIMES = r"\usepackage{times}"
DEJAVU = r"\usepackage{fontspec}\defaultfontfeatures{RawFeature={-kern;-liga}}\setmainfont{DejaVu Sans}"


@pytest.fixture(autouse=True)
def files():
    write("cleva-compass.sty", package_text())
    compass.load("vcl", {"label": "Ours (2 heads)", "outer_level": {"memory": "n/a"}}).save("figure.tex")
    line = Layer("line", (polyline([(0, 0), (40, 50), (120, 60)]),), stroke=PALETTE[0], line_width=1)
    texts = (
        Text(Label.plain("Accuracy (%)"), (10, 30), 8, 99, 90),
        Text(Label.plain("1, 2"), (99, 5), 8, 99, 0, "end"),
    )
    icon = Scene((0, 0), (12, 6), (Layer("icon", (polyline([(0, 2), (10, 2)]),), stroke=PALETTE[0]),))
    plot = Scene((0, 0), (120, 60), (line,), texts, legend=((icon, Label.plain("A (1)")), (icon, Label.plain("B"))))
    write("plot.tex", scene_bytes(plot, ".tex").decode())


def printed(page, image):
    """What a page shows, wherever on it that stands: the kind of each letter and path, their places, and the ink."""
    items = [*page.chars, *page.curves, *page.lines, *page.rects]
    kinds = [
        (item["text"], item["fontname"].split("+")[-1], item["non_stroking_color"] in BLACKS)
        if "text" in item
        else (item["stroking_color"], (item["dash"] and item["dash"][0]) or None)
        if item["stroke"]
        else item["non_stroking_color"]
        for item in items
    ]
    places = np.array([[item[key] for key in ("x0", "top", "x1", "bottom")] for item in items])
    return kinds, places - np.tile(places[0, :2], 2), (255 - np.asarray(image, int)).sum()


def pictures(settings, preamble, engine="pdflatex", name="doc"):
    """For each setting, in which @ stands for the picture: what is printed of each picture."""
    pages = [rf"\noindent{{{setting.replace('@', picture)}}}\newpage" for setting in settings for picture in PICTURES]
    pdf = compile_tex(document("\n".join(pages), preamble, packages=PACKAGE), engine, name)
    run("pdftoppm", "-gray", "-r", "100", "-H", "700", str(pdf), name)
    images = map(Image.open, sorted(pdf.parent.glob(f"{name}-*.pgm")))
    with pdfplumber.open(pdf) as opened:
        found = [printed(page, image) for page, image in zip(opened.pages, images, strict=True)]
    assert len(found) == len(pages)
    return [found[start : start + len(PICTURES)] for start in range(0, len(found), len(PICTURES))]


def assert_same(found, wanted, what=""):
    for number, (one, other) in enumerate(zip(found, wanted, strict=True)):
        assert one[0] == other[0], (what, number)
        assert np.abs(one[1] - other[1]).max() < 0.1, (what, number)
        assert one[2] == pytest.approx(other[2], rel=0.08), (what, number)  # Only the ink shows transparency.


def test_styles_colours_fonts_and_boxes_change_nothing():
    settings = [
        r"\tikzset{every picture/.style={dashed, red, line cap=round, line width=3pt, scale=2, opacity=.3}}@",
        r"\tikzset{every picture/.style={transform canvas={scale=.5}, show background rectangle, baseline=9pt}}@",
        r"\tikzset{every scope/.style={dotted, opacity=.2}, every path/.style={draw=red}, trim left=1cm}@",
        r"\color{yellow}@",
        r"\Large\bfseries\itshape\sffamily\boldmath\spaceskip1em\linespread{2}\selectfont@",
        r"\resizebox{\width}{!}{@}",
        r"\adjustbox{max width=\linewidth}{@}",
        r"\begin{tabular}{l}@\end{tabular}",
        r"\parbox{4in}{\raggedleft\parskip1cm\hangindent1cm@}",
        r"\begin{itemize}\item[]@\end{itemize}",
        r"\begin{tikzpicture}[dashed, red, line cap=round]\node{@};\end{tikzpicture}",
    ]
    preamble = TIMES + r"\usepackage{adjustbox}\usetikzlibrary{backgrounds}"
    plain, *others = pictures(["@", *settings], preamble)
    for setting, found in zip(settings, others, strict=True):
        assert_same(found, plain, setting)


def test_the_comparison_sees_another_colour_of_text_which_a_document_can_ask_for():
    plain, yellow = pictures(["@", r"\def\clevatextcolor{yellow}@"], TIMES)
    for one, other in zip(plain, yellow, strict=True):
        with pytest.raises(AssertionError):
            assert_same([one], [other])


HEBREW = r"\babelprovide[import, main]{hebrew}\babelfont{rm}{DejaVu Sans}"
POLYGLOSSIA = (
    r"\usepackage{polyglossia}\setmainlanguage{hebrew}\newfontfamily\hebrewfont{DejaVu Sans}[RawFeature={-kern;-liga}]"
)


@pytest.mark.parametrize(
    ("engine", "font", "languages"),
    [
        (
            "lualatex",
            DEJAVU,
            [
                r"\usepackage[bidi=basic]{babel}" + HEBREW,
                r"\usepackage[bidi=basic, layout=graphics]{babel}" + HEBREW,
                POLYGLOSSIA,
            ],
        ),
        ("xelatex", DEJAVU, [r"\usepackage[bidi=default]{babel}" + HEBREW, POLYGLOSSIA]),
        ("pdflatex", "", [r"\usepackage[greek]{babel}"]),
    ],
    ids=["lualatex", "xelatex", "pdflatex"],
)
def test_the_main_language_and_its_direction_change_nothing(engine, font, languages):
    (plain,) = pictures(["@"], font, engine)
    for number, language in enumerate(languages):
        assert_same(pictures(["@"], font + language, engine, f"other{number}")[0], plain, language)


@pytest.mark.parametrize("options", ["tikz", "tikz, ignorerest", "tikz, preview"])
def test_standalone_with_tikz_gives_each_figure_one_page_with_its_legend(options):
    pdf = compile_tex(document("\n".join(PICTURES), cls=f"[{options}]{{standalone}}", packages=PACKAGE))
    with pdfplumber.open(pdf) as opened:
        assert [float(page.width) for page in opened.pages] == pytest.approx([234, 120, 216], abs=0.1)
        for page, words in zip(opened.pages, ("Ours (2 heads)", "A (1)", "Ours (2 heads)"), strict=True):
            assert squeezed(words) in squeezed("".join(character["text"] for character in page.chars))
            assert page.chars[-1]["bottom"] < page.height + 1


def test_externalization_leaves_the_pictures_alone_and_goes_on_after_them():
    (plain,) = pictures(["@"], TIMES)
    external = TIMES + r"\usetikzlibrary{external}\tikzexternalize"
    assert_same(pictures(["@"], external, name="other")[0], plain)
    log = log_of(document("".join(PICTURES) + r"\tikz\draw (0,0) -- (1,1);", external, packages=PACKAGE))
    assert set(re.findall(r"doc-figure\d+", log)) == {"doc-figure0"}


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex"])
def test_a_loops_variables_and_the_documents_short_macros_change_no_letter(engine):
    label = "Díaz Łukał Çø Dvořák Erdős § ¶"
    compass.load({"label": label}).save("figure.tex")
    macros = "".join(rf"\renewcommand\{name}{{X}}" for name in "LvHSPo")
    body = macros + r"\foreach \i/\l/\c in {1/2/3} {\noindent\input{figure}}"
    assert squeezed(label) in squeezed(text_of(compile_tex(document(body), engine)))


def test_annotations_keep_the_documents_styles():
    body = r"\def\clevaannotations{\draw (cleva-center) -- (cleva-axis-online);}"
    styles = r"\definecolor{mine}{rgb}{1,0,1}\tikzset{every picture/.style={mine, scale=3}}"
    pdf = compile_tex(document(body + PICTURES[0] + r"\par" + PICTURES[2], styles, packages=PACKAGE))
    with pdfplumber.open(pdf) as opened:
        lines = [line for page in opened.pages for line in page.lines if line["stroking_color"] == (1, 0, 1)]
    assert [50 < line["height"] < 70 for line in lines] == [True, True]


@pytest.mark.parametrize("engine", ["lualatex", "xelatex", "latex"])
def test_every_engine_draws_the_marks_where_pdflatex_does(engine):
    entries = colored(random_entries(Random(3), 4))
    compass.load(entries).save("figure.tex", legend="none", opaque=True)
    font = r"\usepackage[T1]{fontenc}\usepackage{times}"
    pdf = cropped(r"\input{figure}", font, engine)
    assert "Uncertainty" in text_of(pdf)
    assert differing(raster(pdf), raster(cropped(r"\input{figure}", font, name="other")), 2) == 0
    if engine != "latex":  # Ghostscript merges paths.
        assert_shows(pdf, entries)
