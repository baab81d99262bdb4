"""Whether scores are fractions or percent. Where the values leave that open or disagree, nothing is assumed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from compass._base.errors import Locator, Problems
from compass._model.results import FRACTION, PERCENT, Evaluation, Given
from compass.metrics._table import METRICS, is_in_score_units


def with_scales(found: Evaluation, results: Mapping[str, Any], locate: Locator) -> Evaluation:
    """Percent if a score exceeds 1, else fraction. A small change, such as a forgetting of 0.8, could be either."""
    if not found.higher_is_better:
        return found
    arrays = [a for run in found.runs for a in (run.matrix, run.curve, *run.held_out.values()) if a is not None]
    shown = {_scale(_largest(arrays))} if arrays else set()
    # A value that was also computed is not printed, and one that states a unit speaks only for itself.
    given = {key: one for key, one in found.given.items() if is_in_score_units(key) and key not in found.metrics}
    problems = Problems()
    for key, size in ((key, _size(one)) for key, one in given.items() if not one.unit):
        if size > 1 or key not in METRICS or METRICS[key].better == "like the scores":
            shown.add(_scale(size))
        if found.unit == FRACTION and size >= 2:
            fix = f'Write it as a fraction, or as {{"value": {size:g}, "unit": "%"}}.'
            problems.add(f'{size:g} is not a fraction, but "unit" says that the scores are.', fix, locate((key,)))
    problems.raise_any()
    if not shown and any(one.unit == PERCENT for one in given.values()):
        shown = {PERCENT}
    scale = found.unit or (shown.pop() if len(shown) == 1 else "")

    own = {}
    for name, metric in METRICS.items():
        if metric.has_own_scores and name in found.metrics:
            own[name] = _scale(_largest(results[key] for key in metric.inputs))
            own[name] = PERCENT if results.get("unit") == "percent" else own[name]
        elif metric.has_own_scores and name in found.given:
            is_small = _size(found.given[name]) <= 1
            own[name] = found.unit or ("" if scale == PERCENT else FRACTION) if is_small else PERCENT
    return replace(found, scale=scale, own_scales=own)


def across_benchmarks(found: Mapping[str, Evaluation]) -> dict[str, Evaluation]:
    """Beside percent on another benchmark, a given 0.9 may be percent too: that is chance among a hundred classes."""
    if not any(one.scale == PERCENT for one in found.values()):
        return dict(found)
    return {
        name: replace(one, scale="") if one.scale == FRACTION and not (one.unit or one.runs) else one
        for name, one in found.items()
    }


def _scale(size: float) -> str:
    return PERCENT if size > 1 else FRACTION


def _size(given: Given) -> float:
    return _largest([given.per_run or given.value])


def _largest(arrays: Iterable[Any]) -> float:
    return max(float(np.fmax.reduce(np.abs(np.asarray(array, float)), None, initial=0)) for array in arrays)
