import warnings
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import compass
from compass._description.labels import read_label
from compass._model.characters import ACCENTS, MATH_SYMBOLS, TEXT_SYMBOLS
from compass._model.label import Label
from tests.helpers import cli, describe, read, write
from tests.helpers.picture import characters
from tests.helpers.tex import compile_tex, cropped, document, run, text_of

PIECES = [
    *"{{}}$$^_&%#~'`\"-[]()<>|:;!?,.= aZ1éβ×",
    *(r"\textbf{", r"\emph{", r"\bf ", r"\textsuperscript{", r"\mathbb{", r"\mathrm", r"\text{", r"\frac", r"\sqrt"),
    *(r"\hat", r"\left(", r"\right)", r"\alpha", r"\sum", r"\log", r"\'", r"\c ", r"\k{", r"\ss", r"\,", r"\\", r"\ "),
    *(r"\(", r"\)", r"\ensuremath{", r"\{", r"\$", r"\_", r"\-", r"\/", r"\@", r"\!", r"\LaTeX", "$x$", r"\underline{"),
]


@pytest.mark.parametrize(
    ("label", "text"),
    [
        *((plain, plain) for plain in ("$5 to $10", "$5-$10", "a $ b $ c", "a--b", "x^2_i")),
        (r"$\beta$-VCL", "β-VCL"),
        (r"M\"uller \& D\k{a}browski, \'{\i}, \L{}", "Müller & Dąbrowski, í, Ł"),
        (r"\texttt{a_b} & 5% \textbf{c}", "a_b & 5% c"),
        (r"$\mathbb{R}^{n}$, $\frac{a+b}{2}$, $x\leq 1$", "ℝn, (a+b)/2, x ≤ 1"),
        (r"{\bf A}--B~\citep[see][p.~3]{k}", "A–B"),
    ],
)
def test_a_label_reads_as_text(label, text):
    assert compass.load({"label": label}).entries[0].label == text


@pytest.mark.parametrize(
    ("label", "advice"),
    [
        *(
            (label, "--raw-tex")
            for label in (r"\input{notes}", r"\def\x{}", r"\textbf{^^5c}", r"$\write18{x}$", r"\mine")
        ),
        *((label, "--raw-tex") for label in (r"\citep[\input{x}]{k}", r"a\\b", r"\csname input\endcsname")),
        (r"\textbf{Ours", "closing }"),
        (r"\textbf{a}}", "closes nothing"),
        (r"\textbf{a} $x", r"closing \$"),
        (r"\cite{a\input b}", "citation key"),
        (r"\beta-VCL", r"\$\\beta\$"),
        ("$x^2^3$", "double superscript"),
        ("x" * 501, "limit is 500"),
        (r"\emph{" * 40 + "}" * 40, "nested"),
    ],
)
def test_a_label_is_refused_with_the_fix(label, advice):
    with pytest.raises(compass.CompassError, match=advice):
        compass.load({"label": label})


@pytest.mark.parametrize(
    "command", [r"\textbf{Ours}", r"\cite{x}", r"\beta", r"\underline{x}", r"\ref{x}", r"\newline"]
)
def test_a_single_backslash_in_json_says_to_double_it(command):
    write("c.json", '{"entries": [\n{"label": "A ' + command + '"}]}')
    with pytest.raises(compass.CompassError) as raised:
        compass.load("c.json")
    assert "c.json:2" in str(raised.value)
    assert "Double the backslash: \\" + command.split("{")[0] in str(raised.value)


def test_raw_tex_passes_the_authors_macros_untouched():
    describe(r"\ours{} v2~\cite{k}")
    cli("render", "c.json", status=1)
    cli("render", "c.json", "--raw-tex", "-o", "c.tex", "-o", "c.svg")
    assert r"{\ours{} v2~\cite{k}}" in read("c.tex")
    assert ">ours v2<" in read("c.svg")
    assert "Mine v2 [k]" in text_of(compile_tex(document(r"\input{c}", r"\def\ours{Mine}\def\cite#1{[#1]}")))


@pytest.mark.parametrize("key", ["raw_tex", "template"])
def test_no_key_in_a_file_unlocks_raw_tex_or_a_template(key):
    for top in ({key: True}, {"figure": {key: True}}):
        with pytest.raises(compass.CompassError, match="unknown"):
            compass.load({**top, "entries": []})


@pytest.mark.parametrize(("label", "needs"), [("Жук", "T2A"), ("学习", "xeCJK")])
def test_foreign_scripts_are_kept_with_a_warning(label, needs):
    with pytest.warns(compass.CompassWarning, match=f"{label[0]} {label[1]}.*{needs}"):
        assert label in compass.load({"label": label}).to_tikz()


@settings(max_examples=300)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join)), st.booleans())
def test_any_label_gives_a_result_or_our_error(label, raw_tex):
    with suppress(compass.CompassError):
        assert isinstance(read_label(label, raw_tex=raw_tex).text, str)


def test_stacked_accents_stay_on_their_letter_and_no_symbol_is_a_bitmap():
    names = ("Đặng Việt Hậu Nguyễn", "Đang Viet Hau Nguyen")
    accented, bare = (max(c["x1"] for c in characters(cropped(read_label(name).tex + "x", ""))) for name in names)
    assert accented == pytest.approx(bare, abs=0.5)
    symbols = "".join(Label.plain(symbol).tex for symbol in TEXT_SYMBOLS.values())
    assert "Type 3" not in run("pdffonts", cropped(symbols)).stdout


def accepted(candidates):
    for label in candidates:
        with warnings.catch_warnings(), suppress(compass.CompassError, compass.CompassWarning):
            warnings.simplefilter("error")
            compass.load({"label": label})
            yield read_label(label).tex


def test_every_label_accepted_without_a_warning_compiles():
    random = Random(0)
    soups = ["".join(random.choices(PIECES, k=random.randint(1, 7))) for _ in range(1200)]
    known = [
        *(rf"\{name}{{}}" for name in TEXT_SYMBOLS),
        *(rf"$\{name}$" for name in MATH_SYMBOLS),
        *(rf"\{name}{{o}}" for name in ACCENTS),
    ]
    letters = [
        chr(code)
        for code in (*range(0x21, 0x250), *range(0x391, 0x3CA), *range(0x1EA0, 0x1EFA), *range(0x2010, 0x2045))
    ]
    labels = list(accepted([*soups, *(f"${soup}$" for soup in soups), *known, *letters]))
    assert len(labels) > 1200
    boxes = "\n".join(rf"\setbox0\hbox{{{label}}}" for label in labels)
    compile_tex(document(r"\fontsize{7}{9}\selectfont " + boxes + " Done."))
