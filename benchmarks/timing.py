"""Whole-process time and memory, for the benchmarks."""

import compileall
import statistics
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIVE = str(ROOT / "examples" / "five-methods.json")
COMPASS = [sys.executable, "-m", "compass"]

compileall.compile_dir(ROOT / "compass", quiet=1)  # As pip does; PYTHONDONTWRITEBYTECODE would else slow only our side.

# A small parent of its own for each run, since a child's peak memory starts from its parent's.
_PROBE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measure(commands, rounds=11, folder=None):
    """Median seconds and peak megabytes of each named command. They take turns, so that drift hits all alike."""
    samples = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            printed = subprocess.check_output([sys.executable, "-c", _PROBE, *map(str, command)], cwd=folder)
            samples[name].append(tuple(map(float, printed.split())))
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return {
        name: (statistics.median(seconds for seconds, _ in runs[1:]), max(peak for _, peak in runs[1:]) / unit)
        for name, runs in samples.items()
    }
