"""What the latexmk hook costs when nothing has changed, and a build after one result file has."""

import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import COMPASS, ROOT, measure

METHODS, BENCHMARKS, SEEDS, TASKS = 8, 3, 5, 10
LOG_BYTES = 1_000_000
PAPER = r"""\documentclass{article}
\usepackage{tikz,booktabs}
\input{numbers}
\begin{document}
\input{compass}\par\input{table}\par\input{curves}
\end{document}
"""
LATEXMK = ["latexmk", "-pdf", "-interaction=nonstopmode", "paper"]


def avalanche_log(generator):
    """As Avalanche's TextLogger writes it: most lines are about training."""
    epoch = "Epoch 0 ended.\n\tLoss_Epoch/train_phase/train_stream/Task000 = 0.5123\n"
    parts = []
    for step in range(TASKS):
        parts += [
            f"-- >> Start of training phase << --\n-- Starting training on experience {step} from train stream --\n",
            epoch * (LOG_BYTES // TASKS // len(epoch)),
            "-- >> End of training phase << --\n-- >> Start of eval phase << --\n",
            *(
                f"\tTop1_Acc_Exp/eval_phase/test_stream/Task000/Exp{task:03} = {generator.uniform(0.4, 0.9):.4f}\n"
                for task in range(step + 1)
            ),
            "-- >> End of eval phase << --\n",
        ]
    return "".join(parts)


def pycil_log(generator):
    """As PyCIL writes it: a line for each epoch, and the scores after each task."""
    epoch = "Task 0, Epoch 1/200 => Loss 0.512, Train_accy 81.20, Test_accy 74.30"
    prefix = "2024-01-01 10:00:00,000 [trainer.py] => "
    lines = ["config: a.json", "init_cls: 10", "increment: 10", f"seed: {generator.randrange(10**6)}"]
    for step in range(TASKS):
        groups = {f"{10 * k:02}-{10 * k + 9:02}": round(generator.uniform(40, 90), 1) for k in range(step + 1)}
        lines += ["All params: 100", f"Learning on {10 * step}-{10 * step + 10}"]
        lines += [epoch] * (LOG_BYTES // TASKS // len(prefix + epoch))
        lines.append(f"CNN: { {'total': round(sum(groups.values()) / len(groups), 2), **groups} }")
    return "".join(f"{prefix}{line}\n" for line in lines)


def write_paper(folder, log):
    generator = random.Random(0)
    for method in range(METHODS):
        for benchmark in range(BENCHMARKS):
            runs = folder / "runs" / f"data{benchmark}" / f"method{method}"
            runs.mkdir(parents=True)
            for seed in range(SEEDS):
                (runs / f"seed{seed}.log").write_text(log(generator))
    entries = [
        {"label": f"Method {method}", "results": {"scores": f"runs/{{benchmark}}/method{method}/seed{{run}}.log"}}
        for method in range(METHODS)
    ]
    outputs = [{"kind": kind, "file": f"{kind}.tex"} for kind in ("compass", "table", "curves", "numbers")]
    outputs[1]["columns"] = ["average_performance"]
    (folder / "compass.json").write_text(json.dumps({"entries": entries, "outputs": outputs}))
    (folder / "paper.tex").write_text(PAPER)
    shutil.copy(ROOT / "tests/fixtures/release_1/latexmkrc", folder)


def idle_latexmk(folder, rounds):
    for _ in range(2):
        subprocess.run(LATEXMK, cwd=folder, check=True, capture_output=True)
    (hooked, _), (plain, _) = measure({"hook": LATEXMK, "none": [*LATEXMK, "-norc"]}, rounds, folder).values()
    print(f"latexmk with nothing to do: {hooked:.2f} s, {hooked / plain:.1f} times the {plain:.2f} s without the hook")


def one_file_changed(folder, log, rounds):
    """Each timed command prepares itself in a shell, so that the two can take turns."""
    for number in (0, 1):
        (folder / f"other{number}").write_text(log(random.Random(number + 1)))
    build = shlex.join([*COMPASS, "build"])
    # The two logs take turns, so that the outputs change; the added line makes each one new to the cache.
    change = "mv other0 other2; mv other1 other0; mv other2 other1; echo >> other0"
    commands = {
        "cold": ["sh", "-c", f"rm -rf cold; CLEVA_COMPASS_CACHE=cold {build}"],
        "changed": ["sh", "-c", f"{change}; cp other0 runs/data0/method0/seed0.log; {build}"],
    }
    (cold, _), (changed, _) = measure(commands, rounds, folder).values()
    print(f"build after one log has changed: {changed:.2f} s, {changed / cold:.2f} of the {cold:.1f} s of a cold one")


def main():
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["CLEVA_COMPASS_CACHE"] = str(Path(temporary, "cache"))
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for name, log in (("PyCIL", pycil_log), ("Avalanche", avalanche_log)):
            folder = Path(temporary, name)
            write_paper(folder, log)
            print(f"{METHODS * BENCHMARKS * SEEDS} {name} logs of {LOG_BYTES / 1e6:g} MB, and four outputs")
            idle_latexmk(folder, 4 * rounds + 1)
            one_file_changed(folder, log, rounds)


if __name__ == "__main__":
    main()
