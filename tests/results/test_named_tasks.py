"""Runs are joined by the names of their tasks, and each keeps its own order of training."""

import random

import pandas as pd
import pytest

import compass
from compass._base.notices import collect
from tests.helpers import write
from tests.helpers.results import cells, inline, refusal, run, values

FIRST = "after,mnist,cifar\nmnist,99,\ncifar,90,50\n"
SECOND = "after,cifar,mnist\ncifar,50,\nmnist,40,99\n"


@pytest.fixture
def seeds():
    return [write("seed1.csv", FIRST), write("seed2.csv", SECOND)]


@pytest.mark.parametrize(
    "keys",
    [
        {"task_order": ["mnist", "cifar"], "single_task": [99, 50]},
        {"task_order": ["CIFAR-10", "MNIST"], "single_task": [50, 99]},
        {"single_task": [99, 50]},
        {"single_task": {"cifar": 50, "mnist": 99}},
        {"single_task": [{"cifar": 50, "mnist": 99}, [99, 50]]},
    ],
)
def test_seeds_with_different_orders_are_joined_by_name(seeds, keys):
    found, said = run(scores="seed*.csv", **keys)
    final = dict(
        zip((task.lower()[:5] for task in found.tasks), found.metrics["average_performance"].per_task, strict=True)
    )
    assert (final["mnist"].mean, final["cifar"].mean) == ((90 + 99) / 2, (50 + 40) / 2)
    assert (values(found)["forward_transfer_rate"], said) == (0, "")
    assert sorted(value.mean for value in found.metrics["forgetting"].per_task) == [9, 10]


def test_test_sizes_and_baselines_follow_the_name():
    write("a1.csv", "after,a,b\na,80,30\nb,60,90\n")
    write("a2.csv", "after,b,a\nb,90,20\na,70,80\n")
    found, _ = run(scores="a*.csv", test_sizes={"b": 1, "a": 3}, untrained=[10, 25])
    assert found.metrics["last_performance"].per_run == ((3 * 60 + 90) / 4, (70 + 3 * 80) / 4)
    assert found.metrics["forward_transfer"].per_run == (30 - 25, 20 - 10)


def test_given_values_may_be_written_by_name(seeds):
    found, said = run(
        scores="seed1.csv", parameters={"value": {"cifar": 200, "mnist": 100}}, forgetting={"value": {"mnist": 9}}
    )
    assert (values(found)["model_size_efficiency"], found.given["forgetting"].agrees, said) == (0.75, True, "")


@pytest.mark.parametrize(
    ("results", "words"),
    [
        ({"scores": "seed1.csv", "task_order": ["cifar", "mnist"]}, "contradicts seed1.csv, which trains mnist, cifar"),
        ({"scores": "seed1.csv", "task_order": ["mnist", "svhn"]}, "contradicts seed1.csv"),
        (
            {"scores": ["seed1.csv", "other.csv"]},
            "different tasks: seed1.csv has mnist, cifar; other.csv has mnist, svhn",
        ),
        ({"scores": ["seed1.csv", "seed2.csv", "bare.csv"]}, "bare.csv does not name its tasks"),
        ({"scores": "seed1.csv", "single_task": {"mnist": 1, "cifra": 2}}, 'Did you mean "cifar"?'),
        ({"scores": "seed1.csv", "test_sizes": {"mnist": 1}}, "no value for cifar"),
        ({"scores": {"file": "seed1.csv", "tasks": ["mnist", "cifra"]}}, 'Did you mean "cifar"?'),
    ],
)
def test_names_that_disagree_are_an_error(seeds, results, words):
    write("other.csv", FIRST.replace("cifar", "svhn"))
    write("bare.csv", "99\n90,50\n")
    assert words in refusal(**results)


@pytest.mark.parametrize("header", ["", "T1,T2\n", "0,1\n", "Task A,Task B\n", "00-09,10-19\n"])
def test_names_that_only_count_give_way_to_real_ones(seeds, header):
    write("counted.csv", f"{header}99.5,\n90,50\n")
    for keys in ({"scores": "counted.csv", "task_order": ["mnist", "cifar"]}, {"scores": ["counted.csv", "seed1.csv"]}):
        found, said = run(**keys)
        assert (found.tasks, said) == (("mnist", "cifar"), "")


def test_a_task_order_in_other_words_is_matched_by_position_with_a_warning(seeds):
    found, said = run(scores="seed1.csv", task_order=["digits", "photos"])
    assert (found.tasks, "CompassWarning" in said) == (("digits", "photos"), True)


def test_tasks_trained_in_another_order_are_flagged_and_right_with_tasks():
    matrix = [[10, 90, 10], [10, 70, 90], [90, 60, 70]]
    write(
        "r.csv", "step,task,score\n" + "".join(f"{i + 1},{j + 1},{matrix[i][j]}\n" for i in range(3) for j in range(3))
    )
    assert (
        "CompassWarning: r.csv: The scores rise as if the tasks were trained in the order 2, 3, 1"
        in run(scores="r.csv")[1]
    )
    for scores in ({"file": "r.csv", "tasks": [2, 3, 1]}, {"values": matrix, "tasks": ["2", "3", "1"]}):
        found, said = run(scores=scores)
        assert (values(found)["backward_transfer"], said) == (((60 - 90) + (70 - 90)) / 2, "")


def test_records_that_were_sorted_by_name_keep_the_order_that_their_triangle_shows():
    write("r.csv", "after,task,score\nart,art,80\nart,real,70\nreal,real,90\n")
    found, _ = run(scores="r.csv")
    assert (found.tasks, cells(found)) == (("real", "art"), [[90, None], [70, 80]])


def test_inline_numbers_keep_each_run_s_order(seeds):
    with collect():
        found, said = run(**inline(*seeds), single_task=[99, 50])
    assert (values(found)["forward_transfer_rate"], found.metrics["average_performance"].per_task[0].mean) == (0, 94.5)
    assert said == ""


def metrics_of(scores):
    with collect():
        [entry] = compass.load({"label": "A", "results": {"scores": scores}}).metrics()
    return entry["task_names"], entry["metrics"]


@pytest.mark.parametrize("seed", range(30))
def test_the_order_of_columns_and_the_form_of_the_table_change_no_number(seed):
    rng = random.Random(seed)
    names = rng.sample(["mnist", "svhn", "cifar10", "cifar100", "sst-2", "Food 101", "qa", "über"], rng.randint(2, 7))
    is_full = rng.random() < 0.5
    matrix = [
        [rng.randint(100, 999) / 10 if is_full or j <= i else None for j in range(len(names))]
        for i in range(len(names))
    ]
    order, expected = metrics_of({"values": matrix, "tasks": names, "rows": "time"})
    assert order == names
    assert expected["backward_transfer"]["value"] == pytest.approx(
        sum(matrix[-1][j] - matrix[j][j] for j in range(len(names) - 1)) / (len(names) - 1)
    )

    wide = pd.DataFrame(matrix, index=pd.Index(names, name="after"), columns=names)[rng.sample(names, len(names))]
    long = wide.reset_index().melt("after", var_name="task", value_name="score").dropna()
    long = long.sort_values("after", key=lambda steps: steps.map(names.index), kind="stable")
    numbered = long.assign(after=long["after"].map(names.index)).sample(frac=1, random_state=seed)
    wide.to_csv("wide.csv")
    long.to_csv("long.csv", index=False)
    for scores in (
        "wide.csv",
        "long.csv",
        wide,
        wide.rename_axis(None).convert_dtypes(),
        long,
        {"values": wide.T, "rows": "tasks", "tasks": names},
        {"values": numbered, "tasks": names},
        {"values": wide.reset_index(drop=True), "tasks": names},
    ):
        assert metrics_of(scores) == (names, expected), scores
