"""Which files of a pattern are runs, and which runs are finished."""

import pytest

from tests.helpers import samples, write
from tests.helpers.results import read, refusal, run, values

FINISHED = "60,,\n80,90,\n50,70,90\n"
OTHER = FINISHED.replace("50", "56")


@pytest.mark.parametrize(
    "content",
    [
        "",
        "60,,\n80,90,\n",
        "60,20,10\n",
        "after,T1,T2,T3\n",
        "after,T1,T2,T3\nT1,60,,\n",
        "step,task,score\n1,1,60\n2,1",
        "step,task,score\n",
        "[[60], [80, ",
        samples.GEM[:30],
    ],
)
def test_an_unfinished_run_never_stops_a_build_that_has_a_finished_one(content):
    write("seed1.csv", FINISHED)
    write("seed2.csv", content)
    found, said = run(scores="seed*.csv")
    assert (len(found.runs), values(found)["average_performance"]) == (1, 70)
    assert said.startswith("CompassWarning: seed2.csv") and "left out" in said


def test_a_shorter_run_of_other_tasks_is_no_unfinished_one():
    write("seed1.csv", "a,b,c\n" + FINISHED)
    write("seed2.csv", "x,y\n60,\n80,90\n")
    assert "differ in shape" in refusal(scores="seed*.csv")


@pytest.mark.parametrize("pattern", ["seed*.csv", "seed{run}.csv"])
def test_summaries_among_seeds_are_left_out_by_name(pattern):
    for name, content in {"1": FINISHED, "2": OTHER, "_mean": OTHER, "_std": "0.1,,\n0.1,0.2,\n0.3,0.1,0.2\n"}.items():
        write(f"seed{name}.csv", content)
    found, said = run(scores=pattern)
    assert found.metrics["average_performance"].per_run == (70, 72)
    assert "CompassWarning" in said and "seed_mean.csv, seed_std.csv" in said


@pytest.mark.parametrize(
    ("pattern", "names", "content"),
    [
        ("seed*.csv", ("seed1.csv", "seed1 (copy).csv"), FINISHED),
        ("seed*.csv", ("seed1.csv", "seed2.csv"), FINISHED),
        ("er_*.csv", ("er_seed1.csv", "er_ace_seed1.csv"), OTHER),
        ("*/r.csv", ("er/r.csv", "ewc/r.csv"), OTHER),
    ],
)
def test_copies_and_other_methods_in_a_pattern_are_flagged_until_the_files_are_listed(pattern, names, content):
    write(names[0], FINISHED)
    write(names[1], content)
    said = run(scores=pattern)[1]
    assert all(part in said for part in ("CompassWarning", *names))
    assert run(scores=list(names))[1] == ""


def test_run_stands_for_any_name():
    write("runs/kind-fire.csv", FINISHED)
    write("runs/mild-valley.csv", OTHER)
    assert run(scores="runs/{run}.csv")[1] == ""


@pytest.mark.parametrize(
    ("whole", "cut"),
    [
        ("0.6123,0.2345\n0.8123,0.9345", 2),
        ("0.6123,0.2345\n0.8123,0.9345", 5),
        ("60,20\n80,95", 1),
        ("step,task,score\n1,1,0.6123\n2,1,0.5123\n2,2,0.9345", 1),
        (samples.GEM.split("\n\n")[0], 2),
    ],
)
def test_a_last_line_that_is_cut_gets_a_warning(tmp_path, whole, cut):
    assert "may be cut short" in read(tmp_path, whole[:-cut])[1]
    assert "cut short" not in read(tmp_path, whole)[1] + read(tmp_path, whole[:-cut] + "\n")[1]


def test_a_printed_dict_above_the_scores_is_no_header(tmp_path):
    for first in ("{'lr': 0.1, 'seed': 1, 'a': 2}", '{"lr": 0.1}'):
        found, _ = read(tmp_path, f"{first}\n{FINISHED}")
        assert (found.tasks, values(found)["average_performance"]) == (("1", "2", "3"), 70)


@pytest.mark.parametrize(
    ("content", "state"),
    [("", "are incomplete"), ("60,,\n80,90,\n", "are incomplete"), ("[[null, null], [50, 70]]", "cannot be used")],
)
def test_only_a_run_that_stopped_early_is_called_incomplete(tmp_path, content, state):
    (tmp_path / "seed1.txt").write_text(FINISHED)
    (tmp_path / "seed2.txt").write_text(content)
    assert f"1 of 2 runs {state}" in run(tmp_path, scores="seed*.txt")[1]
