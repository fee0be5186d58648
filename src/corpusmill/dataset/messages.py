"""What the stage's jobs hand to one another. A run with nothing to do loads this, and no NumPy."""

import struct
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

INDEX_COLUMNS = {
    "id": "Q",
    "content": "Q",
    "draw": "d",  # the document's, which decides the side
    "bytes": "I",
    "chars": "I",
    "turns": "I",  # 0 for pre-training text
    "label": "I",
    "trust": "f",
    "domain_weight": "f",
}
pack_index_row = struct.Struct("<" + "".join(INDEX_COLUMNS.values())).pack


class Label(NamedTuple):
    """What rows can be grouped by."""

    domain: str
    scenario: str
    folder: str
    language: str
    kind: str
    document_kind: str
    difficulty_band: str
    grade: str

    @property
    def origin(self) -> str:
        return "wiki" if self.kind == "page" else self.domain


class ShardIndex(Struct):
    rows: bytes
    labels: list[Label]


class Encoded(Struct):
    """What a job says beside its two drafts: the compressed lines, and their `ShardIndex`."""

    rows: int
    drops: bytes
    counts: dict[str, int]


class Shard(NamedTuple):
    name: str
    lines: Path
    index_file: Path


class Layout(Struct):
    """Which line of which draft each line of a file is."""

    drafts: list[str]  # each is named by its content
    firsts: list[int]
    rows: bytes
    copies: bytes


class Place(NamedTuple):
    shard: int
    line: int


class LeftOut(NamedTuple):
    """The lines of one shard that are in no file. Each has a twin in training, or else was not drawn."""

    shard: int
    lines: list[int]
    twins: list[Place | None]


class Plan(Struct):
    """What a job says beside its drafts: the size of every line, then a `Layout` for each file."""

    left_out: list[LeftOut]
    counts: dict[str, int]
    metrics: dict[str, Any]
    warnings: list[str]
    card: str
