"""Other people's result files, against values that were recomputed from their matrices."""

import json

import pytest

from compass._base.notices import collect
from tests.helpers.results import cells, inline, real, refusal, run, values

FACIL = "facil/acc_{}-2022-01-03-16-44.txt"
FILES = [
    ("gem/agem_cifar100.txt", {}, 0.6425, -0.02116, 0.05253, {"forward_transfer": 0.02147}),
    ("gem/two_tasks.txt", {}, 0.31435, -0.335, 0.335, {}),
    ("gem/mnist_permutations.txt", {}, 0.8385, 0.0412, -0.00955, {"forward_transfer": -0.0304}),
    (FACIL.format("taw"), {}, 0.5206, 0.00987, -0.006, {"forgetting": -0.006}),
    (FACIL.format("tag"), {}, 0.3116, -0.09133, 0.09133, {}),
    ("avalanche/three_tasks_eval_results.csv", {}, 0.30097, 0.0441, -0.0298, {"forgetting": 0.0143}),
    ("avalanche/lwf_log.txt", {}, 0.6043, -0.3466, 0.3466, {}),
    ("mammoth/logs.pyd", {}, 87.16299, -10.83576, 10.83576, {}),
    ("npy/rows_are_tasks.npy", {"rows": "tasks"}, 0.952, -0.0148, 0.0148, {}),
    ("pycil/replay_b0_inc10.log", {}, 41.8, -49.3, 49.3, {}),
    ("pycil/replay_b0_inc10.log", {"head": "NME"}, 46.87, -34.16667, 34.16667, {}),
    ("pycil/finetune_b50_inc10.log", {}, 14.68333, -87.196, 87.196, {}),
]


@pytest.mark.parametrize(("name", "options", "average", "backward", "rate", "more"), FILES)
def test_real_file(name, options, average, backward, rate, more):
    found, said = run(scores={"file": str(real(name)), **options})
    expected = {"average_performance": average, "backward_transfer": backward, "forgetting_rate": rate, **more}
    assert {key: values(found)[key] for key in expected} == pytest.approx(expected, abs=6e-6)
    assert ("forward_transfer" in found.fills) == ("forward_transfer" in more)
    assert "CompassWarning" not in said


@pytest.mark.parametrize(("name", "options"), [row[:2] for row in FILES])
def test_inline_numbers_give_the_same_metrics_silently(name, options):
    with collect():
        numbers = json.loads(json.dumps(inline(real(name), **options), allow_nan=False))
    found, said = run(**numbers)
    assert (values(found), said) == (values(run(scores={"file": str(real(name)), **options})[0]), "")


@pytest.mark.parametrize(
    ("name", "figure", "words"),
    [
        ("gem/two_tasks.txt", -0.1675, "GEM divides by T = 2"),
        ("avalanche/lwf_log.txt", 0.6887, "weights the tasks"),
        ("pycil/finetune_b50_inc10.log", 8.81, "weights the tasks"),
    ],
)
def test_a_printed_figure_that_differs_is_explained(name, figure, words):
    [printed] = run(scores=str(real(name)))[0].printed
    assert printed.value == figure
    assert words in printed.reason


@pytest.mark.parametrize(("name", "words"), [("aborted", "step 3 of 5"), ("restarts", "step 1 of 3")])
def test_a_file_with_no_complete_run_says_what_is_missing(name, words):
    assert f"{words} has no scores" in refusal(scores=str(real(f"avalanche/{name}_eval_results.csv")))


def test_the_transposed_array_is_warned_about():
    found, said = run(scores=str(real("npy/rows_are_tasks.npy")))
    assert values(found)["backward_transfer"] == pytest.approx(-0.858, abs=5e-4)
    assert "may be transposed" in said


def test_pycil_s_groups_are_mapped_to_tasks_and_weighted_by_their_classes():
    found, _ = run(scores=str(real("pycil/finetune_b50_inc10.log")))
    assert len(found.tasks) == 6
    assert values(found)["average_incremental_performance"] == pytest.approx(22.67, abs=5.1e-3)
    assert "parameters" not in found.fills


def test_two_tasks_inside_one_group_come_from_old_and_new():
    found, said = run(scores=str(real("pycil/cifar10_inc5.log")))
    assert cells(found) == [[47.94, None], [3.94, 51.12]]
    assert "7 of 8 runs cannot be used" in said  # Six stop or resume, and one trains the same classes twice.
