"""Finds the bundled files, in an installed wheel or in a checkout."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent


def resource(folder: str, *parts: str) -> Path:
    """A path under `compass/_data`, where the wheel also puts the checkout's `templates/` and `schemas/`."""
    bundled = _PACKAGE / "_data" / folder
    return (bundled if bundled.exists() else _PACKAGE.parent / folder).joinpath(*parts)
