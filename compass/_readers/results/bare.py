"""Tells a bare result file from a description, by its content."""

from __future__ import annotations

import os
import re
from pathlib import Path

from compass._base.errors import CompassError
from compass._model.definition import normal
from compass._readers.results import paths
from compass._readers.results.source import Source


def is_result_input(name: str) -> bool:
    """Whether an INPUT is a result file, or a glob that the shell has left alone."""
    if name == "-" or not os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on some faults)
        return paths.is_glob(name) and not os.path.lexists(name) and bool(paths.matches(name, Path()))
    try:
        head = Source(Path(name)).head
    except CompassError:
        return True
    if not re.match(r"\s*\{", head):
        # A comment above a description is a fault that the description's reader explains best.
        return not re.search(r'\{\s*"(?:entries|version|\$schema)"', head)
    keys = {normal(key) for key in re.findall(r'"([\w$ -]{1,30})"\s*:', head)}
    has_scores = re.search(r"_phase/|'acc(?:mean|uracy_1)_task1':|:\s*\[\s*\[", head)
    return bool(has_scores) and not keys & {"entries", "innerlevel", "outerlevel"}
