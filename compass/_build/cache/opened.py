"""The cache during one build, which may hold several jobs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from compass._build.cache.fingerprints import Digests
from compass._build.cache.store import Store, cache_folder

_open: ContextVar[tuple[Store, Digests] | None] = ContextVar("open", default=None)


@contextmanager
def opened_cache() -> Iterator[tuple[Store, Digests]]:
    """Open the cache. A nested block shares the outer one's digests, so that no file is hashed twice."""
    if outer := _open.get():
        yield outer
        return
    store = Store(cache_folder())
    digests = Digests(store)
    token = _open.set((store, digests))
    try:
        yield store, digests
    finally:
        _open.reset(token)
        digests.save()
        store.prune()
