"""The table of marks, read back from the compiled page and from the Markdown."""

import json
from pathlib import Path

import pdfplumber
import pytest

from compass import CompassWarning
from compass._base.notices import collect
from compass._build.loading import read_inputs
from compass._model.venues import VENUES
from compass._tables.marks import marks_table
from tests.helpers import AXES, EXAMPLES, MEASURES, ROOT, read, write
from tests.helpers.tex import compile_tex, document, squeezed, text_of

CATALOGUE = {path.stem: json.loads(read(path)) for path in sorted((ROOT / "compass/_data/catalogue").iterdir())}
OURS = {"label": "[Ours] 10% | a_b", "inner_level": {}, "outer_level": {"communication": "n/a", "memory": True}}
SYMBOLS = {"supervised": "○", "unsupervised": "●", True: "■", "n/a": "–", None: "·"}
EXPECTED = [
    "".join(SYMBOLS[(entry["inner_level"] | entry["outer_level"]).get(key)] for key in AXES + MEASURES)
    for entry in (*CATALOGUE.values(), OURS)
]
PACKAGES = r"\usepackage{booktabs,graphicx}"


def table(form, inputs=(*CATALOGUE, OURS), definition=None, **options):
    with collect():
        description = read_inputs(inputs, definition=definition)
    return marks_table(description.definition, description.methods, form, **options)


def middle(item):
    return (item["x0"] + item["x1"]) / 2


@pytest.mark.parametrize(
    ("venue", "fonts", "size"), [("icml", "", 8), ("aaai", r"\usepackage{times}", 9)], ids=["icml", "aaai"]
)
def test_the_catalogue_fits_two_columns_with_each_mark_under_its_heading(venue, fonts, size):
    inches = VENUES[venue].text_width
    with collect() as said:
        source = read(write("marks.tex", table("latex", venue=VENUES[venue])))
    assert not said
    preamble = rf"{fonts}\usepackage[textwidth={inches}in]{{geometry}}"
    body = r"\begin{table*}\input{marks}\end{table*}"
    with pdfplumber.open(compile_tex(document(body, preamble, "[twocolumn]{article}", PACKAGES))) as pdf:
        (page,) = (page for page in pdf.pages if len(page.chars) > 1)
        rules = sorted((*page.lines, *page.rects), key=lambda rule: rule["top"])
        top, below_header, bottom = (rule for rule in rules if rule["width"] == pytest.approx(72 * inches, abs=0.1))
        turned = [char for char in page.chars if not char["upright"]]
        columns = sorted({round(middle(char), 1) for char in turned})
        headings = ["".join(char["text"] for char in turned if round(middle(char), 1) == x) for x in columns]
        glyphs = {"◦": "○", "•": "●", "·": "·", "–": "–"}
        marks = [(glyphs[char["text"]], char) for char in page.chars if char["text"] in glyphs]
        marks += [("■", rule) for rule in rules if rule["width"] < size]
        marks = [(sign, at) for sign, at in marks if below_header["top"] < at["top"] + 4 < bottom["top"]]
        letters = [char for char in page.chars if char["text"].isalpha() and char["upright"]]
        assert min(char["size"] for char in letters) == pytest.approx(size, abs=0.05)
        assert max(char["x1"] for char in page.chars) <= top["x1"] + 0.5
    assert [heading.lower().replace("metrics", "metric") for heading in headings] == [
        key.replace("_", "") for key in AXES + MEASURES
    ]
    by_column = [
        [sign for sign, at in sorted(marks, key=lambda mark: mark[1]["top"]) if abs(middle(at) - x) < 2]
        for x in columns
    ]
    assert ["".join(row) for row in zip(*by_column, strict=True)] == EXPECTED
    assert not {"color", "resizebox", "scalebox"} & set(source.replace("{", "\\").split("\\"))


def test_it_works_in_boxes_with_any_definition():
    write("a.tex", table("latex", ["vcl", OURS], width=400))
    write("b.tex", table("latex", ["vcl"], EXAMPLES / "german/definition.json", width=400))
    prudex = EXAMPLES / "prudex/definition.json"
    axis = json.loads(read(prudex))["axes"][0]["key"]
    write("c.tex", table("latex", [{"label": "Scale", "inner_level": {axis: 37.5}}], prudex))
    body = r"""\noindent\resizebox{3in}{!}{\input{a}}\par\noindent\fbox{\input{b}}\par\noindent\input{c}\par
        \begin{table}\begin{threeparttable}\caption{Marks}\input{a}\end{threeparttable}\end{table}"""
    preamble = r"\usepackage{threeparttable}\usepackage[margin=1in]{geometry}"
    text = squeezed(text_of(compile_tex(document(body, preamble, packages=PACKAGES))))
    assert all(part in text for part in ("[Ours]10%|a", "notapplicable", "37.5", "Set-up", "überwacht"))
    assert Path("a.tex").read_text().count(r"\begin{tabular") == 1


def test_markdown_has_the_same_marks_and_names_its_columns():
    text = table("markdown")
    rows = [line.rstrip(" |").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    star, ring = rows[:19], rows[19:]
    assert ["".join(a[-11:] + b[-15:]) for a, b in zip(star[1:], ring[1:], strict=True)] == EXPECTED
    assert star[-1][0] == r"| \[Ours\] 10% \| a\_b"
    assert all(part in text for part in ("○ supervised", "3 Online;", "– not applicable", "15 Memory."))
    assert max(len(" | ".join(row)) for row in rows) < 100


def test_a_table_that_cannot_fit_says_what_it_needs():
    with pytest.warns(CompassWarning, match=r"needs a width of about 5\.\din, and has 3\.0in"):
        table("latex", width=216)
    with pytest.warns(CompassWarning, match="has 60 rows"):
        table("latex", ["vcl"] * 60)
