"""Time and peak memory of `cleva-compass metrics` as a whole process. Run: python benchmarks/metrics.py

Exits with 1 if a 1,000-task CSV takes over 3 times as long as numpy.loadtxt, a million records over 8 times as long as
csv.reader, any of them over 300 MB, a TRACE folder more memory than a few of its files, or ten times the input over 12
times the time or memory (10 times for files).
"""

from __future__ import annotations

import json
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import COMPASS, measure

METRICS = [*COMPASS, "metrics"]


def matrix(cells: int) -> Iterator[str]:
    tasks, rng = round(math.sqrt(cells)), random.Random(0)
    for _ in range(tasks):
        yield ",".join(f"{rng.random():.6f}" for _ in range(tasks))


def long_table(lines: int) -> Iterator[str]:
    tasks, rng = round(math.sqrt(lines)), random.Random(0)
    yield "step,task,score"
    yield from (f"{i},{j},{rng.random():.4f}" for i in range(tasks) for j in range(tasks))


def predictions(lines: int) -> Iterator[str]:
    rng = random.Random(0)
    yield "step,task,prediction,gold"
    for step in range(10):
        for task in range(10):
            yield from (f"{step},{task},{rng.randrange(10)},{rng.randrange(10)}" for _ in range(lines // 100))


def trace(folder: Path, tasks: int, characters: int) -> str:
    """A file for each task so far after each step, each with prompts of about this length."""
    folder.mkdir()
    text = json.dumps({"eval": {"accuracy": 0.5}, "prompts": ["Say: [a, b] " * 80] * (characters // 1000)})
    for step in range(tasks):
        for task in range(step + 1):
            (folder / f"results-{step}-{task}-task{task}.json").write_text(text, encoding="utf-8")
    return str(folder)


def records(folder: Path) -> bool:
    met = True
    samples = ["--scores", '{"fields": {"prediction": "prediction", "gold": "gold"}}']
    for what, make, keys in (("lines of a long table", long_table, []), ("predictions", predictions, samples)):
        file = write(folder / "records.csv", make(1_000_000))
        bare = [sys.executable, "-c", "import csv, sys\nfor _ in csv.reader(open(sys.argv[1], newline='')): pass", file]
        (base, _), (seconds, peak) = measure({"bare": bare, "ours": [*METRICS, file, *keys]}, 3).values()
        print(f"A million {what}: {seconds:.2f} s ({seconds / base:.1f} times csv.reader), {peak:.0f} MB")
        met &= seconds <= 8 * base and peak < 300
    return met


def folders(folder: Path) -> bool:
    sizes = {"empty": (8, 0), "large": (8, 2_900_000), "few": (20, 1_000), "many": (64, 1_000)}
    found = measure({name: [*METRICS, trace(folder / name, *size)] for name, size in sizes.items()}, 1)
    more, growth = found["large"][1] - found["empty"][1], found["many"][0] / found["few"][0]
    print(f"A TRACE folder of 100 MB: {found['large'][0]:.2f} s, and {more:.0f} MB more than without its prompts")
    print(f"210 to 2,080 files: {found['few'][0]:.2f} to {found['many'][0]:.2f} s ({growth:.1f} times)")
    return more < 30 and growth <= 10


def avalanche_log(lines: int) -> Iterator[str]:
    for step in range(10):
        yield "-- >> Start of training phase << --"
        yield f"-- Starting training on experience {step} (Task 0) from train stream --"
        for epoch in range(lines // 20):
            yield f"Epoch {epoch} ended."
            yield "\tLoss_Epoch/train_phase/train_stream/Task000 = 0.1234"
        yield "-- >> End of training phase << --"
        for task in range(step + 1):
            yield f"\tTop1_Acc_Exp/eval_phase/test_stream/Task000/Exp{task:03} = 0.5000"


def write(path: Path, lines: Iterator[str]) -> str:
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(f"{line}\n" for line in lines)
    return str(path)


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        csv = write(folder / "scores.csv", matrix(1_000_000))
        description = write(
            folder / "d.json", iter(['{"entries": [{"label": "A", "results": {"scores": "scores.csv"}}]}'])
        )
        loadtxt = [sys.executable, "-c", "import sys, numpy; numpy.loadtxt(sys.argv[1], delimiter=',')", csv]
        (base, _), *ours = measure(dict(enumerate([loadtxt, [*METRICS, csv], [*METRICS, description]])), 5).values()
        print(f"numpy.loadtxt of 1,000 tasks: {base:.2f} s")
        met = True
        for what, (seconds, peak) in zip(("the bare CSV", "a description that names it"), ours, strict=True):
            print(f"metrics of {what}: {seconds:.2f} s ({seconds / base:.1f} times), {peak:.0f} MB")
            met &= seconds <= 3 * base and peak < 300

        met &= records(folder) & folders(folder)
        cases: tuple[tuple[str, Callable[[int], Iterator[str]], int], ...] = (
            ("cells of a matrix", matrix, 400_000),
            ("lines of a long table", long_table, 100_000),
            ("lines of an Avalanche log", avalanche_log, 500_000),
        )
        for what, make, size in cases:
            files = [write(folder / f"{count}.txt", make(count)) for count in (size, 10 * size)]
            (small, low), (large, high) = measure({file: [*METRICS, file] for file in files}, 3).values()
            growth = high / low
            print(
                f"{size:,} to {10 * size:,} {what}: {small:.2f} to {large:.2f} s ({large / small:.1f} times), "
                f"{low:.0f} to {high:.0f} MB ({growth:.1f} times)"
            )
            met &= large <= 12 * small and growth <= 12
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
