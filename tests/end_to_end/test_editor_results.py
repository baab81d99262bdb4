"""Result files in the editor: what came from a file goes with it, and nothing is chosen for the user."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import compass
from tests.helpers import cli, describe, read, shared, write
from tests.helpers.editor import SCORES, drop, drop_from_disk, metric, press, saved, settled

pytestmark = pytest.mark.filterwarnings("ignore::compass.CompassWarning")
# GEM's format: the untrained scores, a bar, and the matrix.
GEM = "0.1 0.1 0.1\n|\n0.6 0.2 0.1\n0.8 0.9 0.4\n0.5 0.7 0.9\n"
LOSSES = "step,task,loss\n1,1,0.1\n2,1,0.5\n2,2,0.2\n"
TRANSPOSED = [[60, 80, 50], [20, 90, 70], [10, 40, 90]]


def runs(page):
    return page.locator(".run > span:first-child")


def read_as(page, name, **choices):
    press(page, f"Read {name} as…")
    for label, value in choices.items():
        field = page.locator("#reading").get_by_label(label, exact=True)
        field.select_option(value) if field.evaluate("field => field.matches('select')") else field.fill(value)
    press(page, "Apply")


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_baseline_goes_with_its_file(page, edit, is_reopened):
    edit(describe("A", "B"))
    drop(page, "#entry", [["gem.txt", GEM]])
    expect(metric(page, "forward transfer")).to_have_text("0.200")  # The mean of 0.2 - 0.1 and 0.4 - 0.1.
    if is_reopened:
        saved(page)
        edit("c.json")
    press(page, "B")
    press(page, "A")
    drop(page, "#entry", [["plain.csv", "0.6,0.2,0.1\n0.8,0.9,0.4\n0.2,0.7,0.9\n"]])
    expect(runs(page)).to_have_count(2)
    expect(page.locator("#messages")).to_contain_text('Some runs have "untrained", but not plain.csv')
    expect(metric(page, "forward transfer")).to_have_count(0)
    press(page, "Remove plain.csv")
    expect(metric(page, "forward transfer")).to_have_text("0.200")
    drop(page, "#entry", [["other.csv", SCORES]])
    expect(page.locator("#messages .error")).to_contain_text("mix units")
    press(page, "Replace the other runs")
    expect(runs(page)).to_have_text(["other.csv"])
    assert saved(page)["entries"][0]["results"] == {"scores": [[60, 20, 10], [80, 90, 40], [50, 70, 90]]}


def test_a_shorter_run_after_gem_s_own_file_is_not_used_until_it_replaces_it(page, edit):
    gem = shared("results", "gem", "mnist_permutations.txt")
    edit(describe("A"))
    page.set_input_files("#result-files", gem)
    expect(metric(page, "forward transfer")).to_have_count(1)
    drop(page, "#entry", [["plain.csv", SCORES]])
    expect(page.locator(".run.unused")).to_contain_text("plain.csv")
    press(page, "Replace the other runs")
    expect(metric(page, "average performance")).to_have_text("70.0")
    assert list(saved(page)["entries"][0]["results"]) == ["scores"]


def test_lower_is_better_is_shown_and_goes_with_its_file(page, edit):
    edit(describe("A"))
    lower = page.get_by_label("Lower is better")
    drop(page, "#entry", [["loss.csv", LOSSES]])
    expect(lower).to_be_checked()
    expect(metric(page, "backward transfer")).to_contain_text("0.4")
    saved(page)
    edit("c.json")
    drop(page, "#entry", [["next.csv", "60,\n50,90\n"]])
    expect(page.locator("#messages .error")).to_contain_text("differ in kind")
    press(page, "Remove Stored run 1")
    expect(metric(page, "forgetting").first).to_have_text("10.0")
    expect(lower).not_to_be_checked()
    assert saved(page)["entries"][0]["results"] == {"scores": [[60], [50, 90]]}
    lower.check()
    expect(page.locator(".run")).to_contain_text("higher is better: no")
    assert saved(page)["entries"][0]["results"]["higher_is_better"] is False


def test_choices_are_visible_belong_to_their_file_and_can_be_changed_later(page, edit):
    edit(describe("A", "B"))
    drop(page, "#entry", [["first.csv", SCORES]])
    read_as(page, "first.csv", Rows="tasks")
    expect(metric(page, "average performance")).to_have_text("46.7")  # The last column's mean.
    press(page, "B")
    press(page, "A")
    expect(page.locator(".run")).to_contain_text("rows: tasks")
    read_as(page, "first.csv", Head="NME")
    expect(page.locator("#messages .error")).to_contain_text('"head"')
    expect(page.locator("#messages")).not_to_contain_text("--")
    drop(page, "#entry", [["second.csv", SCORES]])
    expect(metric(page, "average performance")).to_have_text("70.0")
    read_as(page, "first.csv", Head="")
    expect(metric(page, "average performance")).to_contain_text("58.3")
    press(page, "Remove all results")
    drop(page, "#entry", [["first.csv", SCORES]])
    expect(metric(page, "average performance")).to_have_text("70.0")
    for _ in range(2):
        press(page, "Undo")
    expect(runs(page)).to_have_text(["first.csv", "second.csv"])


def test_a_warning_stays_until_it_is_answered(page, edit):
    edit(describe("A"))
    array = io.BytesIO()
    np.save(array, TRANSPOSED)
    page.set_input_files("#result-files", {"name": "r.npy", "mimeType": "", "buffer": array.getvalue()})
    doubt = page.locator("#messages .warning", has_text="may be transposed")
    expect(doubt).to_have_count(1)
    page.get_by_label("Label").fill("Renamed")
    assert saved(page)["entries"][0]["results"] == {"scores": TRANSPOSED}
    expect(doubt).to_have_count(1)
    expect(doubt).not_to_contain_text("--rows")
    assert "may be transposed" in cli("metrics", "c.json").stderr

    edit("c.json")
    read_as(page, "Stored run 1", Rows="time")
    expect(doubt).to_have_count(0)
    assert saved(page)["entries"][0]["results"] == {"scores": {"values": TRANSPOSED, "rows": "time"}}
    press(page, "Undo")
    press(page, "Rows: tasks")
    expect(metric(page, "average performance")).to_have_text("70.0")
    expect(doubt).to_have_count(0)


def test_seeds_are_added_and_removed_one_by_one(page, edit):
    edit(describe("A"))
    held = []
    page.route("**/api/runs*", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/api/runs*"):
        drop(page, "#entry", [["seed1.csv", SCORES]])
    for seed, score in ((2, "53"), (3, "56")):  # While the first is still being read.
        drop(page, "#entry", [[f"seed{seed}.csv", SCORES.replace("50", score)]])
    held[0].continue_()
    expect(runs(page)).to_have_text(["seed1.csv", "seed2.csv", "seed3.csv"])
    expect(metric(page, "average performance")).to_have_text("71.0 ± 1.0")
    saved(page)
    edit("c.json")
    read_as(page, "Stored run 1", Holds="curve")  # This is refused, since leaving the run out would lose it.
    expect(page.locator("#messages .error").first).to_have_text("The runs stay as they were.")
    assert page.locator("#reading [name=head]").count() == 0  # The file's other scores are gone.
    drop(page, "#entry", [["longer.csv", "60,,,\n50,60,,\n50,50,60,\n50,50,50,60\n"]])
    expect(page.locator(".run.unused")).to_contain_text("longer.csv")
    expect(page.locator("#saved")).to_have_text("Saved")
    press(page, "Remove longer.csv")
    press(page, "Remove Stored run 2")
    expect(metric(page, "average performance")).to_have_text("71.0 ± 1.4")
    drop(page, "#entry", [["a.csv", SCORES], ["b.csv", SCORES]])
    expect(page.locator("#messages")).to_contain_text("b.csv is a copy of a.csv")


def test_named_files_take_choices_and_are_replaced_only_on_request(page, edit):
    write("runs/a.csv", SCORES)
    results = {"scores": "runs/*.csv", "single_task": [90, 90, 90], "parameters": 5}
    edit(describe({"label": "A", "results": results}))
    read_as(page, "runs/*.csv", Rows="tasks")
    expect(metric(page, "average performance")).to_have_text("46.7")
    drop(page, "#entry", [["new.csv", SCORES]])
    expect(page.locator("#messages .error")).to_contain_text("cannot be added to them")
    assert saved(page)["entries"][0]["results"] == {**results, "scores": {"file": "runs/*.csv", "rows": "tasks"}}
    press(page, "Replace the other runs")
    expect(page.locator("#messages")).to_contain_text("Kept from the earlier results: single_task")
    expect(metric(page, "average performance")).to_have_text("70.0")
    assert saved(page)["entries"][0]["results"]["parameters"] == 5


def test_folders_and_benchmarks(page, edit):
    for benchmark, scores in (("cifar", ("50", "56")), ("inr", ("20", "26"))):
        for seed, score in enumerate(scores):
            write(f"ours/{benchmark}/seed{seed}.csv", SCORES.replace("50", score))
    write("ours/cifar/notes.txt", "Started on Monday.")
    edit(describe("A", "B", benchmarks={"cifar": "CIFAR-100", "inr": "ImageNet-R"}))
    drop_from_disk(page, "#entry", "ours")
    expect(metric(page, "average performance")).to_have_text(["71.0 ± 1.4", "61.0 ± 1.4"])
    expect(page.locator("#messages")).to_contain_text("notes.txt")
    read_as(page, "ours/", File="../*")
    expect(page.locator("#messages .error")).to_contain_text("No file matches")
    read_as(page, "ours/", File="{benchmark}/seed1.csv")
    expect(metric(page, "average performance")).to_have_text(["72.0", "62.0"])

    press(page, "B")
    drop(page, "#entry", [["one.csv", SCORES]])
    expect(runs(page)).to_have_count(1)
    page.get_by_label("Add to benchmark").fill("new")
    page.set_input_files("#result-folder", "ours/inr")
    expect(page.locator("#messages .error")).to_contain_text("Some runs have a benchmark, and others have none")
    read_as(page, "one.csv", Benchmark="cifar")
    expect(metric(page, "average performance")).to_have_text(["70.0", "61.0 ± 1.4"])
    assert list(saved(page)["benchmarks"]) == ["cifar", "inr", "new"]
    found = {
        (entry["label"], name): one["metrics"]["average_performance"]["value"]
        for entry in compass.load("c.json").metrics()
        for name, one in entry["benchmarks"].items()
    }
    assert found == {("A", "cifar"): 72, ("A", "inr"): 62, ("B", "cifar"): 70, ("B", "new"): 61}


def test_a_file_in_the_wrong_place_is_sent_to_the_right_one(page, edit):
    edit(describe("A"))
    np.save("r.npy", np.tril(np.full((2, 2), 80.0)))
    page.set_input_files("#import-files", "r.npy")
    expect(metric(page, "average performance")).to_have_text("80.0")
    drop(page, "#entry", [["other.json", json.dumps({"entries": [{"label": "Other"}]})]])
    expect(page.locator("#entries li")).to_have_text(["A", "Other"])
    compass.load("vcl").save("figure.png")
    page.set_input_files("#result-files", "figure.png")
    expect(page.locator("#messages .error")).to_contain_text("This is a picture")
    settled(page)
    assert "results" not in read("c.json")


def test_a_framework_s_folder_is_one_run(page, edit):
    for step, row in enumerate([[0.8], [0.6, 0.9]]):
        for number, score in enumerate(row):
            name = f"trace/predictions/results-{step}-{number}-{('FOMC', 'ScienceQA')[number]}.json"
            write(name, {"eval": {"accuracy": score}, "prompts": []})
    write("trace/config.json", {"version": 3})
    edit(describe("A"))
    drop_from_disk(page, "#entry", "trace")
    expect(metric(page, "average performance")).to_have_text("75.0")
    assert saved(page)["entries"][0]["results"] == {
        "scores": {"values": [[80], [60, 90]], "tasks": ["FOMC", "ScienceQA"]}
    }


def table_rows(page):
    page.get_by_role("tab", name="Table").click()
    return page.locator("#sheet tbody tr")


def test_scores_without_a_benchmark_are_not_printed_under_each_in_silence(page, edit):
    both = {"benchmarks": {"cifar": {"scores": [[80], [60, 90]]}, "inr": {"scores": [[80], [40, 90]]}}}
    edit(describe({"label": "A", "results": both}, {"label": "B", "results": {"parameters": 5}}))
    warning = page.locator("#messages .warning", has_text="name no benchmark")
    expect(table_rows(page)).to_have_count(2)  # The table is not declared, and only its preview repeats the scores.
    expect(warning).to_have_count(0)
    drop(page, "#entries li:last-child", [["b.csv", "80,\n20,90\n"]])
    expect(warning).to_have_count(1)
    saved(page)
    edit("c.json")
    table_rows(page)
    press(page, "Show the entry")
    press(page, "Benchmark: inr")
    expect(warning).to_have_count(0)
    assert saved(page)["entries"][1]["results"] == {
        "parameters": 5,
        "benchmarks": {"inr": {"scores": [[80], [20, 90]]}},
    }


def test_subfolders_become_benchmarks_that_the_description_does_not_declare(page, edit):
    for method, benchmark, score in (("a", "cifar", 50), ("a", "inr", 20), ("b", "cifar", 53), ("b", "inr", 23)):
        write(f"{method}/{benchmark}/seed0.csv", SCORES.replace("50", str(score)))
    write("b/inr/notes.txt", "Started on Monday.")
    edit(describe("A", "B"))
    drop_from_disk(page, "#entry", "a")
    expect(page.locator("#messages .warning")).to_contain_text("averaged as runs of one experiment")
    press(page, "Each subfolder is a benchmark")
    expect(metric(page, "average performance")).to_have_text(["70.0", "60.0"])
    expect(page.locator("#messages .warning")).to_have_count(0)
    press(page, "B")
    drop_from_disk(page, "#entry", "b")
    expect(metric(page, "average performance")).to_have_text(["71.0", "61.0"])


def test_dropped_scores_are_not_credited_to_another_paper_in_silence(page, edit):
    edit(describe({"label": "A", "results": {"average_performance": 70, "taken_from": "smith20"}}))
    drop(page, "#entry", [["mine.csv", SCORES]])
    expect(page.locator("#messages .warning")).to_contain_text('the dropped numbers are from "smith20"')


def test_the_numbers_follow_result_files_that_change_on_disk(page, edit):
    write("runs/seed1.csv", SCORES)
    edit(describe({"label": "A", "results": {"scores": "runs/*.csv"}}))
    expect(table_rows(page)).to_contain_text("70.0")
    write("runs/seed2.csv", SCORES.replace("50", "56"))
    expect(page.locator("#sheet tbody")).to_contain_text("71.0 ± 1.4")
    expect(metric(page, "average performance")).to_have_text("71.0 ± 1.4")
    write("runs/seed2.csv", "No scores.")
    expect(page.locator("#sheet")).to_contain_text("cannot be drawn")
    expect(page.locator("#metrics table")).not_to_have_css("opacity", "1")
    expect(page.locator(".run.unused")).to_have_count(1)
    Path("runs/seed2.csv").unlink()
    expect(metric(page, "average performance")).to_have_text("70.0")
    expect(page.locator(".run.unused, #messages .error")).to_have_count(0)

    press(page, "Read runs/*.csv as…")
    with page.expect_response("**/api/runs*"):  # The list of runs is made anew while the dialog is open.
        write("runs/seed1.csv", SCORES + "\n")
    page.get_by_label("Rows", exact=True).select_option("tasks")
    press(page, "Apply")
    expect(metric(page, "average performance")).to_have_text("46.7")


def test_dropped_fractions_do_not_take_the_entry_s_unit_in_silence(page, edit):
    edit(describe({"label": "A", "results": {"unit": "percent", "benchmarks": {"a": {"forgetting": 0.8}}}}))
    page.get_by_label("Add to benchmark").fill("b")
    drop(page, "#entry", [["b.csv", "0.8,\n0.6,0.9\n"]])
    expect(page.locator("#messages .warning")).to_contain_text("0.8 is read as 0.8%")
    press(page, "Unit: fraction")
    expect(page.locator("#messages .warning")).to_have_count(0)
    rows = table_rows(page)
    page.get_by_label("Percent").check()
    expect(rows).to_contain_text("75.0")
    assert saved(page)["entries"][0]["results"]["unit"] == "percent"
