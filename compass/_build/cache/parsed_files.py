"""Keeps what each result file holds, so that a build reads only the files that have changed."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from compass._base.errors import Problem
from compass._base.notices import CompassNotice, Parts, collect, notice, repeat, warn
from compass._build.cache.fingerprints import Digests, hash_file, tool_fingerprint
from compass._build.cache.plain_data import from_plain, to_plain
from compass._build.cache.store import Store
from compass._model.reading import Reading
from compass._results.formats import registry
from compass._results.observations import Observations
from compass._results.result_file import ResultFile, UnfinishedFile


class Parsed(NamedTuple):
    observations: Sequence[Observations]
    unfinished: tuple[Problem, ...]
    """Why the file is left out, if it is. An aborted run's log may lie among the others for good."""
    messages: list[tuple[bool, Parts]]
    """Each with whether it is only a note."""


def read_cached(store: Store, digests: Digests, file: ResultFile, reading: Reading) -> Sequence[Observations]:
    """As `registry.read`."""
    digest = digests.of(file.path) if file.is_on_disk else None
    if digest is None:
        return registry.read(file, reading)
    # Some formats take the head from the file's name or folder, and every observation holds its place.
    key = ["parsed", tool_fingerprint(), digest, str(file.path), repr(file.place), repr(reading)]
    parsed = None
    with suppress(TypeError):
        parsed = from_plain(store.get(key))
    if parsed is None:
        # Opened anew, so that all that is parsed was read between the two digests.
        parsed = _parse(ResultFile(file.path), reading)
        if hash_file(file.path) == digest:
            with suppress(TypeError):
                store.put(key, to_plain(parsed))
    for is_note, parts in parsed.messages:
        (notice if is_note else warn)(parts.message, parts.place, key=parts.key, terminal=parts.terminal)
    if parsed.unfinished:
        raise UnfinishedFile(*parsed.unfinished)
    return parsed.observations


def _parse(file: ResultFile, reading: Reading) -> Parsed:
    observations: Sequence[Observations] = ()
    unfinished: tuple[Problem, ...] = ()
    try:
        with collect() as messages:
            observations = registry.read(file, reading)
    except UnfinishedFile as raised:
        unfinished = raised.problems
    except Exception:
        repeat(messages)
        raise
    return Parsed(observations, unfinished, [(isinstance(one, CompassNotice), one.parts) for one in messages])
