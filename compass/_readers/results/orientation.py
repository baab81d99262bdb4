"""Which way round a plain matrix is, and which of its zeros are padding."""

from __future__ import annotations

import numpy as np

from compass._base.errors import Place, error
from compass._readers.results.runs import Choice, Run
from compass.metrics._checks import Array, is_padded, without_future

SET_ROWS = '"rows": "{0}" in "scores" (--rows {0} for a bare file)'
TRANSPOSED = (
    "Tasks score better before their training than after it, so the matrix may be transposed. Rows are read as time. "
    f'If they are tasks, set {SET_ROWS.format("tasks")}; if not, "time" ends this warning. '
    'For losses, set "higher_is_better": false.'
)
_OR_MEASURED = 'if they are scores, set "zeros": "measured"'
_SET_ZEROS = 'If they were measured, set "zeros": "measured" in "scores".'


def matrix_run(scores: Array, place: Place, choice: Choice) -> Run:
    """A run from a table of numbers that does not say what its rows are."""
    rows, columns = scores.shape
    if rows != columns:
        message = f"The score matrix is not square: it is {rows} by {columns} (rows by columns)."
        fix = "Give one row and one column for each task. Check whether the run or the file was cut short."
        if rows == columns + 1:
            fix += ' A row of scores before any training belongs in "untrained".'
        raise error(message, fix, place)
    run = Run(scores, place, is_plain=True)
    if choice.zeros != "measured" and rows > 1 and -1 in (scores[0, -1], scores[-1, 0]):
        above = ~np.tri(rows, dtype=np.bool_)
        if not (scores[scores != -1] < 0).any() and any(
            np.array_equal(scores == -1, half) for half in (above, above.T)
        ):
            run.scores = scores = np.where(scores == -1, np.nan, scores)
            run.remarks.append(f"The triangle of -1 is read as padding, not as scores. {_SET_ZEROS}")
    if choice.rows == "tasks":
        run.scores = scores.T
    elif choice.rows is None and _has_values_above(scores) and not _has_values_above(scores.T):
        run.scores = scores.T
        run.remarks.append(
            "The values lie above the diagonal, so rows are read as tasks and columns as time. "
            f"If rows are time, set {SET_ROWS.format('time')}."
        )
    if choice.zeros != "measured":
        set_padding_aside(run)
    return run


def set_padding_aside(run: Run) -> None:
    scores = run.scores
    if (scores[-1] == 0).all() and len(scores) > 1:
        run.defect = f"its last step has only zeros, as an aborted run leaves them ({_OR_MEASURED})"
    elif (scores.diagonal() == 0).all() and len(scores) > 1:
        run.defect = f"its diagonal has only zeros, as in a matrix of forgetting ({_OR_MEASURED})"
    elif is_padded(scores):
        run.scores = without_future(scores)
        run.remarks.append(f"The zeros for tasks not yet trained are read as padding, not as scores. {_SET_ZEROS}")


def looks_transposed(scores: Array, higher_is_better: bool) -> bool:
    """Whether tasks score clearly better before their training than after it."""
    above = ~np.tri(len(scores), dtype=np.bool_)
    before, after = scores[above], scores.T[above]
    lead = (before - after)[~np.isnan(before - after)]
    if not lead.size:
        return False
    # A model that learns nothing is as likely to lead as to trail, by a little.
    return float(lead.mean()) * (1 if higher_is_better else -1) > 0.02 * float(np.nanmax(np.abs(scores)))


def _has_values_above(scores: Array) -> bool:
    return bool((np.abs(scores[~np.tri(len(scores), dtype=np.bool_)]) > 0).any())
