"""What stays out of the dataset, written as it is found: a mix may leave out most of a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

from msgspec import json
from zstandard import decompress

from corpusmill.core import CorpusmillError, Drop, Executor, fresh_folder, read_folder
from corpusmill.core.metrics import nest
from corpusmill.core.project import LEDGER
from corpusmill.core.shards import encode_rows
from corpusmill.core.text import matches_source
from corpusmill.dataset.encode import ledger_row
from corpusmill.dataset.messages import LeftOut, Place, Shard
from corpusmill.dataset.rows import Labelled, Metadata

_read_labelled = json.Decoder(Labelled).decode


class Ledger:
    def __init__(self, stage: str) -> None:
        self._folder = fresh_folder(LEDGER / stage)

    def append(self, name: str, lines: bytes) -> None:
        if lines:
            with (self._folder / name).open("ab") as file:
                file.write(lines)

    def explain(self, executor: Executor, shards: list[Shard], left_out: list[LeftOut], method: str) -> None:
        """Note the rows that are in no file."""
        names = _name_rows(executor, shards, sorted({twin for own in left_out for twin in own.twins if twin}))
        jobs = [
            (shards[own.shard].lines, own.lines, [names[twin] if twin else None for twin in own.twins], method)
            for own in left_out
        ]
        for own, drops in zip(left_out, executor.run(_explain, jobs), strict=True):
            self.append(shards[own.shard].name, drops)

    def unmatched(self, patterns: Iterable[str]) -> list[str]:
        """The source patterns under which nothing was left out."""
        unused = list(patterns)
        for drop in read_folder(self._folder, Drop) if unused else ():
            if drop.reason.startswith("excluded_"):
                unused = [pattern for pattern in unused if not matches_source(drop.source, pattern)]
        return unused

    def emptiness(self, counts: Counter[str]) -> CorpusmillError:
        """Why there is no row at all. Of earlier stages, the last that dropped anything took the last records."""
        if reasons := Counter(nest(counts).get("reasons", {})):
            cause = f"every record was left out ({_commonest(reasons)}): see dataset.exclude_kinds and exclude_sources"
            return CorpusmillError(f"the dataset is empty, since {cause}")
        for stage in ("samples", "score", "dedup", "filter"):
            drops = read_folder(LEDGER / stage, Drop) if (LEDGER / stage).is_dir() else ()
            if reasons := Counter(drop.reason for drop in drops):
                cause = f"`{stage}` dropped all that reached it ({_commonest(reasons)}): see {LEDGER / stage}"
                return CorpusmillError(f"the dataset is empty, since {cause}")
        return CorpusmillError("the dataset is empty, since there are no samples and no wiki pages")


def _name_rows(executor: Executor, shards: list[Shard], places: list[Place]) -> dict[Place, str]:
    """The sample's id for each of the ascending `places`."""
    jobs = [(shards[at].lines, [place.line for place in own]) for at, own in groupby(places, attrgetter("shard"))]
    return dict(zip(places, chain.from_iterable(executor.run(_sample_ids, jobs)), strict=True))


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
