"""The traps of each framework's format."""

import pytest

from compass._base.notices import collect
from tests.helpers import samples as s
from tests.helpers.results import cells, inline, read, refusal, run, values
from tests.helpers.samples import LOWER, MATRIX, WITH_BASELINE

TRIANGLE = [[0.6, None, None], [0.8, 0.9, None], [0.5, 0.7, 0.9]]


@pytest.mark.parametrize("name", WITH_BASELINE)
@pytest.mark.parametrize("is_named", [False, True])
def test_scores_and_baseline_are_read(tmp_path, name, is_named):
    options = {"format": name.split()[0]} if is_named else {}
    found, said = read(tmp_path, WITH_BASELINE[name].replace("\n", "\r\n"), **options)
    assert (cells(found), values(found)["forward_transfer"], said) == (MATRIX, 0.2, "")


def test_gem_s_figures_are_explained_only_where_its_convention_gives_them(tmp_path):
    assert [(p.value, p.ours) for p in read(tmp_path, s.GEM)[0].printed] == [(-0.1, -0.15), (0.1333, 0.2)]
    found, said = read(tmp_path, s.GEM.replace("-0.1000", "-0.3000"))
    assert "no known convention" in found.printed[0].reason
    assert "CompassWarning" in said


def test_a_gem_file_that_is_cut_or_turned_is_refused(tmp_path):
    assert "r.dat:4: The row has 2 scores" in refusal(tmp_path, s.GEM.replace(" 0.4000", ""))
    assert "2 steps and 3 tasks" in refusal(tmp_path, s.GEM.replace("0.5000 0.7000 0.9000\n", ""))
    assert "in percent" in refusal(tmp_path, s.GEM.replace("0.1000 0.1000 0.1000", "10 10 10"))
    assert "second run" in refusal(tmp_path, s.GEM + "\n|\n")
    assert 'Leave out "rows"' in refusal(tmp_path, s.GEM, rows="tasks")


def test_facil_s_two_kinds_of_accuracy_are_not_mixed_silently(tmp_path):
    for kind in ("taw", "tag"):
        (tmp_path / f"acc_{kind}-1.txt").write_text("0.600000\t0.000000\n0.500000\t0.900000\n")
    assert "set-ups differ" in run(tmp_path, scores="acc_*")[1]


def test_avalanche_s_zeros_are_measured_also_once_inline(tmp_path):
    found, _ = read(tmp_path, s.AVALANCHE_HEADER + s.avalanche_rows([[0.9, 0], [0, 0.8]], [0.1, 0.1]))
    assert values(found)["forward_transfer"] == -0.1
    with collect():
        again, said = run(**inline(tmp_path / "r.dat"))
    assert (values(again), said) == (values(found), "")


@pytest.mark.parametrize(("start", "write"), [(s.AVALANCHE_HEADER, s.avalanche_rows), ("", s.avalanche_log)])
def test_avalanche_s_restarts_are_separate_runs(tmp_path, start, write):
    found, said = read(tmp_path, start + write(MATRIX[:1]) + write(MATRIX) + write(MATRIX[:2]) + write(MATRIX))
    assert (len(found.runs), cells(found)) == (2, MATRIX)
    assert "2 of 4 runs are incomplete" in said
    assert "it has 2 steps, and r.dat, run 2 has 3" in read(tmp_path, start + write(LOWER[:2]) + write(LOWER))[1]


def test_each_run_of_an_avalanche_log_keeps_its_own_baseline(tmp_path):
    log = "".join(s.avalanche_eval([baseline] * 3) + s.avalanche_log(MATRIX) for baseline in (0.1, 0.2))
    assert read(tmp_path, log)[0].metrics["forward_transfer"].per_run == (0.2, 0.1)
    assert "two different scores" in refusal(tmp_path, s.avalanche_log(MATRIX) + s.avalanche_eval([0.3] * 3))


def test_two_streams_in_avalanche_s_csv_are_not_mixed(tmp_path):
    rows = "0,0,0.5,1,0\n0,0,0.6,1,0\n0,1,0.4,1,0\n1,1,0.8,1,0\n0,1,0.3,1,0\n1,1,0.7,1,0\n"
    assert "two different scores" in refusal(tmp_path, s.AVALANCHE_HEADER + rows, run=2)
    assert "two different scores" in refusal(tmp_path, s.AVALANCHE_HEADER + rows)


def test_avalanche_s_log_keeps_streams_and_periodic_evaluations_apart(tmp_path):
    log = "".join(
        s.avalanche_training(step, s.avalanche_eval([0.01] * 3))
        + s.avalanche_eval([0.3] * 3, "valid")
        + s.avalanche_eval(row)
        for step, row in enumerate(LOWER)
    )
    assert cells(read(tmp_path, log)[0]) == TRIANGLE
    assert cells(read(tmp_path, log, head="valid")[0]) == [[0.3] * 3] * 3


def test_evaluations_within_one_training_call_count_if_there_are_no_others(tmp_path):
    log = "-- >> Start of training phase << --\n" + s.avalanche_eval([0.1] * 3)
    for step, row in enumerate(MATRIX):
        log += f"-- Starting training on experience {step} from train stream --\nEpoch 0 ended.\n"
        log += s.avalanche_eval([0.01] * 3) + "Epoch 1 ended.\n" + s.avalanche_eval(row)
    found, _ = read(tmp_path, log + "-- >> End of training phase << --\n")
    assert (cells(found), values(found)["forward_transfer"]) == (MATRIX, 0.2)


def test_an_avalanche_log_that_ends_early_is_incomplete(tmp_path):
    assert "step 3 of 3 has no scores" in refusal(tmp_path, s.avalanche_log(LOWER[:2]) + s.avalanche_training(2))
    assert "task 3 has no score" in refusal(tmp_path, s.avalanche_log(LOWER).rpartition("9000")[0])


def test_get_all_metrics_is_read_from_python():
    assert cells(run(scores=s.avalanche_dict(LOWER))[0]) == TRIANGLE
    assert "4 rounds of evaluation for 3" in refusal(scores=s.avalanche_dict([*MATRIX, MATRIX[2]]))
    assert "get_last_metrics" in refusal(scores=dict.fromkeys(s.avalanche_dict(LOWER), 0.5))


def test_mammoth_s_seeds_are_averaged_and_its_forward_transfer_is_never_taken(tmp_path):
    found, said = read(tmp_path, s.mammoth(LOWER, 1, more=", 'forward_transfer': 0.0") + s.mammoth(LOWER, 2))
    assert (len(found.runs), found.unit, values(found)["forgetting"], said) == (2, "%", 25, "")
    assert "forward_transfer" not in found.fills


def test_mammoth_s_other_hyperparameters_are_listed(tmp_path):
    text = refusal(tmp_path, s.mammoth(LOWER) + s.mammoth(LOWER, lr=0.3))
    assert "run 1 (line 1): 3 tasks, model er, lr 0.1; run 2 (line 2): 3 tasks, model er, lr 0.3" in text


def test_mammoth_s_forgetting_and_cut_lines_are_explained(tmp_path):
    [printed] = read(tmp_path, s.mammoth([[0.6], [0.7, 0.8]], more=", 'forgetting': 0.0"))[0].printed
    assert (printed.ours, printed.reason) == (-10, "Mammoth includes the last row in the peak")
    assert "cut short" in refusal(tmp_path, s.mammoth(LOWER)[:-4])


def test_nothing_in_mammoth_s_file_is_evaluated(tmp_path):
    assert "is not a number" in refusal(tmp_path, s.mammoth(LOWER).replace("np.float64(60)", "6*10"))


def test_pycil_s_tasks_may_span_groups_and_the_last_may_be_short(tmp_path):
    first = [[90] * 20, [40] * 10 + [60] * 10 + [80] * 20, [10] * 10 + [30] * 10 + [50] * 20 + [70] * 5]
    found, _ = read(tmp_path, s.pycil(20, 20, first) + s.pycil(20, 20, first, seed=2))
    assert (len(found.runs), cells(found)) == (2, [[90, None, None], [50, 80, None], [20, 50, 70]])
    assert values(found)["average_incremental_performance"] == pytest.approx((90 + 65 + round(1750 / 45, 2)) / 3)


def test_pycil_s_tasks_inside_a_group_leave_the_curve(tmp_path):
    found, said = read(tmp_path, s.pycil(5, 5, [[90] * 5, [80] * 10, [70] * 15]))
    assert (found.runs[0].holds, "do not line up" in said) == ("curve", True)


def test_an_aborted_pycil_run_is_known_by_its_classes(tmp_path):
    log = s.pycil(10, 10, [[90] * 10, [80] * 20, [70] * 30])
    assert "step 3 of 3 has no scores" in refusal(tmp_path, "".join(log.splitlines(keepends=True)[:-1]))
    assert "no NME scores" in refusal(tmp_path, log, head="nme")
