"""What Avalanche's loggers print for the training loops that people write."""

import json

import pytest

from tests.helpers import samples as s
from tests.helpers.results import cells, read, refusal, run, values
from tests.helpers.samples import LOWER, MATRIX

START, END = "-- >> Start of training phase << --\n", "-- >> End of training phase << --\n"
UNTRAINED, PARTWAY = s.avalanche_eval([0.1] * 3), s.avalanche_eval([0.33] * 3)
ORDER = (2, 0, 1)


def epoch(number):
    return f"Epoch {number} ended.\n"


def evaluation(row):
    accuracies = {f"Top1_Acc_Exp/eval_phase/test_stream/Task000/Exp{j:03}": x for j, x in enumerate(row)}
    return {"Loss_Epoch/train_phase/train_stream": 1.0, **accuracies}


def interactive(rows):
    return "".join(START + epoch(0) + END + s.avalanche_eval(row) for row in rows)


def by_number(row):
    return [row[ORDER.index(experience)] for experience in range(3)]


@pytest.mark.parametrize("epochs", [1, 2])
def test_an_interactive_log_s_periodic_scores_are_the_first_after_the_last_epoch(tmp_path, epochs):
    earlier = "".join(epoch(number) + PARTWAY for number in range(epochs - 1))
    log = "".join(PARTWAY + earlier + epoch(epochs - 1) + s.avalanche_eval(row) for row in MATRIX)
    found, _ = read(tmp_path, START + UNTRAINED + log + END)
    assert (cells(found), values(found)["forward_transfer"]) == (MATRIX, 0.2)


def test_an_evaluation_during_the_first_epoch_is_not_the_untrained_model_s(tmp_path):
    log = interactive(MATRIX).replace(START, START + UNTRAINED + PARTWAY, 1)
    assert values(read(tmp_path, log)[0])["forward_transfer"] == 0.2


def test_the_next_run_s_untrained_scores_do_not_replace_the_last_row(tmp_path):
    assert "4 rounds of evaluation for 3" in refusal(tmp_path, interactive(LOWER) + UNTRAINED)


@pytest.mark.parametrize("mini_experiences", [1, 2, 9])
def test_an_online_run_is_known_by_its_stream_and_its_forgetting_is_ignored(tmp_path, mini_experiences):
    starts = (f"-- Starting training on experience {n} from train_online stream --\n" for n in range(mini_experiences))
    training, figure = START + "".join(starts) + END, "\tStreamBWT/eval_phase/test_stream = 0.0000\n"
    found, said = read(tmp_path, "".join(training + s.avalanche_eval(row) + figure for row in MATRIX))
    assert (cells(found), said) == (MATRIX, "")


def test_the_csv_of_an_online_or_periodic_run_points_to_the_log(tmp_path):
    rows = "".join(f"{j},7,{x},1,0\n" for row in MATRIX for j, x in enumerate(row))
    assert "name the log" in refusal(tmp_path, s.AVALANCHE_HEADER + rows)
    assert "skips evaluations within train()" in refusal(tmp_path, s.AVALANCHE_HEADER)


@pytest.mark.parametrize("is_csv", [False, True])
def test_the_order_of_training_is_taken_from_the_numbered_experiences(tmp_path, is_csv):
    steps = list(zip(ORDER, map(by_number, MATRIX), strict=True))
    content = "".join(s.avalanche_training(number) + s.avalanche_eval(row) for number, row in steps)
    if is_csv:
        content = s.AVALANCHE_HEADER + "".join(f"{j},{i},{x},1,0\n" for i, row in steps for j, x in enumerate(row))
    for keys in ({}, {"tasks": list(ORDER)}):
        found, said = read(tmp_path, content, **keys)
        assert (cells(found), found.runs[0].tasks, "Warning" in said) == (MATRIX, ("2", "0", "1"), False)
    assert "shows the order of training 2, 0, 1" in refusal(tmp_path, content, tasks=[0, 1, 2])


@pytest.mark.parametrize(
    "content",
    [
        "".join(map(s.avalanche_training, range(3))) + s.avalanche_eval(MATRIX[2]),
        interactive(MATRIX[2:]),
        s.AVALANCHE_HEADER + s.avalanche_rows([[], [], MATRIX[2]]),
        json.dumps(s.avalanche_dict(MATRIX[2:])),
    ],
    ids=["text", "interactive", "csv", "dict"],
)
def test_one_evaluation_at_the_end_gives_final_scores(tmp_path, content):
    assert '"holds": "final"' in refusal(tmp_path, content)
    assert values(read(tmp_path, content, holds="final")[0])["average_performance"] == pytest.approx(0.7)


def test_a_run_that_is_known_to_stop_after_its_first_step_is_not_offered_as_final(tmp_path):
    assert '"final"' not in refusal(tmp_path, s.avalanche_log(MATRIX[:1]))


def test_a_list_of_what_eval_returned_is_read(tmp_path):
    results = [evaluation(row) for row in MATRIX]
    for found, said in (run(scores=results), read(tmp_path, json.dumps(results))):
        assert (cells(found), said) == (MATRIX, "")


@pytest.mark.parametrize(
    ("rows", "when"),
    [([[0.6], [0.6, 0.9], [0.6, 0.9, 0.8]], "after"), ([[0.6, 0.1, 0.2], [0.5, 0.9, 0.2], [0.4, 0.7, 0.8]], "before")],
)
def test_scores_that_eval_may_only_have_repeated_get_a_warning(rows, when):
    results = [evaluation(row) for row in rows]
    assert f"score changes {when} its training" in run(scores=results)[1]
    assert run(scores={"values": results, "holds": "matrix"})[1] == ""
