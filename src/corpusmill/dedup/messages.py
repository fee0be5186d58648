"""What the stage's own process hands from one job to the next, without looking into the arrays."""

from pathlib import Path
from typing import Any

from msgspec import Struct, field

Evidence = dict[str, Any]
Verdict = tuple[str, Evidence]  # a ledger row's reason and detail
Matches = dict[int, tuple[int, Evidence]]  # each near copy's keeper, and what their comparison found

SHARD_LIST = "shards.json"


class Sketch(Struct):
    """One shard's part of each of the `Tables`."""

    count: int
    tables: dict[str, bytes]


class Tables(Struct):
    """Every shard's sketch, end to end. Documents are numbered through them, and so are paragraphs."""

    files: dict[str, Path]
    counts: list[int]  # of each shard's documents
    references: int  # the first so many documents are not ours to drop


class Batch(Struct):
    """Candidates that share no key with any others, so that they can be compared on their own.

    Only `candidates` is in that job's key. It knows each record by its hash: the rest changes with its neighbours.
    """

    candidates: bytes
    places: bytes
    numbers: list[int]


class Slice(Struct):
    """By row of the shard."""

    drops: dict[int, Verdict] = field(default_factory=dict)
    repeats: dict[int, dict[int, bool]] = field(default_factory=dict)


def places_file(candidates: Path) -> Path:
    return candidates.with_suffix(".places")
