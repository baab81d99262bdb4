"""Reading and validating descriptions."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import compass
from tests.helpers import AXES, EXAMPLES, MEASURES, ROOT, cli, describe, read, shared, write
from tests.helpers.tex import compile_tex, document, text_of

pytestmark = pytest.mark.filterwarnings("ignore::compass.CompassWarning")
SCORES = {"scores": [[60], [70, 80]]}


def refusal(*inputs):
    with pytest.raises(compass.CompassError) as raised:
        compass.load(*inputs)
    return str(raised.value)


def test_the_originals_methods_and_a_real_result_file_become_one_figure():
    facil = shared("results", "facil", "acc_taw-2022-01-03-16-44.txt")
    ours = describe({"label": "Ours", "results": {"scores": str(facil)}})
    messages = cli("render", *sorted(shared("original", "methods").iterdir()), ours, "-o", "figure.tex").stderr
    assert "forgetting, backward_transfer, per_task_metric. " in messages
    assert "cleva-compass metrics c.json --format latex" in messages
    assert text_of(compile_tex(document(r"\input{figure}\par\input{figure}"), passes=2)).count("Ours") == 2
    (entry,) = json.loads(cli("metrics", ours, "--format", "json").stdout)["entries"]
    assert entry["metrics"]["average_performance"]["value"] == pytest.approx(0.5206)
    assert entry["metrics"]["forgetting"]["value"] == pytest.approx(-0.006)
    assert sum(mark is True for mark in entry["outer_level"].values()) == 3


def test_every_file_of_the_original_is_accepted_as_it_is():
    validator = Draft202012Validator(json.loads(read(ROOT / "schemas" / "description.schema.json")))
    files = list(shared("original").rglob("*.json"))
    assert len(files) == 8
    for file in files:
        data = json.loads(read(file))
        validator.validate(data)
        for theirs, ours in zip(data["entries"], compass.load(file).entries, strict=True):
            assert ours.outer_level == theirs["outer_level"]
            assert ours.inner_level == {
                k: ["none", "supervised", "unsupervised"][v] for k, v in theirs["inner_level"].items()
            }


def test_the_schema_is_valid_and_explains_every_mark():
    schema = json.loads(cli("schema").stdout)
    Draft202012Validator.check_schema(schema)
    entry = schema["properties"]["entries"]["items"]["properties"]
    assert list(entry["inner_level"]["properties"]) == AXES
    assert list(entry["outer_level"]["properties"]) == MEASURES
    assert all(
        mark["description"] for part in ("inner_level", "outer_level") for mark in entry[part]["properties"].values()
    )


def test_all_errors_come_at_once_with_place_value_and_fix_and_the_output_stays():
    cli("render", describe("Ours"))
    before = read("c.tex")
    write(
        "c.json",
        """{"entries": [
  {"label": "A", "inner_level": {"onlin": 1,
                                 "federated": 1.5}},
  {"label": "\\\\input{x}", "color": "blu",
   "outer_level": {"memory": "false"}, "results": {"scores": "gone.csv"}}
]}""",
    )
    lines = cli("render", "c.json", "other.json", status=1).stderr.splitlines()
    problems = [f"{error} {fix}" for error, fix in zip(lines[::2], lines[1::2], strict=True)]
    for pattern in (
        r'c.json:2:34: entry 1 \("A"\): inner_level.onlin: .*fix: Did you mean "online"',
        r'c.json:3:34: entry 1 \("A"\): inner_level.federated: 1.5 .*fix: .*"supervised"',
        r"c.json:4:4: entry 2 .*label: .*fix: .*--raw-tex",
        r'c.json:4:\d+: entry 2 .*color: "blu" .*fix: Did you mean "blue"',
        r'c.json:5:20: entry 2 .*outer_level.memory: "false" .*fix: Write false without quotes',
        r"gone.csv.*fix:",
        r"other.json: There is no such file",
    ):
        assert sum(bool(re.search(pattern, problem)) for problem in problems) == 1, pattern
    assert read("c.tex") == before


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        *(
            (f'"inner_level": {{"online": {level}}}', "inner_level.online")
            for level in ("3", "-1", "true", "null", '"1"', "NaN")
        ),
        *(
            (f'"outer_level": {{"memory": {mark}}}', "outer_level.memory")
            for mark in ("1", "0", '"true"', "null", "[]")
        ),
        ('"inner_level": {"online": 1, "online": 2}', "given twice"),
        ('"inner_level": {"open_world": 1, "Open World": 1}', "given twice"),
        ('"color": "#12345"', "#RRGGBB"),
        ('"color": "#123456\\n"', "backslash"),
        ('"cite": "a, b"', "cite"),
        ('"cite": ["a}\\\\input{b"]', "cite[0]"),
        ('"use": "agme"', '"a-gem"'),
        ('"colour": "red"', 'Did you mean "color"'),
    ],
)
def test_a_wrong_value_is_never_drawn_as_something_else(entry, expected):
    message = refusal(write("c.json", '{"entries": [{"label": "A",\n' + entry + "}]}"))
    assert "c.json:2:" in message
    assert expected in message


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"entries": [\n{"label": "A",\n}]}', "c.json:2:14: There is a trailing comma"),
        ('{"entries": [\n// ours\n]}', "c.json:2:1: There is a comment"),
        ('{"entries": [\n{“label”: "A"}]}', "c.json:2:2: There are curly quotes"),
        ("{'entries': []}", "single quotes"),
        ('{"entries": [{"outer_level": {"memory": True}}]}', "Write true"),
        ('{"entries": [', "ends too early"),
        ("", "empty"),
        ('[{"label": "A"}]', '"entries"'),
        ('{"entries": [{}]}', '"label" is missing'),
        ('{"version": 2, "entries": [], "new": 1}', "format version 2"),
        ('{"figure": {"width": "wide"}, "entries": []}', "figure.width"),
        ('{"entries": ' + "[" * 100_000, "32 levels"),
        ('{"entries": [' + ",".join(['{"label": "A"}'] * 1001) + "]}", "limit is 1,000"),
        ('{"entries": []}' + " " * 10_000_000, "10 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_file_gets_its_cause(text, expected):
    assert expected in refusal(write("c.json", text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends_read_like_the_clean_file(encoding, newline):
    text = '{"entries":\n[{"label": "Müller", "inner_level": {"online": 2}}]}\n'
    Path("saved.json").write_bytes(text.replace("\n", newline).encode(encoding))
    assert compass.load("saved.json").to_tikz() == compass.load(write("clean.json", text)).to_tikz()


def test_a_one_byte_encoding_is_refused_with_its_line():
    Path("c.json").write_bytes('{"entries":\n[{"label": "Müller"}]}'.encode("cp1252"))
    assert re.search("c.json:2: .*0xFC.*UTF-8", refusal("c.json"), re.S)


def test_spelling_does_not_matter():
    loose = {"Label": "A", "Inner Level": {"Open-World": "Un-Supervised"}, "OUTER_LEVEL": {"Per task metrics": "N/A"}}
    strict = {"label": "A", "inner_level": {"open_world": 2}, "outer_level": {"per_task_metric": "n/a"}}
    assert compass.load({"Entries": [loose]}).entries == compass.load(strict).entries


def test_the_author_wins_over_results_with_a_notice():
    with pytest.warns(compass.CompassNotice, match="outer_level.forgetting.*you wrote false"):
        (entry,) = compass.load(
            {"label": "A", "outer_level": {"forgetting": False, "memory": True}, "results": SCORES}
        ).entries
    assert {key for key, mark in entry.outer_level.items() if mark} == {
        "backward_transfer",
        "per_task_metric",
        "memory",
    }


def test_use_is_overridden_mark_by_mark():
    changed = {
        "use": "A-GEM",
        "cite": "k",
        "inner_level": {"task_agnostic": 0, "online": 1},
        "outer_level": {"memory": False},
    }
    plain, entry = compass.load("a-gem", changed).entries
    assert (plain.label, entry.label, entry.cite, entry.color) == (
        "A-GEM (Chaudhry et al., 2019)",
        "A-GEM",
        ["k"],
        None,
    )
    assert entry.inner_level == {**plain.inner_level, "task_agnostic": "none", "online": "supervised"}
    assert entry.outer_level == {**plain.outer_level, "memory": False}


def test_the_same_input_gives_the_same_bytes_from_any_folder(monkeypatch):
    source = EXAMPLES / "results" / "compass.json"
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    here = cli("render", source, "-o", "-").stdout
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    assert cli("render", "compass.json", "-o", "-", cwd=source.parent).stdout == here
    assert cli("render", "-", "-o", "-", cwd=source.parent, input=read(source)).stdout == here


KEYS = st.sampled_from(
    [
        "entries",
        "label",
        "use",
        "cite",
        "color",
        "inner_level",
        "outer_level",
        "results",
        "scores",
        "figure",
        "width",
        "online",
        "memory",
        "version",
        "definition",
        "per_compass",
    ]
)
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text("ab1 \0{$\\é\ud800", max_size=6)
    | st.sampled_from(["vcl", "n/a", "3in"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=250)
@given(st.dictionaries(KEYS, VALUES, max_size=2), st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_json_gives_a_figure_or_our_error(top, entry):
    with suppress(compass.CompassError):
        assert "tikzpicture" in compass.load(write("c.json", {"entries": [{"label": "A", **entry}], **top})).to_tikz()
