"""What stays out of the dataset, written as it is found: a mix may leave out most of a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec import json
from zstandard import decompress

from corpusmill.core import CorpusmillError, Drop, Executor, fresh_folder, read_folder
from corpusmill.core.metrics import nest
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.text import matches_source
from corpusmill.dataset.encode import ledger_row
from corpusmill.dataset.mix import Numbers
from corpusmill.dataset.rows import Labelled, Metadata
from corpusmill.dataset.spool import Shard, Spool

_read_labelled = json.Decoder(Labelled).decode


class Ledger:
    def __init__(self, stage: str, counts: Counter[str]) -> None:
        self._folder, self._counts = fresh_folder(LEDGER / stage), counts

    def noting(self, shards: Iterable[Shard]) -> Iterator[Shard]:
        """Pass `shards` on, and note what each one left out."""
        for shard in shards:
            self._append(shard.name, shard.encoded.drops)
            self._counts.update(shard.encoded.counts)
            yield shard

    def close(self, executor: Executor, spool: Spool, kept: Numbers, twins: dict[int, int], method: str) -> None:
        """Note the rows that are in no file, and count up."""
        samples = _name_rows(executor, spool, sorted(set(twins.values())))
        names = {row: samples[twin] for row, twin in twins.items()}
        left_out = np.delete(np.arange(len(spool.index)), kept)
        shards, jobs = list(spool.by_shard(left_out)), []
        for shard, own in shards:
            places, own_twins = left_out[own] - spool.firsts[shard], map(names.get, left_out[own].tolist())
            jobs.append((spool.paths[shard], places.tolist(), list(own_twins), method))
        for (shard, _), drops in zip(shards, executor.run(_explain, jobs), strict=True):
            self._append(spool.names[shard], drops)
        self._counts.update(
            +Counter({"reasons/in_training": len(twins), "reasons/not_in_mix": len(left_out) - len(twins)})
        )
        dropped = self._reasons().total()
        self._counts.update({"in": len(kept) + dropped, "kept": len(kept), "dropped": dropped, "escaped_end_tokens": 0})

    def unmatched(self, patterns: Iterable[str]) -> list[str]:
        """The source patterns under which nothing was left out."""
        unused = list(patterns)
        for drop in read_folder(self._folder, Drop) if unused else ():
            if drop.reason.startswith("excluded_"):
                unused = [pattern for pattern in unused if not matches_source(drop.source, pattern)]
        return unused

    def emptiness(self) -> CorpusmillError:
        """Why there is no row at all. Of earlier stages, the last that dropped anything took the last records."""
        if reasons := self._reasons():
            cause = f"every record was left out ({_commonest(reasons)}): see dataset.exclude_kinds and exclude_sources"
            return CorpusmillError(f"the dataset is empty, since {cause}")
        for stage in ("samples", "score", "dedup", "filter"):
            drops = read_folder(LEDGER / stage, Drop) if (LEDGER / stage).is_dir() else ()
            if reasons := Counter(drop.reason for drop in drops):
                cause = f"`{stage}` dropped all that reached it ({_commonest(reasons)}): see {LEDGER / stage}"
                return CorpusmillError(f"the dataset is empty, since {cause}")
        return CorpusmillError("the dataset is empty, since there are no samples and no wiki pages")

    def _reasons(self) -> Counter[str]:
        return Counter(nest(self._counts).get("reasons", {}))

    def _append(self, name: str, lines: bytes) -> None:
        if lines:
            with (self._folder / name).open("ab") as file:
                file.write(lines)


def _name_rows(executor: Executor, spool: Spool, rows: list[int]) -> dict[int, str]:
    """The sample's id for each of the ascending `rows`."""
    numbers = np.array(rows, np.int64)
    jobs = [(spool.paths[at], (numbers[own] - spool.firsts[at]).tolist()) for at, own in spool.by_shard(numbers)]
    return dict(zip(rows, chain.from_iterable(executor.run(_sample_ids, jobs)), strict=True))


def _sample_ids(path: Path, places: list[int]) -> list[str]:
    return [one.sample for one in _metadata(path, places)]


def _metadata(path: Path, places: list[int]) -> Iterator[Metadata]:
    lines = decompress(path.read_bytes()).split(b"\n")
    return (_read_labelled(lines[place]).metadata for place in places)


def _explain(path: Path, places: list[int], twins: list[str | None], method: str) -> bytes:
    """The ledger rows for some lines of a shard. Each has a twin in training, or else was not drawn."""
    left_out = zip(_metadata(path, places), twins, strict=True)
    return encode_rows(
        [
            ledger_row(one, "in_training", twin=twin) if twin else ledger_row(one, "not_in_mix", method=method)
            for one, twin in left_out
        ]
    )


def _commonest(reasons: Counter[str]) -> str:
    return ", ".join(f"{reason} {count:,}" for reason, count in reasons.most_common(3))
