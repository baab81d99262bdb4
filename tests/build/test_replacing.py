"""What `convert`, `metrics` and `compare` may replace."""

import json

import pytest

import compass
from tests.helpers import describe, read, write

pytestmark = pytest.mark.filterwarnings("ignore::compass.CompassWarning")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([[60], [80, 90]], "no description"),
        ({"accuracy": [[60], [80, 90]]}, "no description"),
        ({"entries": ["a-gem", {"label": "Ours"}]}, 'lose the entry "Ours"'),
        ({"entries": [{"use": "a-gem", "results": {"scores": "runs/*"}}]}, 'lose the results of "a-gem"'),
        ({"entries": ["a-gem"], "outputs": [{"kind": "table", "file": "t.tex"}]}, 'lose the output "t.tex"'),
    ],
)
def test_convert_loses_nothing_without_force(content, cause):
    write("out.json", json.dumps(content))
    with pytest.raises(compass.CompassError, match=cause):
        compass.convert("a-gem", output="out.json")
    assert json.loads(read("out.json")) == content
    assert compass.convert("a-gem", output="out.json", force=True) == json.loads(read("out.json"))


@pytest.mark.parametrize("to", ["current", "original"])
def test_convert_writes_over_its_earlier_output_after_the_inputs_changed(to):
    marked = {"outer_level": {"forgetting": True}}
    for entries in ([{"label": "Ours"}], [{"label": "Ours"} | marked], [{"label": "New"} | marked, {"use": "vcl"}]):
        converted = compass.convert(describe(*entries, name="in.json"), "a-gem", to=to, output="out.json")
        assert json.loads(read("out.json")) == converted
        assert len(converted["entries"]) == len(entries) + 1
