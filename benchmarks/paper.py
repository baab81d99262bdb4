"""A cold `build` of a whole paper, against `render` of one of its entries."""

import json
import random
import tempfile
from pathlib import Path

from timing import COMPASS, measure

METHODS, BENCHMARKS, SEEDS, TASKS = 8, 3, 5, 10
OUTPUTS = [
    {"kind": "compass", "file": "compass.tex"},
    {"kind": "table", "file": "table.tex", "columns": ["parameters", "average_performance", "forgetting"]},
    {"kind": "curves", "file": "curves.tex"},
    {"kind": "numbers", "file": "numbers.tex"},
]


def write_paper(folder):
    chance = random.Random(0)
    for method in range(METHODS):
        for benchmark in range(BENCHMARKS):
            for seed in range(SEEDS):
                path = folder / f"runs/b{benchmark}/m{method}/seed{seed}.csv"
                path.parent.mkdir(parents=True, exist_ok=True)
                rows = (
                    [f"{90 - 4 * (i - j) + chance.gauss(0, 1):.2f}" if j <= i else "" for j in range(TASKS)]
                    for i in range(TASKS)
                )
                path.write_text("".join(",".join(row) + "\n" for row in rows))
    entries = [
        {
            "label": f"M{method}",
            "results": {"scores": f"runs/{{benchmark}}/m{method}/seed{{run}}.csv", "parameters": 1e7},
        }
        for method in range(METHODS)
    ]
    (folder / "compass.json").write_text(json.dumps({"entries": entries, "outputs": OUTPUTS}))
    (folder / "one.json").write_text(json.dumps({"entries": entries[:1]}))


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_paper(Path(folder))
        # Each run gets an empty cache and no earlier outputs, and so pays for writing both.
        cold = ["sh", "-c", 'rm -f *.tex; CLEVA_COMPASS_CACHE=$(mktemp -d cache.XXXXXX) exec "$@"', "sh", *COMPASS]
        commands = {"render": [*cold, "render", "one.json"], "cold build": [*cold, "build"]}
        commands["--no-cache"] = [*cold, "build", "--no-cache"]
        found = measure(commands, folder=folder)
        for name, (seconds, megabytes) in found.items():
            print(
                f"{name:12}{seconds * 1000:7.0f} ms {megabytes:5.0f} MB  {seconds / found['render'][0]:.2f} of render"
            )


if __name__ == "__main__":
    main()
