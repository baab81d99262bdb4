"""SVG, PNG and PDF, and the Python API."""

import re
import runpy
import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path
from random import Random

import cairosvg
import numpy as np
import pdfplumber
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright

import compass
from tests.helpers import EXAMPLES, FIVE, cli, describe, random_entries, read, write
from tests.helpers.picture import (
    COLORS,
    assert_shows,
    browse,
    characters,
    colored,
    differing,
    raster,
    screenshot_of_svg,
)
from tests.helpers.tex import PLAIN, compile_tex, cropped, document, log_of, run, squeezed, text_of

SVG = "{http://www.w3.org/2000/svg}"
BIB = r"""
@article{ven, author = {van de Ven, Gido M. and B, A and C, A}, year = 2020}
@article{two, Author = "M{\"u}ller, A. and Anna {de la Cruz}", date = {2021-05-01}}
@article{one, author = {{The Made-up Lab}}, year = {2019}}
@article{undated, author = {A, B}}
"""


def strays(one, other, color):
    """How many pixels of a colour in one picture have none near them in the other."""
    size = min(one.width, other.width)
    target = list(bytes.fromhex(color[1:]))
    a, b = (np.abs(np.asarray(image, int)[:size, :size] - target).max(axis=2) for image in (one, other))
    assert (a < 12).sum() > 500
    near = np.any([np.roll(b < 70, (dy, dx), (0, 1)) for dy in range(-2, 3) for dx in range(-2, 3)], axis=0)
    return int(((a < 12) & ~near).sum())


@pytest.mark.parametrize("count", [1, 6])
def test_tikz_svg_pdf_and_png_have_the_same_marks_in_the_same_places(count):
    entries = colored(random_entries(Random(count), count))
    compass.load(entries).save("f.tex", "f.svg", "f.pdf", "f.png")
    tikz = raster(cropped(r"\input{f}"), 300)
    with sync_playwright() as playwright:
        svg = screenshot_of_svg(browse(playwright).new_page(), "f.svg", 975)
    for other in (svg, raster("f.pdf", 300), Image.open("f.png").convert("RGB")):
        assert [strays(tikz, other, color) + strays(other, tikz, color) for color in COLORS[:count]] == [0] * count
    assert_shows("f.pdf", entries)


def test_named_colours_look_the_same_with_and_without_tex():
    names = """magenta green blue orange cyan brown lime pink purple teal lightgray
        red yellow olive violet black darkgray gray"""
    for some in np.array_split(names.split(), 3):
        compass.load(
            [{"label": name, "color": name, "outer_level": {"parameters": True}} for name in some.tolist()]
        ).save("f.tex", "f.png")
        for image in (raster(cropped(r"\input{f}"), 300), Image.open("f.png").convert("RGB")):
            strong = {color for count, color in image.crop((840, 320, 900, 487)).getcolors(10**5) if count > 250}
            wanted = [
                tuple(bytes.fromhex(code))
                for code in re.findall(
                    r'<path fill="#(\w+)" d', compass.load([{"label": "", "color": n} for n in some.tolist()]).to_svg()
                )
            ][1:7]
            assert all(any(max(abs(a - b) for a, b in zip(w, s, strict=True)) <= 2 for s in strong) for w in wanted)


def test_svg_text_keeps_its_place_in_any_font():
    compass.load(FIVE).save("f.svg")
    with sync_playwright() as playwright:
        page, boxes = browse(playwright).new_page(), []
        for font in (None, "monospace"):
            screenshot_of_svg(page, "f.svg", 234, font)
            boxes.append(
                page.evaluate("[...document.querySelectorAll('text')].map(t => [t.getBBox().x, t.getBBox().width])")
            )
    assert np.abs(np.subtract(*boxes)).max() < 1.5


def test_cairosvg_shows_the_same_text_as_the_png():
    figure = compass.load(FIVE, {"label": r"\textbf{Ours} with $x_1^2$ and \emph{more}"})
    figure.save("f.svg", "f.png", dpi=200)
    ours = Image.open("f.png")
    cairosvg.svg2png(url="f.svg", write_to="cairo.png", output_width=ours.width, output_height=ours.height)
    assert differing(ours, Image.open("cairo.png"), blur=5, threshold=45) == 0  # Its font is another, as wide.
    sharp = np.asarray(Image.open("cairo.png").convert("L"))
    assert ((sharp > 60) & (sharp < 160)).sum() > 0.4 * (sharp <= 60).sum()  # Garbled letters have no soft edges.


def test_the_svg_states_the_marks_in_words_and_keeps_labels_as_text():
    label = '<script>alert("&")</script>'
    root = ET.fromstring(
        compass.load(
            {"label": label, "inner_level": {"online": 2}, "outer_level": {"memory": True, "openness": "n/a"}}
        ).to_svg()
    )
    assert root.find(f"{SVG}title").text == "CLEVA-Compass"
    assert (
        root.find(f"{SVG}desc").text
        == f"{label} (circle). Set-up: Online: unsupervised. Reports: Memory. Not applicable: Openness."
    )
    assert label in [text.text for text in root.iter(f"{SVG}text")]


@pytest.mark.filterwarnings("ignore::compass.CompassNotice")
def test_the_pdf_is_vector_cropped_searchable_and_includable():
    labels = [*PLAIN, "#panic() *a* @b"]
    compass.load([{"label": label} for label in labels]).save("all.pdf")
    assert [label for label in labels if squeezed(label) not in squeezed(text_of("all.pdf"))] == []
    compass.load(FIVE, {"label": r"$\beta$-VCL $\mathcal{A}$"}).save("f.pdf", width="10cm")
    with pdfplumber.open("f.pdf") as opened:
        (page,) = opened.pages
        assert (float(page.width), page.images) == (pytest.approx(283.46, abs=0.01), [])
    assert "β-VCL" in text_of("f.pdf")
    fonts = run("pdffonts", "f.pdf").stdout.splitlines()[2:]
    assert fonts
    assert all("Type 3" not in font and font.split()[-5] == "yes" for font in fonts)
    assert "warning" not in log_of(document(r"\noindent\includegraphics{f.pdf}")).lower().replace(
        "info/warning/error", ""
    )


def test_exports_need_no_tex_and_repeat_byte_for_byte(monkeypatch):
    monkeypatch.setenv("PATH", "")
    for name in "ab":
        cli(
            "render",
            FIVE,
            *(part for suffix in ("svg", "png", "pdf") for part in ("-o", f"{name}.{suffix}")),
            "--dpi",
            "100",
        )
    assert all(Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes() for suffix in ("svg", "png", "pdf"))
    assert b"CreationDate" not in Path("a.pdf").read_bytes()
    image = Image.open("a.png")
    assert (image.width, round(image.info["dpi"][0])) == (325, 100)


@pytest.mark.parametrize(
    ("entry", "printed"),
    [
        ({"label": "BI-R", "cite": "ven"}, "BI-R (van de Ven et al., 2020)"),
        ({"label": "X", "cite": ["two", "one"]}, "X (Müller and de la Cruz, 2021; The Made-up Lab, 2019)"),
        ({"label": r"By \citet{ven}"}, "By van de Ven et al. (2020)"),
        ({"label": r"X \citep[see][p.~3]{ven}"}, "X (see van de Ven et al., 2020, p. 3)"),
    ],
)
def test_bib_prints_citations(entry, printed):
    assert f">{printed}<" in compass.load(entry).to_svg(bib=write("refs.bib", BIB))


def test_citations_in_standalone_and_without_a_bib():
    write("paper/refs.bib", BIB)
    cli(
        "render",
        describe({"label": "BI-R", "cite": "ven"}, name="paper/c.json", figure={"bib": "refs.bib"}),
        "--standalone",
        "-o",
        "doc.tex",
    )
    assert "BI-R (van de Ven et al., 2020)" in text_of(compile_tex(None))
    with pytest.warns(compass.CompassNotice, match="ven.*left out.*--bib"):
        assert ">BI-R<" in compass.load({"label": r"BI-R~\citep{ven}"}).to_svg()


@pytest.mark.parametrize(
    ("key", "arguments", "message"),
    [
        ("ven", ("-o", "b.jpg"), ".tex, .svg, .png, .pdf"),
        ("ven", ("-o", "gone/b.png"), "does not exist"),
        ("ven", ("-o", "b.png", "--dpi", "100000"), "100 megapixels"),
        ("ven", ("-o", "b.png", "--dpi", "nan"), "out of range"),
        ("ven", ("-o", "b.png", "--dpi", "0"), "out of range"),
        ("vem", ("--bib", "refs.bib"), 'Did you mean "ven"'),
        ("undated", ("--bib", "refs.bib"), 'refs.bib:5: The entry "undated" has no year'),
        ("ven", ("--bib", "broken.bib"), "broken.bib:1"),
        ("ven", ("--bib", "gone.bib"), "no such file"),
    ],
)
def test_no_output_is_written_unless_all_can_be(key, arguments, message):
    files = {
        describe({"label": "A", "cite": key}),
        write("refs.bib", BIB),
        write("broken.bib", "@article{ven, author = {A"),
    }
    assert message in cli("render", "c.json", "-o", "a.svg", *arguments, status=1).stderr
    assert set(Path().iterdir()) == files


def test_a_character_that_no_font_has_gets_a_warning():
    messages = cli("render", describe("Жук \U0010fffd"), "-o", "c.png").stderr
    assert re.search(r"No installed font has U\+10FFFD, so", messages)


def test_a_system_font_supplies_what_the_embedded_ones_lack():
    if not run("fc-list", ":charset=2d30").stdout:  # A Tifinagh letter, which DejaVu Sans has.
        pytest.skip("no installed font has the test character")
    assert "No installed font" not in cli("render", describe("\u2d30"), "-o", "c.pdf").stderr
    assert "\u2d30" in text_of("c.pdf")


def test_the_example_script_makes_figure_and_table(capsys):
    with pytest.warns(compass.CompassNotice, match="marked from the results") as caught:
        runpy.run_path(str(EXAMPLES / "from_array.py"))
    assert caught[0].filename.endswith("from_array.py")
    assert float(capsys.readouterr().out) == pytest.approx(((92.4 - 79.5) + (90.8 - 83.2)) / 2)
    assert "10.3" in text_of(compile_tex(document(r"\input{compass}\input{metrics}", r"\usepackage{booktabs}")))


def test_the_api_equals_the_command_line():
    entry = {"label": "Ours", "color": "red", "inner_level": {"online": 1}}
    cli("render", "vcl", describe(entry), "-o", "c.tex", "-o", "c.svg")
    for figure in (
        compass.load("vcl", Path("c.json")),
        compass.load(["vcl", entry]),
        compass.load("vcl", compass.Entry("Ours", color="red", inner_level={"online": np.int64(1)})),
    ):
        assert figure.to_svg() == figure._repr_svg_() == read("c.svg")
    assert compass.load("vcl", "c.json").to_tikz() == read("c.tex")


@pytest.mark.parametrize(
    "options",
    [{"widht": "3in"}, {"width": 3}, {"venue": "icmll"}, {"legend": "left"}, {"per_compass": 7}, {"opaque": "no"}],
)
def test_a_bad_option_raises_our_error(options):
    with pytest.raises(compass.CompassError, match=next(iter(options))):
        compass.load("vcl").to_svg(**options)


def test_tex_without_results_loads_no_heavy_library():
    program = f"import compass, sys; compass.load({str(FIVE)!r}).to_tikz(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "jinja2" in loaded
    assert not loaded & {"numpy", "typst", "flask", "pylatexenc", "bibtexparser"}


def test_a_symbol_from_the_mathematics_font_leaves_the_rest_of_the_label_alone():
    compass.load({"label": r"Zed $\mathcal{L}$ $j$"}).save("f.pdf", "f.png", dpi=np.int64(100))
    fonts = {character["text"]: character["fontname"] for character in characters("f.pdf")}
    assert "LibertinusSerif-Regular" in fonts["Z"]
    assert "LibertinusSerif-Italic" in fonts["j"]
