"""Files that the page sent: what kind each is, and the runs in those that hold results."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, TYPE_CHECKING

from compass._base.errors import CompassError, Place, Problem, error, listing, show
from compass._base.notices import collect, reissue, warn
from compass._model.reading import Reading
from compass._model.run import Run
from compass._results.detect_result_file import is_result_input
from compass._results.spec import Scores

if TYPE_CHECKING:
    from compass._results.read_runs import FileReader

Upload = tuple[str, IO[bytes]]
"""A file's name and content. The name of a file in a dropped folder is its path, from that folder's name on."""
File = tuple[str, bytes]

_KINDS = {".tex": "description", ".bib": "bibliography"} | dict.fromkeys(
    (".png", ".pdf", ".svg", ".jpg", ".jpeg"), "picture"
)


def safe_name(name: str) -> str:
    """A relative path that stays inside a folder, on any system."""
    parts = (re.sub(r"[^\w .,=()+-]", "_", part)[-100:].strip(". ") or "upload" for part in name.split("/")[-20:])
    return "/".join(
        f"_{part}" if re.match(r"(?i)(con|prn|aux|nul|com\d|lpt\d)($|\.)", part) else part for part in parts
    )


def kind_of(name: str, head: bytes) -> str:
    """One of "description", "results", "picture" and "bibliography". The start of the file is enough."""
    if kind := _KINDS.get(PurePosixPath(name).suffix.lower()):
        return kind
    with _on_disk([("upload", head)]) as folder:
        return "results" if is_result_input(str(folder / "upload")) else "description"


def runs_of_upload(files: Sequence[File], pattern: str, reading: Reading, benchmarks: Collection[str]) -> list[Run]:
    """The finished runs of one file, or of one folder. `pattern` chooses among a folder's files."""
    from compass._results.formats import registry  # Loads NumPy.
    from compass._results.read_runs import by_benchmark, runs_of_file
    from compass._results.result_file import ResultFile

    name, content = files[0]
    if "/" in name:
        return _runs_of_folder(files, pattern, reading, benchmarks, registry.read)
    found = by_benchmark(runs_of_file(ResultFile(Path(name), content=content), reading, registry.read))
    return [run for runs in found.values() for run in runs]


def _runs_of_folder(
    files: Sequence[File], pattern: str, reading: Reading, benchmarks: Collection[str], read: FileReader
) -> list[Run]:
    """It is read from a temporary copy, so that patterns and layouts mean what they mean in a description."""
    from compass._results.read_runs import INSPECT, read_runs

    if PureWindowsPath(pattern).anchor or ".." in PureWindowsPath(pattern).parts or "\0" in pattern:
        raise error(f"{show(pattern)} leads out of the dropped folder.", "Write a pattern such as seed*.csv.")
    top = files[0][0].partition("/")[0]
    with _on_disk(files) as folder:

        def short(text: str) -> str:
            return text.replace(f"{folder}{os.sep}", "")

        def moved(place: Place) -> Place:
            return replace(place, file=place.file and short(place.file))

        try:
            with collect() as said:
                whole = f"{top}/{pattern}" if pattern else _whole_folder(folder, top, files, reading, benchmarks, read)
                scores = Scores(((whole, ()),), None, (), reading)
                found = read_runs(scores, folder, lambda _: Place(top), benchmarks or None, read)[0]
        except CompassError as raised:
            problems = (
                Problem(short(one.message), short(one.fix.partition(INSPECT)[0].strip()), moved(one.place))
                for one in raised.problems
            )
            raise CompassError(*problems) from None
        for notice in said:
            parts = notice.parts
            reissue(notice, parts._replace(message=short(parts.message), place=parts.place and moved(parts.place)))
        return [replace(run, place=moved(run.place)) for runs in found.values() for run in runs]


def _whole_folder(
    folder: Path, top: str, files: Sequence[File], reading: Reading, benchmarks: Collection[str], read: FileReader
) -> str:
    """The pattern for all its runs. Files that hold none, such as settings, are deleted from the copy."""
    from compass._results.read_runs import runs_of_file
    from compass._results.result_file import ResultFile

    refused: dict[str, Problem] = {}
    for name, content in files:
        try:
            with collect():
                runs_of_file(ResultFile(Path(name), content=content), reading, read)
        except CompassError as raised:
            refused[name] = raised.problems[0]
    if len(refused) == len(files):
        fix = 'If each file holds a part of a run, give "file" a pattern with {step} or {task}.'
        raise CompassError(next(iter(refused.values())), Problem("No file in the folder holds a run.", fix, Place(top)))
    for name in refused:
        (folder / name).unlink(missing_ok=True)
    if refused:
        warn(f"No scores were found in {listing(refused, 5)}. Drop such a file alone to see why.", Place(top))
    by_benchmark = any(name.split("/")[1] in benchmarks for name, _ in files if name.count("/") > 1)
    return f"{top}/{{benchmark}}/**/*" if by_benchmark else f"{top}/**/*"


@contextmanager
def _on_disk(files: Sequence[File]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as temporary:
        for name, content in files:
            path = Path(temporary, safe_name(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield Path(temporary)
