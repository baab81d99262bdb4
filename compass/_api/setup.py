"""Sets up a manuscript's folder."""

from __future__ import annotations

import re
from pathlib import Path

from compass._base import limits
from compass._base.errors import Place, error
from compass._base.json_text import json_text
from compass._base.reading import read_bytes, shown
from compass._base.writing import is_generated, write_all
from compass._build.loading import read_inputs
from compass._build.manuscript import HOOK, rc_file
from compass._build.rendering import Rendering
from compass._model.schema import description_schema
from compass._render.jinja import render_template


def set_up(folder: Path) -> tuple[str, list[Path]]:
    """Add what is missing. Returns the figure's name, and the files that were written."""
    if not folder.is_dir():
        raise error("There is no such folder.", "Name the folder that holds the manuscript.", Place(shown(folder)))
    # compass.tex may be the manuscript itself.
    taken = (folder / "compass.tex").is_file() and not is_generated(folder / "compass.tex")
    name = "cleva-figure" if taken else "compass"
    source, schema, figure = (folder / f"{name}{suffix}" for suffix in (".json", ".schema.json", ".tex"))
    # The starter has no marks, since any would be a claim about the author's method.
    starter = {
        "$schema": f"./{schema.name}",
        "version": 1,
        "entries": [{"label": "Ours", "inner_level": {}, "outer_level": {}}],
        "outputs": [{"kind": "compass", "file": figure.name}],
    }
    description = read_inputs([source if source.exists() else starter])
    files = {
        source: json_text(starter).encode(),
        schema: json_text(description_schema(description.definition)).encode(),
    }
    if not figure.exists():
        files[figure] = Rendering(description).data([".tex"])[0]
    files = {path: data for path, data in files.items() if not path.exists()}

    rc = rc_file(folder)
    present = read_bytes(rc, limits.DESCRIPTION_BYTES) if rc.exists() else b""
    if HOOK.encode() not in present:
        files[rc] = _with_hook(present)
    return name, write_all(files)


def _with_hook(rc: bytes) -> bytes:
    newline = b"\r\n" if b"\r\n" in rc else b"\n"
    hook = render_template("latexmkrc.j2", commands=()).encode().replace(b"\n", newline)
    end = re.search(rb"^__(END|DATA)__", rc, re.MULTILINE)  # Perl reads nothing after these.
    code, rest = (rc[: end.start()], rc[end.start() :]) if end else (rc, b"")
    return code + newline * (bool(code) + (bool(code) and not code.endswith(b"\n"))) + hook + rest
