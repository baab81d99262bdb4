"""Time and peak memory of `cleva-compass metrics` as a whole process. Run: python benchmarks/metrics.py

Exits with 1 if a 1,000-task CSV takes over 3 times as long as numpy.loadtxt or over 300 MB, or if ten times the input
costs over 12 times the time or memory.
"""

from __future__ import annotations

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
