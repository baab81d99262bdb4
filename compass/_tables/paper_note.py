"""The daggers of a paper's table, and the note below it that explains units, spreads and sources."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from compass._base.notices import warn
from compass._description.selection import heading
from compass._model.label import Citation, Label, Span
from compass._model.method import Description, Method
from compass._model.outputs import Output
from compass._model.results import PERCENT
from compass._model.spread import SPREAD_WORDS
from compass._tables.reported import Reported, is_score, scale_of
from compass._tables.table import Column
from compass.metrics._table import METRICS

_SIGNS = {"†": r"\dagger", "‡": r"\ddagger", "∗": r"\ast"}
_OUR_TEX = str.maketrans({"±": r"$\pm$", "%": r"\%", "’": "'"})
Counts = Mapping[str, Mapping[int, int]]
"""For each benchmark: a number for each row that has one."""


class Source(NamedTuple):
    """A column with the values that it was made from."""

    benchmark: str | None
    values: tuple[Reported | None, ...]
    column: Column
    heading: Label
    """The metric's heading, which a column for a single task does not show."""


def daggers(
    methods: Sequence[Method], sources: Sequence[Source], *, cite_in_rows: bool
) -> tuple[list[Label], list[Column], list[Label]]:
    """The rows' labels, the columns, and a sentence for each paper that values are taken from.

    A dagger stands at the label where it holds for the whole row, and else at the values.
    """
    papers = [[value.found.taken_from if value else None for value in row] for row in zip(*(s.values for s in sources))]  # noqa: B905
    signs = {key: _sign(index) for index, key in enumerate(dict.fromkeys(k for row in papers for k in row if k))}
    labels, cells = [], [list(source.column.cells) for source in sources]
    for row, (method, keys) in enumerate(zip(methods, papers, strict=True)):
        own = list(dict.fromkeys(key for key in keys if key))
        is_whole = len(own) == 1 and "" not in keys
        label = method.label
        if cite_in_rows:
            label = label.citing(key for key in own if not any(key in cited.keys for cited in label.citations))
        labels.append(Label((*label.spans, signs[own[0]])) if is_whole else label)
        for column, key in zip(cells, keys, strict=True):
            if key and (cell := column[row]):
                column[row] = replace(cell, sign=None if is_whole else signs[key], taken_from=key)
    columns = [replace(source.column, cells=tuple(own)) for source, own in zip(sources, cells, strict=True)]
    credits = [
        _joined(
            Label((sign,)), "Taken from ", Label((Span(rf"\cite{{{key}}}", citation=Citation("citet", (key,))),)), "."
        )
        for key, sign in signs.items()
    ]
    return labels, columns, credits


def _sign(index: int) -> Span:
    times, kind = divmod(index, len(_SIGNS))
    text, tex = list(_SIGNS.items())[kind]
    return Span(f"$^{{{tex * (times + 1)}}}$", text * (times + 1))


def note(
    description: Description, output: Output, methods: Sequence[Method], sources: Sequence[Source], credits: list[Label]
) -> list[Label]:
    """The sentences below the table. Rows that differ in their runs or tasks get a warning even without a note."""
    names = [method.label.with_citations(lambda _: "") for method in methods]
    runs, tasks = dict[str, dict[int, int]](), dict[str, dict[int, int]]()
    for source in sources:
        for row, value in enumerate(source.values):
            if value and source.benchmark is not None and is_score(source.column.key):
                if value.runs:
                    runs.setdefault(source.benchmark, {})[row] = value.runs
                if value.found.tasks and not methods[row].is_bound:
                    tasks.setdefault(source.benchmark, {})[row] = len(value.found.tasks)

    def on(benchmark: str) -> Label:
        return _joined(" on ", heading(description, benchmark)) if benchmark else Label(())

    differences = []
    for noun, counts in (("runs", runs), ("tasks", tasks)):
        for benchmark, own in counts.items():
            if len(set(own.values())) > 1:
                usual, *others = (number for number, _ in Counter(own.values()).most_common())
                parts = [_joined(f"{n} for ", _listed(names[r] for r in own if own[r] == n)) for n in others]
                line = _joined(on(benchmark), ": ", _listed(parts, "; "), f"; otherwise {usual}.")
                differences.append(_joined(noun.capitalize(), line))
                if len({number for row, number in own.items() if not methods[row].is_bound}) > 1:
                    warn(f"The rows differ in their number of {noun}{line.text}", output.place)

    kind = output.keys.get("note", "short")
    if kind == "none":
        return []
    said = [*_first_sentence(description, output, sources, runs), *differences]
    if any(cell and cell.upper is not None for source in sources for cell in source.column.cells):
        said.append(Label.plain("A range spans the values for single tasks."))
    if kind == "full":
        said += _definitions(output, names, methods, sources)
    return [*said, *credits]


def _first_sentence(description: Description, output: Output, sources: Sequence[Source], runs: Counts) -> list[Label]:
    scores = [value for s in sources if is_score(s.column.key) for value in s.values if value]
    if output.keys.get("percent"):
        in_percent = [bool(scale_of(value)) for value in scores]
    else:
        in_percent = [PERCENT in (value.unit, value.found.unit) for value in scores]
    parts = []
    if in_percent and all(in_percent):
        parts.append(Label.plain("Scores in percent"))
    elif output.keys.get("percent") and any(in_percent):
        parts.append(Label.plain("Scores in percent, except losses"))

    means = [
        (source, value.runs)
        for source in sources
        for value, cell in zip(source.values, source.column.cells, strict=True)
        if value and cell and (cell.std is not None or value.runs > 1)
    ]
    if means:
        words = "mean" if parts else "Mean"
        if spread := SPREAD_WORDS.get(output.keys.get("spread", "std")):
            words += f" ± {spread}"
        parts.append(_joined(words, _over_runs(description, means, runs)))
    return [_joined(_listed(parts, "; "), ".")] if parts else []


def _over_runs(description: Description, means: Sequence[tuple[Source, int]], runs: Counts) -> Label:
    """Such as " over 3 runs (5 on ImageNet-R)". Differences within a benchmark get a sentence of their own."""
    counts = [count for _, count in means if count]
    if not counts or any(len(set(own.values())) > 1 and len(runs) == 1 for own in runs.values()):
        return Label.plain(" over the runs" if counts else "")
    usual = Counter(counts).most_common(1)[0][0]
    others = {}
    for source, count in means:
        if count and count != usual and not is_score(source.column.key):
            others[f"{count} {source.column.key}"] = _joined(f"{count} for ", source.heading)
    for name, own in runs.items():
        if len(numbers := set(own.values())) == 1 and numbers != {usual}:
            others[name] = _joined(
                f"{min(numbers)}", *((" on ", heading(description, name)) if name else (" for scores",))
            )
    return _joined(f" over {usual} runs", *((" (", _listed(others.values(), "; "), ")") if others else ()))


def _definitions(
    output: Output, names: Sequence[Label], methods: Sequence[Method], sources: Sequence[Source]
) -> Iterator[Label]:
    """The sentences of a full note. They cite no metric's source, which the paper's bibliography may lack."""
    headings = {source.column.key: source.heading for source in sources if source.column.key in METRICS}
    for key, label in headings.items():
        yield _joined(label, f": {METRICS[key].meaning}.")
    if any(value.found.weighted for source in sources for value in source.values if value):
        yield Label.plain("The score on all data seen is weighted by the tasks’ sizes.")
    best = output.keys.get("best", "none")
    if best != "none":
        second = "; underlined: second best" if best == "bold+underline" else ""
        bounds = [name for name, method in zip(names, methods, strict=True) if method.is_bound]
        yield _joined(f"Bold: best{second}", *((" (without ", _listed(bounds), ")") if bounds else ()), ".")


def _joined(*parts: Label | str) -> Label:
    """The parts as one label. A string must be our own words, never a user's, since it is not escaped."""
    labels = (Label((Span(part.translate(_OUR_TEX), part),)) if isinstance(part, str) else part for part in parts)
    return Label(tuple(span for label in labels for span in label.spans))


def _listed(labels: Iterable[Label], separator: str = ", ") -> Label:
    return _joined(*[part for label in labels for part in (separator, label)][1:])
