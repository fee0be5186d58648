"""The frame around every stage script: params in; shards, ledger, metrics and a summary line out."""

import atexit
import gc
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import TracebackType
from typing import Any, Generic, Self, TypeVar, get_type_hints

import msgspec

from corpusmill.core.cache import cache_limit
from corpusmill.core.errors import one_line_errors
from corpusmill.core.exclusive import only_one
from corpusmill.core.executor import Executor, Job
from corpusmill.core.fingerprint import require_fresh_fingerprints
from corpusmill.core.metrics import nest, share, summarise, write_metrics
from corpusmill.core.outputs import Made, draft_name, fill_empty_outputs, forget_outputs, fresh_folder
from corpusmill.core.params import Params, load_params
from corpusmill.core.progress import say
from corpusmill.core.project import DATA_STAGES, LEDGER, METRICS, cache_root, stop_calls_home
from corpusmill.core.records import Output, Record, SealedRecord
from corpusmill.core.shards import encode_rows, list_shards, read_rows

StageParams = TypeVar("StageParams", bound=Params)
Result = TypeVar("Result")

__all__ = ["Stage", "fresh_folder"]

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_REUSED_BYTES = 16_000_000


def _map_shard(
    function: Callable[..., Output], shard: Path, rows_path: str, drops_path: str, sealed: bool, *arguments: Any
) -> Made[dict[str, int]]:
    records = read_rows(shard, SealedRecord) if sealed else read_rows(shard, Record)
    output = function(records, *arguments)
    counts = Counter({"in": len(records), "kept": len(records) - len(output.drops), "dropped": len(output.drops)})
    counts.update(f"reasons/{drop.reason}" for drop in output.drops)
    counts.update(output.counts)
    return Made({rows_path: encode_rows(output.rows), drops_path: encode_rows(output.drops)}, counts)


def _measure_shard(function: Callable[..., object], shard: Path, *arguments: Any) -> bytes:
    return msgspec.msgpack.encode(function(read_rows(shard, Record), *arguments))


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """A shard is many small objects without cycles, which Python would search for cycles over and over."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _tune_process() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers are what shares out the cores
    atexit.register(gc.freeze)  # or Python would search all that was loaded for cycles, only to exit
    bytes(_REUSED_BYTES)  # glibc reuses blocks up to the largest yet freed, and asks the system anew for larger ones


class Stage(Generic[StageParams]):
    """`with Stage("filter", FilterParams) as stage: stage.map(function, source, target)`.

    The params come from the section with the stage's name. On success, `counts` and `metrics` are
    written together to `metrics/<name>.json`, and `summary` (or one made from the counts) is printed.
    """

    params: StageParams

    def __init__(self, name: str, params_type: type[StageParams], section: str = "") -> None:
        self.name = name
        self.counts: Counter[str] = Counter()
        self.metrics: dict[str, Any] = {}
        self.summary = ""
        self.executor = Executor(cache_root() / "jobs" / name, name)
        self._params_type, self._section = params_type, section or name
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        self._exits.enter_context(self._running())
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._exits.__exit__(kind, error, traceback)

    @contextmanager
    def _running(self) -> Iterator[None]:
        # Killing dvc leaves its stage running, so the next run may find one still at work.
        only_writer = only_one(self.name, f"{self.name}: waiting for another run of this stage to end")
        with one_line_errors(self.name), only_writer, _seldom_collecting():
            stop_calls_home()
            if self.name in DATA_STAGES:
                _tune_process()
            require_fresh_fingerprints()
            self.params = load_params(self._section, self._params_type)
            limit = cache_limit()
            forget_outputs()
            self.executor.begin()
            yield
            fill_empty_outputs()
            write_metrics(METRICS / f"{self.name}.json", self.all_metrics())
            if self.executor.finish(limit):
                say(f"{self.name}: the cache is full, so a rebuild will redo some work: raise CORPUSMILL_CACHE_GB")
            say(f"{self.name}: {self.summary or summarise(self.counts)}")

    def all_metrics(self) -> dict[str, Any]:
        totals = nest(self.counts)
        if "in" in totals:
            totals["kept_share"] = share(self.counts["kept"], self.counts["in"])
        return totals | self.metrics

    def map(
        self,
        function: Callable[..., Output],
        source: Path | str,
        target: Path | str,
        *,
        arguments: Job | None = None,
        slices: Mapping[str, Any] | None = None,
        ledger: bool = True,
        sealed: bool = False,
        first_here: bool = False,
    ) -> None:
        """Write `function(records, *arguments)` for each shard of `source` under the same name in `target`.

        `arguments` defaults to the stage's params alone. `slices` adds a last argument by shard name:
        that shard's part of a corpus-wide result, so that only the shards it touches are made again.
        `ledger` is false for a stage that can drop nothing. With `sealed`, the function gets `SealedRecord`s.
        `first_here` is as for `Executor.run`.
        """
        shards = list_shards(source)
        shared = (self.params,) if arguments is None else arguments
        folders = fresh_folder(target), fresh_folder(LEDGER / self.name) if ledger else LEDGER / self.name
        jobs = []
        for shard in shards:
            paths = [(folder / shard.name).as_posix() for folder in folders]
            jobs.append((function, shard, *paths, sealed, *shared, *(() if slices is None else (slices[shard.name],))))
        self.counts.update({"in": 0, "kept": 0, "dropped": 0})
        for counts in self.write(_map_shard, jobs, first_here=first_here):
            self.counts.update(counts)

    def write(
        self, function: Callable[..., Made[Result]], jobs: Iterable[Job], *, first_here: bool = False
    ) -> Iterator[Result]:
        """Run jobs that make output files, and yield each one's value once its files are in place.

        Pass a job its files' paths as strings, in folders that exist. No two jobs may make the same file.
        """
        return (made.value for made in self.executor.run(function, jobs, first_here=first_here))

    def draft(self, function: Callable[..., Made[Result]], jobs: Iterable[Job]) -> Iterator[tuple[list[Path], Result]]:
        """As `write`, with where each job's `drafts` lie in the cache, to be read there until the stage ends."""
        for made in self.executor.run(function, jobs):
            yield [self.executor.cache.entry(draft_name(digest)) for digest in made.stored_drafts], made.value

    def measure(
        self, function: Callable[..., Result], source: Path | str, *arguments: Any, first_here: bool = False
    ) -> Iterator[tuple[str, Result]]:
        """Each shard's name with `function(records, *arguments)`, cached and not written out."""
        shards = list_shards(source)
        decode = msgspec.msgpack.Decoder(get_type_hints(function)["return"]).decode
        jobs = [(function, shard, *arguments) for shard in shards]
        results = self.executor.run(_measure_shard, jobs, first_here=first_here)
        return ((shard.name, decode(result)) for shard, result in zip(shards, results, strict=True))
