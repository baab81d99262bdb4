"""The examples and worked values of the two pages are true."""

import doctest
import json
import re
import shlex

import pytest

from compass.metrics._table import METRICS
from tests.helpers import ROOT, cli
from tests.helpers.results import run, values
from tests.helpers.tex import pdflatex


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def run_commands(name):
    for line in "".join(blocks(name, "sh")).splitlines():
        cli(*shlex.split(line)[1:])


def test_each_metric_s_row_has_its_heading_worked_value_and_measure():
    computed = {}
    for block in reversed(blocks("metrics.md", "json")):
        computed |= values(run(**json.loads(block)["entries"][0]["results"])[0])
    for name, metric in METRICS.items():
        row = next(line for line in page("metrics.md").splitlines() if line.startswith(f"| `{name}` |"))
        _, heading, _, _, worked, fills = (cell.strip() for cell in row[1:-1].split("|"))
        assert (heading.replace("<sub>", "_").removesuffix("</sub>"), fills) == (
            metric.heading,
            f"`{metric.fills}`" if metric.fills else "",
        )
        assert computed[name] == pytest.approx(float(worked.replace("−", "-")), rel=5e-5)


def test_the_python_example():
    outcome = doctest.testfile(str(ROOT / "docs" / "metrics.md"), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted) == (0, 5)


def test_the_commands_write_a_table_that_compiles_as_shown(tmp_path):
    (tmp_path / "compass.json").write_text(blocks("metrics.md", "json")[0])
    run_commands("metrics.md")
    preamble, body = blocks("metrics.md", "latex")[0].split("% …")
    assert "Overfull" not in pdflatex(r"\documentclass{article}" + preamble, body)
    assert (tmp_path / "scores.png").stat().st_size


def test_the_result_file_example(tmp_path):
    (tmp_path / "runs").mkdir()
    for seed in (1, 2):
        (tmp_path / "runs" / f"seed{seed}.csv").write_text(
            blocks("result-files.md", "csv")[0].replace("T1,60", f"T1,6{seed}")
        )
    found, _ = run(tmp_path, **json.loads(blocks("result-files.md", "json")[0])["entries"][0]["results"])
    assert (len(found.runs), values(found)["forgetting"]) == (2, 25)
    run_commands("result-files.md")
