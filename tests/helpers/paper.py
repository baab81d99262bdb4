"""Made-up papers, and their outputs."""

import re

import compass
from compass._base.notices import collect
from tests.helpers import read


def matrix(final, peak=0.9):
    """Two tasks, whose average is `final` and whose forgetting is `peak - final`."""
    return [[peak], [final, final]]


def entry(name, *finals, peak=0.9, **results):
    """One run for each final score."""
    return {"id": name.lower(), "label": name, "results": {"scores": [matrix(f, peak) for f in finals], **results}}


def given(name, **results):
    return {"id": name.lower(), "label": name, "results": results}


def build(entries, *outputs, **top):
    """Writes the outputs, and returns what was said."""
    with collect() as said:
        compass.load({**top, "entries": list(entries), "outputs": list(outputs)}).build()
    return [str(message) for message in said]


def markdown_table(entries, top=None, **keys):
    """Its rows by their first cell, its note, and what was said."""
    said = build(entries, {"kind": "table", "file": "t.md", **keys}, **(top or {}))
    lines = read("t.md").splitlines()[2:]
    rows = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines if line.startswith("|")]
    note = " ".join(line for line in lines if line and not line.startswith("|"))
    return {row[0]: row[1:] for row in rows[:1] + rows[2:]}, note, said


def survey(methods, benchmarks, tasks, runs=3):
    """Entries whose scores fall with each task, the faster the earlier the entry."""

    def scores(m, b, r):
        floor = 0.2 + 0.6 * m / methods + 0.013 * r * (1 + (m + b) % 3) - 0.02 * b
        return [
            [round(floor + (0.93 - floor) * 0.7 ** ((i - j) * 5 / tasks), 4) for j in range(i + 1)]
            for i in range(tasks)
        ]

    return [
        {
            "id": f"m{m}",
            "label": f"Method {m + 1}",
            "results": {
                "parameters": 900_000 * (m + 1) ** 2,
                "benchmarks": {
                    f"Set {b + 1}": {"scores": [scores(m, b, r) for r in range(runs)]} for b in range(benchmarks)
                },
            },
        }
        for m in range(methods)
    ]
