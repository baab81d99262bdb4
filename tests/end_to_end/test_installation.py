"""The built wheel, installed and used outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest

import compass
from tests.helpers import EXAMPLES, ROOT, read

pytestmark = pytest.mark.filterwarnings("ignore::compass.CompassNotice")


def test_every_command_works_from_the_wheel_built_from_the_source_archive():
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", ROOT], check=True, capture_output=True
    )
    install = ["install", "--no-deps", "--no-index", "--target", "site", *Path("dist").glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    assert Path("site/compass/py.typed").exists()
    # -S leaves out the .pth file of the editable install, so the checkout cannot stand in.
    program = [sys.executable, "-S", "-m", "compass"]
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(
            [str(Path("site").resolve()), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
        ),
    }
    shutil.copytree(EXAMPLES / "results", "paper")
    for command in (
        "render paper/compass.json -o f.tex -o f.svg -o f.png -o f.pdf",
        "validate paper/compass.json vcl",
        "metrics paper/compass.json -o table.tex --plot plot.png",
        "convert f.tex -o back.json",
        "compare vcl back.json --format latex",
        "methods list",
        "init",
        "schema",
        "package",
        "--data back.json",
    ):
        done = subprocess.run([*program, *command.split()], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert read("f.tex") == compass.load("paper/compass.json").to_tikz()
    with subprocess.Popen(
        [*program, "edit", "--no-browser"], env=environment, stdout=subprocess.PIPE, text=True
    ) as editor:
        try:
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"import" in opener.open(editor.stdout.readline().strip() + "main.js").read()
        finally:
            editor.terminate()
