"""Puts the cache in the place of a job's slow steps: checking a description, and evaluating its results."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from compass._build import loading
from compass._build.cache.fingerprints import Digests, tool_fingerprint
from compass._build.cache.store import Store
from compass._description import validation


@contextmanager
def cached_steps(store: Store, digests: Digests) -> Iterator[None]:
    def violations(data: Any, schema: Any) -> list[Any]:
        key = ["valid", tool_fingerprint(), data, schema]
        if store.get(key):
            return []
        if not (found := validation.violations(data, schema)):
            store.put(key, True)
        return found

    def evaluate(*arguments: Any) -> Any:
        from compass._build.cache.results import ResultsCache  # Loads NumPy, which only results need.

        return ResultsCache(store, digests).evaluate(*arguments)

    checking, evaluating = validation.find_violations.set(violations), loading.stand_in.set(evaluate)
    try:
        yield
    finally:
        validation.find_violations.reset(checking)
        loading.stand_in.reset(evaluating)
