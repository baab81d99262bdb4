"""Finds which declared output prints each measure, so that the ring follows the paper."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from compass._base.errors import Problems, show
from compass._base.notices import notice, warn
from compass._description.selection import benchmark_names, chosen_benchmarks, named_groups, named_methods, own_methods
from compass._model.method import Description, Method
from compass._model.outputs import Output
from compass._model.results import NO_BENCHMARK

_PRINTING = ("table", "curves", "matrices")
_OF_PLOTS = "per_task_metric"


def with_backing(description: Description) -> Description:
    """The description with each method's `printed_in`. Also checks every name in the outputs."""
    problems = Problems()
    for output in description.outputs:
        for key in ("entries", "repeat"):
            with problems.gather():
                named_groups(description, output, key)
        with problems.gather():
            chosen_benchmarks(description, output, bool)
    problems.raise_any()

    if printing := [output for output in description.outputs if output.kind in _PRINTING]:
        files: dict[int, dict[str, tuple[str, ...]]] = {}
        for output in printing:
            # The ring of another input's method follows this output only if the output names it.
            followers = (*own_methods(description, output), *(named_methods(description, output) or ()))
            following = {id(method): files.setdefault(id(method), {}) for method in followers}
            for method, measure in _printed(description, output):
                if (own := following.get(id(method))) is not None:
                    own[measure] = tuple(dict.fromkeys((*own.get(measure, ()), output.file)))
        methods = tuple(replace(method, printed_in=files.get(id(method))) for method in description.methods)
        description = replace(description, methods=methods)
    is_ambiguous = any(o.kind in (*_PRINTING, "numbers") and not o.foreign for o in description.outputs)
    is_ambiguous = is_ambiguous and len(benchmark_names(description)) > 1
    for method in description.methods:
        _remark_on_overruled(method)
        if is_ambiguous and (found := method.results.benchmarks.get(NO_BENCHMARK)) and found.runs:
            message = "These scores name no benchmark, so the outputs show them for every one."
            warn(
                f'{message} Put them under "benchmarks", or write {{benchmark}}.',
                method.locate(("results", "scores")),
                key="benchmark",
            )
    return description


def _printed(description: Description, output: Output) -> Iterator[tuple[Method, str]]:
    if output.kind == "table":
        from compass._tables.paper_table import content

        yield from content(description, output).printed_measures()
        return
    from compass._build.plot_outputs import has_curve, in_matrices

    shows = has_curve if output.kind == "curves" else in_matrices
    benchmarks = chosen_benchmarks(description, output, lambda _: True)
    for method in named_methods(description, output) or description.methods:
        if any(shows(method, name) for name in benchmarks):
            yield method, _OF_PLOTS


def _remark_on_overruled(method: Method) -> None:
    for key, mark in method.source.get("outer_level", {}).items():
        if mark is True or key not in method.results.fills:
            continue
        if method.printed_in is None:
            message = f"The results hold this measure, but you wrote {show(mark)}, so it is not marked."
            notice(message, method.locate(("outer_level", key)))
        elif files := method.printed_in.get(key):
            message = f"You wrote {show(mark)}, but this measure is printed in {' and '.join(files)}."
            warn(f"{message} Remove the mark, or the value from there.", method.locate(("outer_level", key)))
