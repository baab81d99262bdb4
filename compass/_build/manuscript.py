r"""Finds the compasses of a manuscript: each figure that it includes, and that has a description of the same name."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from compass._base import limits
from compass._base.reading import decode
from compass._base.writing import PDF_KEYWORD, is_generated
from compass._build.dependencies import Stamp, peek, stamp
from compass._description.filled.record import RECORD, without_comments

HOOK = "# >>> cleva-compass"
_NAME = r"\{([^{}\\#]+)\}"
_INPUT = re.compile(
    r"\\(?:(?:input|include|subfile|InputIfFileExists)\b|(sub)?(?:import|inputfrom|includefrom)\*?\s*\{([^{}]*)\})"
    rf"\s*(?:{_NAME}|([\w./-]+))"
)
_GRAPHIC = re.compile(rf"\\includegraphics\*?\s*(?:\[[^\[\]]*\]\s*)*{_NAME}")
_GRAPHICS_PATH = re.compile(r"\\graphicspath\s*\{((?:\s*\{[^{}]*\})+)")


class _Includes(NamedTuple):
    inputs: list[tuple[str, str, str, str]]
    """The groups of `_INPUT`."""
    graphics: list[str]
    graphics_paths: list[str]


def find_figures(mains: Iterable[Path] = ()) -> list[Path]:
    """The figures that these files and the working folder's include, directly or through other files.

    A figure need not exist yet. Its description has the suffix .json instead.
    """
    here, found = Path(), list[Path]()
    # TeX looks in the working folder, which `latexmk -cd` moves to the main file's.
    queue = [(path, path.parent, path.parent) for path in dict.fromkeys((*sorted(here.glob("*.tex")), *mains))]
    seen = {path.resolve() for path, _, _ in queue}
    graphics: list[tuple[str, tuple[Path, ...]]] = []
    prefixes = [""]
    for path, base, root in queue:
        includes = _includes(path, stamp(path))
        graphics += [(name.strip('" '), (base, root, here)) for name in includes.graphics]
        prefixes += includes.graphics_paths
        for relative, imported, braced, bare in includes.inputs:
            stem = (braced or bare).strip('" ').removesuffix(".tex")
            for folder in dict.fromkeys((base if relative or not imported else root, root, here)):
                tex = folder / imported / f"{stem}.tex"
                if _is_compass(tex):
                    found.append(tex)
                elif stamp(tex) and tex.resolve() not in seen:
                    seen.add(tex.resolve())
                    queue.append((tex, folder / imported if imported else base, root))
    for name, folders in graphics:
        found += (file for folder in folders for prefix in prefixes if (file := _graphic(folder / f"{prefix}{name}")))
    # What `init` made counts before the paper includes it, or where a macro does.
    if Path("compass.json").is_file() and not any(path.with_suffix("") == Path("compass") for path in found):
        found.insert(0, Path("compass.tex"))
    return list(dict.fromkeys(found))


def can_render(figure: Path) -> bool:
    """Whether `render` may write the file: a picture of the same name may be a plot, or the author's own."""
    if figure.suffix == ".tex" or not stamp(figure):
        return True
    return figure.suffix == ".pdf" and _is_our_figure(figure, stamp(figure))


def rc_file(folder: Path) -> Path:
    """latexmk reads only the first of these that exists."""
    return next((path for path in (folder / ".latexmkrc", folder / "latexmkrc") if path.exists()), folder / "latexmkrc")


def is_rendered_by_hook(figure: Path) -> bool:
    """Whether the working folder's hook writes this file from its description alone."""
    rc = _head(rc_file(Path()), limits.DESCRIPTION_BYTES)
    is_stated = re.search(rf"^[^#\n]*['\"]render .*{re.escape(figure.stem)}\.", rc, re.MULTILINE)
    return HOOK in rc and not is_stated and figure in find_figures()


def _graphic(path: Path) -> Path | None:
    suffixes = (".pdf", ".png")
    files = [path] if path.suffix in suffixes else [Path(f"{path}{suffix}") for suffix in suffixes]
    file = next(filter(stamp, files), files[0])
    return file if "entries" in peek(file.with_suffix(".json")) or _is_broken(file) else None


def _is_broken(figure: Path) -> bool:
    """A description that is too broken to parse counts too, so that it fails the build."""
    description = figure.with_suffix(".json")
    return bool(stamp(description)) and not peek(description) and can_render(figure)


def _is_compass(tex: Path) -> bool:
    description = tex.with_suffix(".json")
    if not stamp(description) or (stamp(tex) and not is_generated(tex)):
        return False
    # A table that `metrics` wrote from a result file of the same name is none.
    return "entries" in peek(description) or RECORD in _head(tex) or (not stamp(tex) and _is_broken(tex))


def _start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(size)
    except (OSError, ValueError):
        return b""


def _head(path: Path, size: int = 400) -> str:
    """TeX decides what a manuscript's bytes mean, so none is refused here."""
    return decode(_start(path, size), str(path), "replace")


# Under `latexmk -pvc` these two are asked several times a second.
@lru_cache(maxsize=1024)
def _includes(path: Path, _stamp: Stamp) -> _Includes:
    text = without_comments(_head(path, limits.DESCRIPTION_BYTES))
    paths = re.findall(_NAME, "".join(_GRAPHICS_PATH.findall(text)))
    return _Includes(_INPUT.findall(text), _GRAPHIC.findall(text), paths)


@lru_cache(maxsize=64)
def _is_our_figure(pdf: Path, _stamp: Stamp) -> bool:
    return PDF_KEYWORD.format("figure").encode() in _start(pdf, limits.DESCRIPTION_BYTES)
