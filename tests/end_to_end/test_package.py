"""The LaTeX-only package."""

import json
import re
from random import Random

import pdfplumber
import pytest

import compass
from compass._description import catalogue
from tests.helpers import AXES, EXAMPLES, cli, random_entries, read, write
from tests.helpers.picture import assert_shows, colored, differing, raster
from tests.helpers.tex import compile_tex, cropped, document, log_of, package_text, text_of

PACKAGE = r"\usepackage{times}\usepackage{cleva-compass}"


@pytest.fixture(autouse=True)
def package():
    write("cleva-compass.sty", package_text())


def environment(entries, options=""):
    methods = []
    for entry in entries:
        keys = [f"{axis.replace('_', ' ')}={level}" for axis, level in entry["inner_level"].items()]
        for key, mark in (("reports", True), ("not applicable", "n/a")):
            keys.append(f"{key}={{{', '.join(m for m, value in entry['outer_level'].items() if value == mark)}}}")
        color = entry.get("color", "")
        defined = rf"\definecolor{{c{color[1:]}}}{{HTML}}{{{color[1:]}}}" if color.startswith("#") else ""
        keys += [f"shape={entry['shape']}"] if "shape" in entry else []
        keys += [f"color={color.replace('#', 'c')}"] if color else []
        methods.append((defined, rf"\clevamethod[{', '.join(keys)}]{{{entry['label']}}}"))
    colors, body = "".join(m[0] for m in methods), "\n".join(m[1] for m in methods)
    return f"{colors}\\begin{{clevacompass}}[{options}]\n{body}\n\\end{{clevacompass}}"


def assert_matches_render(body, figure, **options):
    figure.save("figure.tex", **options)
    ours, theirs = raster(cropped(body, PACKAGE, name="a")), raster(cropped(r"\input{figure}", name="b"))
    assert ours.size == theirs.size
    assert differing(ours, theirs) == 0


@pytest.mark.parametrize("count", [0, 1, 3, 6])
def test_the_picture_matches_renders(count):
    entries = random_entries(Random(count), count)
    for entry, color in zip(entries[1:], ("blue", "lime", "#1F5BB8"), strict=False):
        entry["color"] = color
    assert_matches_render(environment(entries), compass.load(entries))


def test_shared_set_ups_methods_without_marks_and_pinned_shapes_match_renders():
    entries = random_entries(Random(5), 6)
    for entry in entries[2:4]:
        entry["inner_level"] = entries[0]["inner_level"]
    entries[1] |= {"inner_level": {}, "shape": "circle"}
    entries[4] |= {"inner_level": {}, "shape": "left triangle"}
    assert_matches_render(environment(entries), compass.load(entries))


def test_the_comparison_sees_a_single_mark():
    with pytest.raises(AssertionError, match="== 0"):
        assert_matches_render(
            r"\begin{clevacompass}\clevause[online=supervised]{vcl}\end{clevacompass}", compass.load("vcl")
        )


def test_the_catalogue_full_stars_and_options_match_renders():
    full = {"label": "Full", "inner_level": dict.fromkeys(AXES, 1)}
    marks = ", ".join(f"{axis.upper()}=Supervised" for axis in AXES)
    body = rf"\clevause{{osaka}} \clevause[generative=none, unreported=task order]{{VCL}} \clevamethod[{marks}]{{Full}}"
    figure = compass.load(
        "osaka", {"use": "vcl", "inner_level": {"generative": 0}, "outer_level": {"task_order": False}}, full
    )
    for options, same in (
        ("legend=right, opaque", {"legend": "right", "opaque": True}),
        ("legend=none", {"legend": "none"}),
    ):
        assert_matches_render(rf"\begin{{clevacompass}}[{options}]{body}\end{{clevacompass}}", figure, **same)


def test_a_numeric_scale_matches_renders():
    definition = EXAMPLES / "prudex" / "definition.json"
    axes, measures = ([item["key"] for item in json.loads(read(definition))[kind]] for kind in ("axes", "measures"))
    entries = random_entries(Random(1), 6, axes, measures, (0, 0.5, 50, 51.5, 100))
    entries[1]["inner_level"] = entries[4]["inner_level"] = entries[0]["inner_level"]
    entries[5]["inner_level"] = {}
    cli("package", "--definition", definition)
    assert_matches_render(environment(entries).replace("=0.5", "=.5"), compass.load(entries, definition=definition))


def test_names_from_a_loop_and_a_line_break_in_a_label():
    body = r"\foreach \m in {osaka, a-gem} {\clevause{\m}} \clevamethod{Ours\\(large)}"
    text = text_of(compile_tex(document(rf"\centering\begin{{clevacompass}}{body}\end{{clevacompass}}", PACKAGE)))
    assert all(words in text for words in ("OSAKA", "A-GEM", "Ours (large)"))


def test_a_loops_variables_reach_labels_and_keys():
    body = r"""\foreach \i/\c/\l/\m in {1/red/online/memory, 2/blue/federated/{openness, memory}}
        {\clevamethod[color=\c, \l=\i, reports=\m]{Ours \i}}
        \foreach \i in {3} {\def\name{Run \i}\clevause[label=\name]{vcl}}"""
    figure = compass.load(
        {"label": "Ours 1", "color": "red", "inner_level": {"online": 1}, "outer_level": {"memory": True}},
        {
            "label": "Ours 2",
            "color": "blue",
            "inner_level": {"federated": 2},
            "outer_level": {"memory": True, "openness": True},
        },
        {"use": "vcl", "label": "Run 3"},
    )
    assert_matches_render(rf"\begin{{clevacompass}}{body}\end{{clevacompass}}", figure)
    assert "Ours 1 Ours 2 Run 3" in text_of("a.pdf")


@pytest.mark.filterwarnings("ignore::compass.CompassNotice", "ignore::compass.CompassWarning")
def test_a_model_labelled_method_warns_and_names_each_doubtful_mark_until_it_is_set(monkeypatch):
    monkeypatch.setenv("max_print_line", "2000")
    listings = catalogue.bundled().values()

    def setting(key):
        return f"{key}=none" if key in AXES else f"unreported={key}"

    uses = [
        (listing, list(listing.doubtful)[:count]) for listing in listings for count in range(len(listing.doubtful) + 1)
    ]
    body = "".join(
        rf"\typeout{{NEXT}}\clevause[{', '.join(map(setting, stated))}]{{{listing.key}}}\forget"
        for listing, stated in uses
    )
    forget = r"\ExplSyntaxOn\def\forget{\int_gzero:N\g__cleva_methods_int}\ExplSyntaxOff"  # Saves drawing them all.
    log = log_of(document(rf"\begin{{clevacompass}}{body}\end{{clevacompass}}", PACKAGE + forget))
    assert "\n! " not in log
    assert any(listing.doubtful for listing in listings)
    for (listing, stated), said in zip(uses, log.split("NEXT")[1:], strict=True):
        assert ("model-labelled" in said) == (listing.model_labelled and not stated)
        named = re.search(r"differ:\s+\(cleva-compass\)\s+(.*)\.", said)
        left = {key.replace("_", " ") for key in listing.doubtful if key not in stated}
        assert (set(named[1].split(", ")) if named else set()) == left
    body = r"\begin{clevacompass}\clevause{DER++}\clevause{ewc}\clevause{icarl}\end{clevacompass}"
    assert_matches_render(body, compass.load("der++", "ewc", "icarl"))


def test_it_scales_to_the_line():
    entries = colored(random_entries(Random(2), 4))
    pdf = cropped(r"\linewidth5in" + environment(entries, r"width=\linewidth, legend=none"), PACKAGE)
    assert_shows(pdf, entries)
    with pdfplumber.open(pdf) as opened:
        assert float(opened.pages[0].width) == pytest.approx(360, abs=0.1)


@pytest.mark.parametrize("engine", ["pdflatex", "lualatex", "xelatex"])
def test_the_sample_and_any_colour_compile_in_every_engine(engine):
    sample = read(EXAMPLES / "latex-only" / "sample.tex")
    assert "A-GEM (Chaudhry et al., 2019)" in text_of(compile_tex(sample, engine))
    body = r"""\begin{clevacompass}[width=\linewidth]
        \clevamethod[color=red!40!Teal, online=1]{Ours~\citep{a_b}}

        \clevause[cite=a_b, color={rgb:red,1;blue,2}]{vcl}\end{clevacompass}
        \begin{thebibliography}{1}\bibitem[A(2020)]{a_b} A.\end{thebibliography}"""
    preamble = (
        r"\usepackage[svgnames]{xcolor}\usepackage[round]{natbib}\usepackage{cleva-compass}\usepackage[french]{babel}"
    )
    text = text_of(
        compile_tex(document(body, cls="[twocolumn]{article}", packages=preamble), engine, "other", passes=2)
    )
    assert "Ours (A, 2020)" in text
    assert "VCL (A, 2020)" in text


@pytest.mark.parametrize(
    ("options", "body", "named"),
    [
        ("", r"\clevamethod[onlin=supervised]{A}", "task order discovery"),
        ("", r"\clevamethod[online=yes]{A}", "none, supervised, unsupervised"),
        ("", r"\clevamethod[online=-1]{A}", "none, supervised, unsupervised"),
        ("", r"\clevamethod[online]{A}", "none, supervised, unsupervised"),
        ("", r"\clevamethod[reports={memory, speed}]{A}", "mac operations"),
        ("", r"\clevamethod[online=1, Online=2]{A}", "'Online' is given twice"),
        ("", r"\clevamethod[reports=memory, not applicable=memory]{A}", "'memory' is given twice"),
        ("", r"\clevause{nothing}", "fedweit, "),
        ("", r"\clevause{vcl}" * 7, "at most six"),
        ("", r"\clevamethod[shape=heart]{A}", "circle, square, triangle"),
        ("", "Some text", "text between"),
        ("legend=left", "", "below, right, none"),
        ("height=1in", "", "width, legend"),
    ],
)
def test_a_mistake_is_one_package_error_that_names_the_choices(options, body, named, monkeypatch):
    monkeypatch.setenv("max_print_line", "2000")
    log = log_of(document(rf"\begin{{clevacompass}}[{options}]{body}\end{{clevacompass}}", PACKAGE))
    assert log.count("\n! ") == 1
    assert named in log.split("! Package cleva-compass Error")[1]


@pytest.mark.filterwarnings("ignore::compass.CompassNotice")
@pytest.mark.parametrize("venue", ["aaai", "acl", "beamer"])
def test_a_package_for_a_venue_matches_render_for_that_venue(venue):
    cli("package", "--venue", venue)
    entries = random_entries(Random(3), 4)
    entries[1]["color"] = "blue"
    assert_matches_render(environment(entries), compass.load(entries), venue=venue)


def test_a_package_for_aaai_warns_of_small_text_and_pale_colours():
    cli("package", "--venue", "aaai")
    body = r"\begin{clevacompass}[%s]\clevamethod[color=%s]{Ours}\end{clevacompass}"
    assert "Warning" not in log_of(document(body % ("", "blue"), PACKAGE))
    log = log_of(document(body % ("width=3.3in", "gray"), PACKAGE))
    assert "The text is below 9pt" in log
    assert "gray has a contrast of 3.9:1" in log  # WCAG gives 3.95 for #808080.
