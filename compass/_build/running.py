"""How `build` and the latexmk hook run a job: through the cache, and without a word if nothing has changed."""

from __future__ import annotations

from compass._base.notices import CompassNotice, collect, repeat
from compass._build.cache.finished_jobs import run_cached
from compass._build.jobs import Done, Job


def run_quietly(job: Job, *, use_cache: bool = True) -> Done:
    """Run a job, and report only the files that changed.

    Warnings are always issued. Notes tell of what was done, so they come only with a changed file or an error.
    """
    done = None
    try:
        with collect() as messages:
            done = run_cached(job) if use_cache else job.run()
    finally:
        is_idle = done is not None and not done.changed
        repeat(message for message in messages if not (is_idle and isinstance(message, CompassNotice)))
    return done._replace(paths=done.changed)
