"""Cleaned records as they wait in the cache, and their way into shards without being decoded."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from corpusmill.core import Drop, Made, Record
from corpusmill.core.executor import Job
from corpusmill.core.shards import SHARD_BYTES, is_boundary
from corpusmill.readers.store import load, save

Stretch = tuple[str, int, int]  # a range of the bytes of a part's records

_load_again = lru_cache(1)(load)  # a shard mostly begins in the part in which the last one ended


class Opener(NamedTuple):
    """A record that may open a shard. Whether it does can depend on how full the last one is."""

    id: str
    start: int
    size: int


class Part(msgspec.Struct):
    """What became of a run of items."""

    records: str = ""  # their lines' name in the store
    size: int = 0
    openers: list[Opener] = []
    drops: dict[int, Drop] = {}  # by position in the run
    counts: dict[str, int] = {}


def make_part(store: str, lines: list[tuple[str, bytes]], drops: dict[int, Drop], counts: dict[str, int]) -> Part:
    """`lines` are the encoded records with their ids."""
    openers, start = [], 0
    for record_id, line in lines:
        if not start or is_boundary(record_id, len(line), 2 * SHARD_BYTES, SHARD_BYTES):  # if the shard were overfull
            openers.append(Opener(record_id, start, len(line)))
        start += len(line)
    return Part(save(store, b"".join([line for _, line in lines])) if lines else "", start, openers, drops, counts)


def rows_of(part: Part, store: str) -> Iterator[Record | Drop]:
    records = msgspec.json.Decoder(Record).decode_lines(load(store, part.records)) if part.records else []
    remaining = iter(records)
    return (part.drops.get(position) or next(remaining) for position in range(len(records) + len(part.drops)))


def shard_jobs(parts: Iterable[Part], store: str, folder: Path) -> list[Job]:
    """The jobs of `write_shard` that give what a `ShardWriter` would make of all the records."""
    shards: dict[str, list[Stretch]] = {}
    stretches: list[Stretch] = []
    filled = 0
    for part in parts:
        taken = 0
        for record_id, start, size in part.openers:
            if not shards or is_boundary(record_id, size, filled + start - taken, SHARD_BYTES):
                stretches += [(part.records, taken, start)] if start else []
                stretches = shards[record_id] = []
                taken, filled = start, 0
        stretches += [(part.records, taken, part.size)] if part.size else []
        filled += part.size - taken
    return [((folder / f"{name}.jsonl").as_posix(), store, own) for name, own in shards.items()]


def write_shard(path: str, store: str, stretches: list[Stretch]) -> Made[None]:
    return Made(
        {path: b"".join([memoryview(_load_again(store, name))[start:end] for name, start, end in stretches])}, None
    )
