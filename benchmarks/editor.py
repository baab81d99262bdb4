"""From a click to the repainted preview with six methods, against one whole pdfLaTeX run."""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import COMPASS, FIVE, measure

# Resolves in the task after the frame that shows the new picture.
WATCH = """() => { window.repainted = new Promise((resolve) => addEventListener("click", (click) => {
  const observer = new MutationObserver(() => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - click.timeStamp)));
  });
  observer.observe(document.querySelector("#paper svg"), { childList: true });
}, { once: true, capture: true })); }"""


def clicks(folder, count=61):
    description = json.loads(Path(FIVE).read_bytes())
    description["entries"].append({"label": "Ours", "inner_level": {"online": 2}})
    Path(folder, "six.json").write_text(json.dumps(description))
    command = [*COMPASS, "edit", "six.json", "--no-browser"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 720})
                page.goto(server.stdout.readline().strip())
                for number in range(count):
                    page.evaluate(WATCH)
                    page.locator(".target").nth(number % 37).click()
                    yield page.evaluate("window.repainted")
        finally:
            server.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--original", type=Path, help="the five methods, as the original tool fills its template")
    original = parser.parse_args().original
    with tempfile.TemporaryDirectory() as folder:
        median = statistics.median(clicks(folder))
        documents = {"empty": ("", r"\tikz{}")}
        if original:
            shutil.copy(original, Path(folder, "filled.tex"))
            documents["original"] = (r"\usetikzlibrary{positioning}\usepackage{hyperref}", r"\input{filled}")
        for name, (preamble, body) in documents.items():
            tex = rf"\documentclass{{article}}\usepackage{{tikz}}{preamble}\begin{{document}}{body}\end{{document}}"
            Path(folder, f"{name}.tex").write_text(tex)
        runs = measure({name: ["pdflatex", "-interaction=batchmode", name] for name in documents}, 5, folder)
    print(f"click to repaint: {median:.1f} ms")
    for name, (seconds, _) in runs.items():
        print(f"pdfLaTeX, {name}: {seconds * 1000:.0f} ms, {seconds * 1000 / median:.1f} times as long")


if __name__ == "__main__":
    main()
