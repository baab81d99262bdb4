"""The catalogue, syncing it, and `compare`."""

import json
import os
import time
from pathlib import Path

import pytest

import compass
from compass._description.remote import DEFAULT_SOURCE, archive_of
from tests.helpers import cli, describe, shared, write
from tests.helpers.server import archive, serving

NEW = {"label": "NewNet (made up)", "color": "blue", "inner_level": {"online": 1}, "outer_level": {"memory": True}}


def names(*flags):
    return [
        method["name"] for method in json.loads(cli("methods", "list", "--format", "json", *flags).stdout)["methods"]
    ]


def test_the_bundled_marks_are_the_papers():
    files = {path.name.split()[0].lower(): path for path in shared("original", "methods").iterdir()}
    assert names() == sorted(files)
    for name, path in files.items():
        ours, theirs = compass.load(name, path).entries
        assert (ours.inner_level, ours.outer_level) == (theirs.inner_level, theirs.outer_level)


def test_list_filters_and_show_credits():
    assert names("--set-up", "Episodic memory") == ["a-gem", "ocdvae", "vcl"]
    assert names("--set-up", "episodic_memory=unsupervised", "--reports", "forgetting") == ["a-gem"]
    assert names("--set-up", "task_agnostic=0") == ["fedweit", "vcl"]
    assert 'Did you mean "forgetting"' in cli("methods", "list", "--reports", "forgeting", status=1).stderr
    assert all(
        part in cli("methods", "show", "A-GEM").stdout
        for part in ("Chaudhry", "Source of the marks", "episodic_memory")
    )


def test_a_synced_entry_is_an_input_but_no_use():
    describe(NEW, name="lab/x.json")
    assert cli("methods", "sync", "lab").stdout == "new: newnet\n"
    assert cli("methods", "sync", "lab").stdout == "unchanged: newnet\n"
    describe({**NEW, "inner_level": {"online": 2}}, name="lab/x.json")
    assert cli("methods", "sync", "lab").stdout.startswith("changed: newnet (online is unsupervised in the source")
    assert compass.load("newnet").entries[0].inner_level["online"] == "unsupervised"
    assert "use" not in json.loads(cli("convert", "newnet", "-o", "-").stdout)["entries"][0]
    with pytest.raises(compass.CompassError, match="synced method"):
        compass.load({"use": "newnet"})


def test_a_synced_entry_cannot_shadow_a_bundled_one():
    (entry,) = json.loads(cli("methods", "show", "a-gem", "--format", "json").stdout)["entries"]
    entry["inner_level"]["task_agnostic"] = 2
    describe(entry, name="lab/x.json")
    assert (
        "conflict: a-gem (task_agnostic is unsupervised in the source and supervised here"
        in cli("methods", "sync", "lab").stdout
    )
    assert compass.load("a-gem").entries[0].inner_level["task_agnostic"] == "supervised"


def test_two_different_entries_of_one_name_are_a_conflict():
    describe("Method 1", "Method 2", name="lab/x.json")
    assert cli("methods", "sync", "lab").stdout.startswith("conflict: method")
    assert "method" not in names()


def test_archives_and_repositories():
    repository = archive(
        {"r-HEAD/methods/a.json": NEW, "r-HEAD/definition.json": "{}", "r-HEAD/more/b.json": {"label": "../Deep"}}
    )
    pages = {
        "/m.zip": archive({"a.json": {"label": "Zipped"}}),
        "/o/r/archive/HEAD.zip": repository,
        "/o/r/archive/v1.zip": repository,
    }
    with serving(pages) as base:
        printed = [cli("methods", "sync", base + path).stdout for path in ("/m.zip", "/o/r", "/o/r/tree/v1/more")]
    assert printed == ["new: zipped\n", "new: newnet\n", "new: deep\n"]
    assert names()[5:] == ["deep", "newnet", "zipped"]
    assert archive_of(DEFAULT_SOURCE + ".git") == (
        "https://github.com/ml-research/CLEVA-Compass/archive/HEAD.zip",
        None,
    )


def trickle(stream):
    for _ in range(100):
        stream.write(b"x")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (None, "404"),
        (b"<html>", "zip archive"),
        (trickle, "timed out"),
        (lambda stream: stream.write(bytes(51_000_000)), "limit"),
        (lambda stream: stream.write(archive({"a.json": " " * 60_000_000})), "limit"),
        (archive({"a.json": {"label": "Fine"}, "b.json": {"label": "B", "inner_level": {"online": 3}}}), "b.json:1"),
        (archive({"a.json": {"label": r"\input{x}"}}), "not among the commands"),
        (archive({"a.json": {"label": "A", "Results": {"scores": "x.csv"}}}), "refer to files"),
        (archive({"a.json": '{"definition": "x.json", "entries": []}'}), "refer to files"),
        (archive({"readme.txt": "nothing"}), "no entries"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_sync_keeps_the_old_catalogue(page, message):
    cli("methods", "sync", describe(NEW, name="lab/x.json").parent)
    store = Path(os.environ["CLEVA_COMPASS_HOME"], "methods.json")
    before = store.read_bytes()
    with serving({"/m.zip": page}) as base:
        assert (
            message
            in cli("methods", "sync", f"{base}/m.zip", "--timeout", "1" if page is trickle else "30", status=1).stderr
        )
    assert store.read_bytes() == before


def test_a_damaged_store_is_named_and_spares_the_bundled_methods():
    write(Path(os.environ["CLEVA_COMPASS_HOME"], "methods.json"), {"version": 9})
    assert "Delete this file" in cli("methods", "list", status=1).stderr
    assert compass.load("vcl").entries


def test_compare_lists_differences_and_does_not_count_not_applicable_as_missing():
    a = {
        "label": "A|*",
        "inner_level": {"online": 1, "federated": 2},
        "outer_level": {"memory": True, "communication": True},
    }
    b = {
        "label": "B",
        "inner_level": {"online": 2, "federated": 2},
        "outer_level": {"forgetting": True, "communication": "n/a"},
    }
    describe(a, b)
    found = json.loads(cli("compare", "c.json#1", "c.json#2", "--format", "json").stdout)
    assert found["inner_level"] == {"online": {"a": "supervised", "b": "unsupervised"}}
    assert found["a"]["must_report"] == ["forgetting"]
    assert (found["b"]["must_report"], found["b"]["not_applicable"]) == (["memory"], ["communication"])
    assert "B must still report: Memory." in cli("compare", "c.json#1", "c.json#2").stdout
    assert r"| Set-up | A\|\* | VCL" in cli("compare", "c.json#1", "vcl", "--format", "markdown").stdout
    assert "c.json#2 (B)" in cli("compare", "vcl", "c.json", status=1).stderr
    assert cli("compare", "vcl", "vcl").stdout.startswith("The set-ups are the same.")
