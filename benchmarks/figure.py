"""What the five-method figure costs inside pdfLaTeX, against loading TikZ and against the original's figure."""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import COMPASS, FIVE

PACKAGE_FIGURE = r"""\begin{clevacompass}
\clevause{osaka}\clevause{fedweit}\clevause{a-gem}\clevause{vcl}\clevause{ocdvae}
\end{clevacompass}"""


def timed(name, tex):
    return rf"\pdfresettimer {tex}\typeout{{TIME {name} \the\pdfelapsedtime}}"


def document(name, body, preamble=""):
    loading = timed("tikz", r"\usepackage{tikz}")
    return (
        rf"\documentclass{{article}}{loading}{preamble}\begin{{document}}Text.\par{timed(name, body)}\end{{document}}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--original", type=Path, help="the five methods, as the original tool fills its template")
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    documents = [
        document("figure", r"\input{figure}\par"),
        document("package", PACKAGE_FIGURE + r"\par", timed("package-loading", r"\usepackage{cleva-compass}")),
    ]
    times = {}
    with tempfile.TemporaryDirectory() as folder:
        for command in (["render", FIVE, "-o", "figure.tex"], ["package", "-o", "cleva-compass.sty"]):
            subprocess.run([*COMPASS, *command], cwd=folder, check=True, capture_output=True)
        if arguments.original:
            shutil.copy(arguments.original, Path(folder, "original.tex"))
            needs = r"\usetikzlibrary{positioning}\usepackage{hyperref}"
            documents.append(document("original", r"\input{original}\par", needs))
        for _ in range(arguments.rounds):
            for text in documents:
                Path(folder, "timed.tex").write_text(text)
                log = subprocess.check_output(
                    ["pdflatex", "-halt-on-error", "timed"], cwd=folder, stdin=subprocess.DEVNULL
                )
                for name, ticks in re.findall(r"TIME (\S+) (\d+)", log.decode(errors="replace")):
                    times.setdefault(name, []).append(int(ticks) / 65.536)
    median = {name: statistics.median(samples) for name, samples in times.items()}
    median["package with loading"] = median["package"] + median.pop("package-loading")
    for name, milliseconds in median.items():
        cheaper = (
            f"  {median['original'] / milliseconds:5.1f} times cheaper than the original" if arguments.original else ""
        )
        print(f"{name:22}{milliseconds:7.1f} ms  {milliseconds / median['tikz']:5.2f} of loading TikZ{cheaper}")


if __name__ == "__main__":
    main()
