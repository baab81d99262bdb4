"""Which methods and benchmarks an output names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches

from compass._base.errors import KeyPath, Problems, error, listing, show
from compass._model.label import Label
from compass._model.method import Description, Method
from compass._model.outputs import Output
from compass._model.results import NO_BENCHMARK
from compass._results.files import natural


def named_groups(description: Description, output: Output, key: str = "entries") -> list[list[Method]] | None:
    """The methods under `key`, or None without it. Neighbouring ids outside any inner list are one group."""
    if key not in output.keys:
        return None
    groups: list[list[Method]] = [[]]
    own = own_methods(description, output)
    problems, seen = Problems(), set[int]()
    for index, item in enumerate(output.keys[key]):
        is_group = isinstance(item, list)
        if is_group:
            groups.append([])
        for number, name in enumerate(item if is_group else [item]):
            path: KeyPath = (key, index, number) if is_group else (key, index)
            with problems.gather(lambda: output.locate(path)):  # noqa: B023 (called within this round)
                method = method_named(own if any(m.id == name for m in own) else description.methods, name)
                if id(method) in seen:
                    raise error(f"{show(name)} is named twice.", "Name each entry once.")
                seen.add(id(method))
                groups[-1].append(method)
        if is_group:
            groups.append([])
    problems.raise_any()
    return [group for group in groups if group]


def own_methods(description: Description, output: Output) -> list[Method]:
    """The methods of the input that declares the output."""
    return [method for index, method in enumerate(description.methods) if index not in output.foreign]


def named_methods(description: Description, output: Output, key: str = "entries") -> list[Method] | None:
    groups = named_groups(description, output, key)
    return None if groups is None else [method for group in groups for method in group]


def method_named(methods: Sequence[Method], name: str) -> Method:
    """The method with this id. Where the label is the id, it may be given as it reads or as it was written."""
    found = [m for m in methods if m.id == name]
    found = found or [m for m in methods if not m.source.keys() & {"id", "use"} and m.source.get("label") == name]
    if not found:
        raise error(f"No entry has the id {show(name)}.", nearest(name, [method.id for method in methods]))
    if len(found) > 1:
        which = " and ".join(method.place.entry or method.label.text for method in found[:4])
        raise error(f"The id {show(name)} belongs to {which}.", 'Give each of them its own "id".')
    return found[0]


def benchmark_names(description: Description) -> list[str]:
    """All benchmarks, in order. A description that names none has only NO_BENCHMARK."""
    found = {name for method in description.methods for name in method.results.benchmarks if name}
    return [*description.benchmarks, *sorted(found - description.benchmarks.keys(), key=natural)] or [NO_BENCHMARK]


def chosen_benchmarks(description: Description, output: Output, shows: Callable[[str], bool]) -> list[str]:
    """The benchmarks that the output names. If it names none, those for which `shows` is true."""
    known = benchmark_names(description)
    if "benchmarks" not in output.keys:
        return list(filter(shows, known))
    problems, names = Problems(), output.keys["benchmarks"]
    for index, name in enumerate(names):
        if name not in known:
            fix = nearest(name, known) if any(known) else 'The results name no benchmarks. Remove "benchmarks" here.'
            problems.add(f"There is no benchmark {show(name)}.", fix, output.locate(("benchmarks", index)))
        elif name in names[:index]:
            problems.add(f"{show(name)} is named twice.", "Name each once.", output.locate(("benchmarks", index)))
    problems.raise_any()
    return list(names)


def heading_levels(description: Description, name: str) -> tuple[Label, ...]:
    if name in description.benchmarks:
        return description.benchmarks[name].levels
    return (Label.plain(name),) if name else ()


def heading(description: Description, name: str) -> Label:
    """A benchmark's heading, with its levels joined on one line."""
    comma = Label.plain(", ").spans
    spans = [span for level in heading_levels(description, name) for span in (*comma, *level.spans)]
    return Label(tuple(spans[len(comma) :]))


def nearest(name: str, known: Sequence[str]) -> str:
    """The fix for an unknown name, where the known ones may have capitals."""
    by_lower = {other.lower(): other for other in known}
    close = get_close_matches(name[:100].lower(), by_lower, n=1)
    return f"Did you mean {show(by_lower[close[0]])}?" if close else f"Use one of: {listing(known, 30)}."
