"""Reads the inputs into a description, and evaluates its results."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from compass._base.errors import KeyPath, Locator, Place, Problem, Problems
from compass._build.backing import with_backing
from compass._description.definition import read_definition
from compass._model.definition import Definition
from compass._model.label import Label
from compass._model.method import Description, Method
from compass._model.options import Options
from compass._model.results import Results
from compass._results.detect_result_file import is_result_input
from compass._results.files import is_pattern, matches

if TYPE_CHECKING:
    from compass._description.parse import Input

Evaluator = Callable[..., Results]
"""Takes the arguments of `evaluate`."""
stand_in: ContextVar[Evaluator | None] = ContextVar("stand_in", default=None)
"""A replacement for `evaluate`, which the cache sets while a job runs."""


def evaluate(
    results: Mapping[str, Any], folder: Path, locate: Locator, wanted: Collection[str] | None = None
) -> Results:
    if cached := stand_in.get():
        return cached(results, folder, locate, wanted)
    from compass._results import evaluate  # Loads NumPy, which a description without results does not need.

    return evaluate.evaluate(results, folder, locate, wanted)


def read_inputs(
    inputs: Iterable[Input],
    *,
    definition: str | os.PathLike[str] | Definition | None = None,
    raw_tex: bool = False,
    evaluator: Evaluator = evaluate,
) -> Description:
    """Merge descriptions in order. The faults of their keys and of their result files all come at once."""
    from compass._description.parse import parse_inputs  # Loads jsonschema, which bare result files do not need.

    problems = Problems()
    return _evaluated(parse_inputs(inputs, problems, definition=definition, raw_tex=raw_tex), problems, evaluator)


def _evaluated(parsed: Description, problems: Problems, evaluator: Evaluator) -> Description:
    methods = []
    for method in parsed.methods:

        def locate(path: KeyPath = (), method: Method = method) -> Place:
            return method.locate(("results", *path))

        if "results" in method.source:
            with problems.gather(locate):
                results = evaluator(method.source["results"], method.folder, locate, method.allowed_benchmarks)
                method = replace(method, results=results)
        methods.append(method)
    files = list(dict.fromkeys(problem.place.file for problem in problems.found))
    problems.found.sort(key=lambda p: (files.index(p.place.file), p.place.line or 0, p.place.column or 0))
    problems.raise_any()
    read = (path for method in methods for path in method.results.files)
    return with_backing(replace(parsed, methods=tuple(methods), files=(*parsed.files, *read)))


def is_bare(source: object) -> bool:
    """Whether an input is a result file, or a pattern for the runs of one method."""
    return isinstance(source, str | os.PathLike) and is_result_input(os.fspath(source))


def read_with_result_files(
    inputs: Sequence[Input],
    keys: Mapping[str, Any],
    *,
    definition: str | os.PathLike[str] | None = None,
    raw_tex: bool = False,
) -> Description:
    """As `read_inputs`, where a result file is a method too. `keys` are valid keys of `scores` for those."""
    problems = Problems()
    named = read_definition(definition, raw_tex=raw_tex) if definition is not None else None
    groups = [(bare, list(sources)) for bare, sources in groupby(inputs, is_bare)]
    described = [one for bare, sources in groups if not bare for source in sources for one in _expanded(source)]
    parsed = Description(named or read_definition(), (), Options(), named.files if named else ())
    counts: list[int] = []
    if described:
        from compass._description.parse import parse_inputs

        parsed = parse_inputs(described, problems, definition=named, raw_tex=raw_tex, counts=counts)
    if keys and not any(bare for bare, _ in groups):
        fix = 'In a description, write these keys in "scores", as in {"file": "log.txt", "run": 2}.'
        problems.found.append(Problem(f"No input is a result file, so {', '.join(keys)} cannot apply.", fix))

    methods: list[Method] = []
    waiting, sizes = list(parsed.methods), iter(counts)
    for bare, sources in groups:
        for source in sources:
            if bare:
                methods.append(bare_method(str(source), keys, parsed.definition))
            else:
                count = sum(next(sizes) for _ in _expanded(source))
                methods, waiting = methods + waiting[:count], waiting[count:]
    return _evaluated(replace(parsed, methods=tuple(methods)), problems, evaluate)


def _expanded(source: Input) -> list[Input]:
    """The files that a pattern for descriptions matches. The Windows shell does not expand patterns."""
    if isinstance(source, str) and is_pattern(source) and (found := matches(source, Path())):
        return [str(match.path) for match in found]
    return [source]


def bare_method(name: str, keys: Mapping[str, Any], definition: Definition) -> Method:
    """A method that is named after its result file."""
    # Files of different methods often have one name, so the folders stay in the label, unless they are the machine's.
    label = Path(name).name if Path(name).is_absolute() else Path(name).as_posix()
    label = "".join(character if character.isprintable() else "?" for character in label)
    source = {"label": label, "results": {"scores": {"file": name, **keys}}}
    levels, measures = {axis.key: 0 for axis in definition.axes}, tuple(item.key for item in definition.measures)
    return Method(Label.plain(label), levels, measures, source, Path(), lambda _: Place(name))
