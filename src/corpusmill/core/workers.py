"""Running jobs on this machine: in this process, or in a pool of others."""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from corpusmill.core.cache import pack, write_by_rename
from corpusmill.core.errors import UsageError
from corpusmill.core.outputs import Made, store_files
from corpusmill.core.progress import progress

Job = tuple[Any, ...]


@dataclass(frozen=True)
class Failure:
    """A job whose process died or ran out of time."""

    cause: Literal["crashed", "timeout"]


@dataclass(frozen=True)
class Batch:
    """Jobs of one function, each under the cache entry that its result goes to."""

    label: str
    function: Callable[..., object]
    jobs: Mapping[Path, Job]
    seconds: float | None = None  # for each job
    first_here: bool = False  # the smallest job, so that the workers, which are forks, start with what it loaded


def worker_count() -> int:
    setting = os.environ.get("CORPUSMILL_WORKERS", "")
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise UsageError(f"CORPUSMILL_WORKERS must be a whole number of 1 or more, not {setting!r}")
    return int(setting)


def run_job(function: Callable[..., object], job: Job, entry: Path) -> None:
    # The worker stores its own result, so finished work survives the death of the stage's process.
    result = function(*job)
    if isinstance(result, Made):
        result = store_files(result, entry.parent)
    write_by_rename(entry, pack(msgspec.msgpack.encode(result)))


def run_locally(batch: Batch, is_retry: bool) -> dict[Path, Failure]:
    # A worker may have been killed for its neighbours' memory, so its job gets its second try alone.
    workers = 1 if is_retry else min(worker_count(), len(batch.jobs))
    if workers > 1 and batch.first_here:
        *others, (entry, job) = _largest_first(batch.jobs)
        run_job(batch.function, job, entry)
        return run_locally(replace(batch, jobs=dict(others), first_here=False), is_retry)
    if workers > 1 or is_retry or batch.seconds is not None:
        return _run_in_pool(batch, workers)
    for entry in progress(batch.jobs, batch.label, len(batch.jobs)):
        run_job(batch.function, batch.jobs[entry], entry)
    return {}


def _largest_first(jobs: Mapping[Path, Job]) -> list[tuple[Path, Job]]:
    """Or all workers but one might wait at the end for a large shard."""
    return sorted(jobs.items(), key=lambda item: -sum(os.path.getsize(one) for one in item[1] if isinstance(one, Path)))


def _run_in_pool(batch: Batch, workers: int) -> dict[Path, Failure]:
    from corpusmill.core.pool import Pool  # a stage with nothing to do need not load multiprocessing

    calls = [(batch.function, job, entry) for entry, job in _largest_first(batch.jobs)]
    with closing(Pool(run_job, workers, batch.seconds)) as pool:
        outcomes = progress(pool.outcomes(calls), batch.label, len(calls))
        return {calls[number][-1]: Failure(outcome) for number, outcome in outcomes if outcome != "done"}
