"""Runs pure functions over jobs, in parallel, and never runs the same job twice."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, Literal, TypeVar, get_type_hints

import msgspec

from corpusmill.core.cache import Cache, load_entry, pack, write_by_rename
from corpusmill.core.errors import CorpusmillError, UsageError
from corpusmill.core.fingerprint import code_digest
from corpusmill.core.ids import digest_bytes, digest_file
from corpusmill.core.progress import progress

Result = TypeVar("Result")
Job = tuple[Any, ...]


@dataclass(frozen=True)
class Failure:
    """A job whose process died or ran out of time."""

    cause: Literal["crashed", "timeout"]


def worker_count() -> int:
    setting = os.environ.get("CORPUSMILL_WORKERS", "")
    if not setting:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not setting.isdecimal() or int(setting) < 1:
        raise UsageError(f"CORPUSMILL_WORKERS must be a whole number of 1 or more, not {setting!r}")
    return int(setting)


def _key_part(value: object) -> object:
    if isinstance(value, Path):
        return digest_file(value)
    if isinstance(value, FunctionType):
        return value.__module__, value.__qualname__, code_digest(value.__module__)
    raise TypeError(f"a job's argument must be data, a file's Path or a function, not {type(value).__name__}")


def _run_job(function: Callable[..., object], job: Job, entry: Path) -> None:
    # The worker stores its own result, so finished work survives the death of the stage's process.
    write_by_rename(entry, pack(msgspec.msgpack.encode(function(*job))))


class Executor:
    """A job is a tuple of arguments. Its key is the function's code and those arguments, with a `Path`
    standing for its file's content. Results are stored as the function's annotated return type."""

    def __init__(self, cache_folder: Path, label: str) -> None:
        self.cache = Cache(cache_folder)
        self._label = label

    def run(self, function: Callable[..., Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Each job's result, in order, with one in memory at a time."""
        for result in self._results(function, jobs, None, None):
            if isinstance(result, Failure):
                raise CorpusmillError("a worker died twice; if memory is short, lower CORPUSMILL_WORKERS")
            yield result

    def attempt(
        self,
        function: Callable[..., Result],
        jobs: Iterable[Job],
        seconds: float,
        reusable: Callable[[Result], bool] | None = None,
    ) -> Iterator[Result | Failure]:
        """As `run`, for work that may hang or crash: that costs the one job, and is never cached.

        A cached result that `reusable` rejects is made again.
        """
        return self._results(function, jobs, seconds, reusable)

    def _results(
        self,
        function: Callable[..., Result],
        jobs: Iterable[Job],
        seconds: float | None,
        reusable: Callable[[Result], bool] | None,
    ) -> Iterator[Result | Failure]:
        decode = msgspec.msgpack.Decoder(get_type_hints(function)["return"]).decode

        def is_done(entry: Path) -> bool:
            if reusable is None:
                return entry.exists()
            return (stored := load_entry(entry)) is not None and reusable(decode(stored))

        keyed = [(self._entry(function, job), job) for job in jobs]
        failures = self._execute(function, {entry: job for entry, job in keyed if not is_done(entry)}, seconds)
        for entry, job in keyed:
            while entry not in failures and (stored := load_entry(entry)) is None:
                failures |= self._execute(function, {entry: job}, seconds)  # a damaged entry
            yield failures[entry] if entry in failures else decode(stored or b"")

    def _entry(self, function: Callable[..., object], job: Job) -> Path:
        return self.cache.entry(digest_bytes(msgspec.msgpack.encode((function, job), enc_hook=_key_part)))

    def _execute(
        self, function: Callable[..., object], jobs: Mapping[Path, Job], seconds: float | None
    ) -> dict[Path, Failure]:
        workers = min(worker_count(), len(jobs))
        if not jobs or (workers == 1 and seconds is None):
            for entry in progress(jobs, self._label, len(jobs)):
                _run_job(function, jobs[entry], entry)
            return {}
        failures = self._execute_in_pool(function, jobs, workers, seconds)
        # A worker may have been killed for its neighbours' memory, so its job gets a second try alone.
        if crashed := {entry: jobs[entry] for entry in failures if failures[entry].cause == "crashed"}:
            failures = {entry: failure for entry, failure in failures.items() if entry not in crashed}
            failures |= self._execute_in_pool(function, crashed, 1, seconds)
        return failures

    def _execute_in_pool(
        self, function: Callable[..., object], jobs: Mapping[Path, Job], workers: int, seconds: float | None
    ) -> dict[Path, Failure]:
        from pebble import CONSTS, ProcessExpired, ProcessPool

        CONSTS.sleep_unit = 0.02  # the default of 0.1 s is paid several times by each pool that closes
        failures = {}
        pool = ProcessPool(workers)
        try:
            futures: dict[Future[None], Path] = {
                pool.schedule(_run_job, (function, job, entry), timeout=seconds): entry for entry, job in jobs.items()
            }
            for future in progress(as_completed(futures), self._label, len(jobs)):
                try:
                    future.result()
                except ProcessExpired:
                    failures[futures[future]] = Failure("crashed")
                except TimeoutError:
                    failures[futures[future]] = Failure("timeout")
        finally:
            pool.stop()  # type: ignore[no-untyped-call]
            pool.join()
        return failures
