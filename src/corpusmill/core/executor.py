"""Runs pure functions over jobs, in parallel, and never runs the same job twice."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from types import FunctionType
from typing import TypeVar, cast, get_type_hints

from msgspec.msgpack import Decoder, decode, encode

from corpusmill.core.cache import Cache, load_entry, pack, write_by_rename
from corpusmill.core.cluster import run_on_ray
from corpusmill.core.errors import CorpusmillError, UsageError
from corpusmill.core.fingerprint import code_digest
from corpusmill.core.ids import digest_bytes, digest_file
from corpusmill.core.outputs import Made, Placer, keep_spares
from corpusmill.core.workers import Batch, Failure, Job, run_locally

__all__ = ["Executor", "Failure", "Job"]

Result = TypeVar("Result")

_RUNNERS = {"local": run_locally, "ray": run_on_ray}


def _key_part(digest: Callable[[Path], str], value: object) -> object:
    if isinstance(value, Path):
        return digest(value)
    if isinstance(value, FunctionType):
        return value.__module__, value.__qualname__, code_digest(value.__module__)
    raise TypeError(f"a job's argument must be data, a file's Path or a function, not {type(value).__name__}")


def _key(parts: object, digest: Callable[[Path], str] = digest_file) -> str:
    return digest_bytes(encode(parts, enc_hook=partial(_key_part, digest)))


class Executor:
    """A job is a tuple of arguments. Its key is the function's code and those arguments, with a `Path`
    standing for its file's content. Results are stored as the function's annotated return type.

    The files of a `Made` are in place by the time that it is yielded. Their folders must exist.
    """

    def __init__(self, cache_folder: Path, label: str) -> None:
        self.cache = Cache(cache_folder)
        self._placer = Placer(self.cache, label)
        self._label = label

    def begin(self) -> None:
        """As a stage starts: keep spares of what all stages have output, and learn those files' digests."""
        self._placer.known |= keep_spares(self.cache.folder)

    def run(
        self, function: Callable[..., Result], jobs: Iterable[Job], *, first_here: bool = False
    ) -> Iterator[Result]:
        """Each job's result, in order, with one in memory at a time.

        With `first_here`, the smallest one to do runs first, in this process, and the workers share what it loads.
        """
        for result in self._results(function, jobs, first_here=first_here):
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

    def take_output(self, maker: Callable[..., object], path: Path) -> bytes | None:
        """Put back an output that `maker` writes in this process, and give the note that was left with it.

        None, and no file, if its spare is gone or altered, or if the code has changed.
        """
        stored = load_entry(self._note_of(maker, path))
        digest, note = decode(stored, type=tuple[str, bytes]) if stored else ("", b"")
        if not self._placer.take_spare(path.as_posix(), digest):
            return None
        self._placer.note(path.as_posix(), digest)
        return note

    def leave_output(self, maker: Callable[..., object], path: Path, note: bytes) -> None:
        """Have a spare kept of an output that is too large to be a job's result. `note` says what it holds."""
        digest = digest_file(path)
        write_by_rename(self._note_of(maker, path), pack(encode((digest, note))))
        self._placer.note(path.as_posix(), digest)

    def _note_of(self, maker: Callable[..., object], path: Path) -> Path:
        return self.cache.entry(f".{_key((maker, path.as_posix()))}.note")

    def finish(self, limit: float) -> bool:
        """After a complete run, keep only what it used. True if some of that went too, to fit in `limit` bytes."""
        is_full = self.cache.prune(limit)
        self._placer.ask_for_spares()  # second, or its note would be pruned
        return is_full

    def _results(
        self,
        function: Callable[..., Result],
        jobs: Iterable[Job],
        seconds: float | None = None,
        reusable: Callable[[Result], bool] | None = None,
        first_here: bool = False,
    ) -> Iterator[Result | Failure]:
        read = Decoder(get_type_hints(function)["return"]).decode

        def is_done(entry: Path) -> bool:
            if reusable is None:
                return entry.exists()
            return (stored := load_entry(entry)) is not None and reusable(read(stored))

        digest = cache(self._placer.digest)  # many jobs name the same file
        keyed = [(self.cache.entry(_key((function, job), digest)), job) for job in jobs]
        to_do = {entry: job for entry, job in keyed if not is_done(entry)}
        failures = _execute(Batch(self._label, function, to_do, seconds, first_here))
        for entry, job in keyed:
            while entry not in failures:
                if (stored := load_entry(entry)) is not None:
                    result = read(stored)
                    if not isinstance(result, Made) or self._placer.place(result):
                        yield cast(Result, result)
                        break
                failures |= _execute(Batch(self._label, function, {entry: job}, seconds))  # a damaged entry
            else:
                yield failures[entry]


def _execute(batch: Batch) -> dict[Path, Failure]:
    where = os.environ.get("CORPUSMILL_EXECUTOR") or "local"
    if where not in _RUNNERS:
        raise UsageError(f"CORPUSMILL_EXECUTOR must be {' or '.join(_RUNNERS)}, not {where!r}")
    failures = _RUNNERS[where](batch, is_retry=False) if batch.jobs else {}
    if crashed := {entry: batch.jobs[entry] for entry in failures if failures[entry].cause == "crashed"}:
        failures = {entry: failure for entry, failure in failures.items() if entry not in crashed}
        failures |= _RUNNERS[where](replace(batch, jobs=crashed), is_retry=True)
    return failures
