"""Files that are made from the code. `make refresh` writes them again."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from compass._base.json_text import json_text
from compass._model.schema import definition_schema
from compass._render.jinja import render_template
from tests.helpers import EXAMPLES, ROOT, cli, font_widths, read

DEFINITION = json.loads(read(ROOT / "compass/_data/definitions/cleva-2022.json"))
PAPER = EXAMPLES / "manuscript" / "compass.json"


def marks_page():
    axes = [f"| `{a['key']}` | {a['description']} | {' | '.join(a['examples'].values())} |" for a in DEFINITION["axes"]]
    measures = [f"| `{m['key']}` | {m['description']} |" for m in DEFINITION["measures"]]
    tables = iter((axes, measures))
    return re.sub(r"(?m)(^\| `.*\n)+", lambda _: "\n".join(next(tables)) + "\n", read(ROOT / "docs/marks.md"))


GENERATED = {
    "schemas/description.schema.json": lambda: cli("schema").stdout,
    "schemas/definition.schema.json": lambda: json_text(definition_schema()),
    "compass/_data/fonts/widths.json": font_widths.measure,
    "docs/marks.md": marks_page,
    "examples/latex-only/cleva-compass.sty": lambda: cli("package", "-o", "-").stdout,
    "examples/manuscript/compass.schema.json": lambda: cli("schema").stdout,
    "examples/manuscript/compass.tex": lambda: cli("render", PAPER, "-o", "-").stdout,
    "examples/manuscript/metrics.tex": lambda: cli("metrics", PAPER, "--format", "latex").stdout,
    "examples/manuscript/latexmkrc": lambda: render_template(
        "latexmkrc.j2", commands=["metrics compass.json -o metrics.tex"]
    ),
}


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_file_is_not_stale(name, request):
    fresh = GENERATED[name]()
    if request.config.getoption("--refresh"):
        (ROOT / name).write_bytes(fresh.encode())
    is_current = read(ROOT / name) == fresh
    assert is_current, f"{name} is stale: run `make refresh`"


def test_the_bundled_definition_follows_its_schema():
    Draft202012Validator.check_schema(definition_schema())
    Draft202012Validator(definition_schema()).validate(DEFINITION)
