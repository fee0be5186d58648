"""The rows that differ between two versions of a stage. Files with the same hash are never opened."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

from corpusmill.core import Drop
from corpusmill.review.factors import Cause
from corpusmill.review.result import Change
from corpusmill.review.tables import Row, Table, decode_row
from corpusmill.review.version import Version

_STAMP = re.compile(r"(?<![0-9a-f])[0-9a-f]{10}(?![0-9a-f])")


class Place(NamedTuple):
    file: str
    offset: int


@dataclass(slots=True)
class Side:
    """What is remembered of one version of a row. Its text stays on disk."""

    id: str
    place: Place
    source: str
    document: str
    parent: str
    kind: str
    body: int  # a hash
    stamps: tuple[str, ...]
    in_file: tuple[str, str]  # a document's member of an archive, and its own key


@dataclass(slots=True)
class Delta:
    old: Side | None
    new: Side | None
    fields: frozenset[str] = frozenset()  # of a changed row: metadata keys, "text", "stamps", "spans", "split"
    cause: Cause = field(default_factory=Cause)

    @property
    def side(self) -> Side:
        side = self.new or self.old
        assert side is not None
        return side

    @property
    def change(self) -> Change:
        if self.old and self.new:
            return "changed" if self.old.id == self.new.id else "moved"
        return "added" if self.new else "removed"


@dataclass
class Changes:
    """Of one stage. `rows` has a moved row under both its ids. Ledger rows are here only if they differ."""

    deltas: list[Delta]
    old_drops: dict[str, Drop]
    new_drops: dict[str, Drop]
    seen: tuple[set[str], set[str]]  # the sources in the shards that were opened, old and new
    reordered: bool = False
    rows: dict[str, Delta] = field(default_factory=dict)
    drop_causes: dict[tuple[Change, str], Cause] = field(default_factory=dict)


class _Origin(msgspec.Struct):
    source: str = ""


class _Head(msgspec.Struct):
    id: str
    metadata: _Origin = msgspec.field(default_factory=_Origin)


_decode_head, _decode_drop = msgspec.json.Decoder(_Head).decode, msgspec.json.Decoder(Drop).decode


def read_line(version: Version, place: Place) -> bytes:
    with version.path(place.file).open("rb") as file:
        file.seek(place.offset)
        return file.readline()


def read_row(version: Version, place: Place) -> Row:
    with version.reading(place.file):
        return decode_row(read_line(version, place))


def _lines(version: Version, name: str) -> Iterator[tuple[Place, bytes]]:
    offset = 0
    with version.path(name).open("rb") as file:
        for line in file:
            yield Place(name, offset), line
            offset += len(line)


class _Unmatched:
    """Reads the two versions of each file in step, and forgets a row as soon as the other side has it too."""

    def __init__(self, versions: tuple[Version, Version], path: str, file_matters: bool = False) -> None:
        self.seen: tuple[set[str], set[str]] = set(), set()
        self._waiting: tuple[dict[int, list[Place]], ...] = {}, {}
        self._versions = versions
        self.any_file = False
        if versions[0].hash_of(path) == versions[1].hash_of(path) != "":
            return
        old, new = (version.shards(path) for version in versions)
        names = sorted(name for name in old | new if old.get(name) != new.get(name))
        self.any_file = bool(names)
        for version, own in zip(versions, (old, new), strict=True):
            version.fetch(name for name in names if name in own)
        for name in names:
            streams = (_lines(v, name) if name in own else () for v, own in zip(versions, (old, new), strict=True))
            seed = xxh3_64_intdigest(name.encode()) if file_matters else 0
            for pair in zip_longest(*streams):
                for side, found in enumerate(pair):
                    if found:
                        self._meet(side, found[0], found[1], seed, with_source=path == "data/cleaned")

    def _meet(self, side: int, place: Place, line: bytes, seed: int, with_source: bool) -> None:
        if with_source:
            with self._versions[side].reading(place.file):
                self.seen[side].add(_decode_head(line).metadata.source)
        digest, others = xxh3_64_intdigest(line, seed), self._waiting[1 - side]
        if digest in others:
            others[digest].pop()
            if not others[digest]:
                del others[digest]
        else:
            self._waiting[side].setdefault(digest, []).append(place)

    def places(self, side: int) -> list[Place]:
        return sorted(place for places in self._waiting[side].values() for place in places)


def compare_stage(old: Version, new: Version, table: Table) -> Changes:
    rows = _Unmatched((old, new), table.path, file_matters=table.stage == "dataset")
    olds, news = (dict(_sides(version, table, rows.places(side))) for side, version in enumerate((old, new)))
    deltas = []
    for key, side in news.items():
        before = olds.pop(key, None)
        deltas.append(Delta(before, side, _changed_fields(old, new, before, side) if before else frozenset()))
    deltas += (Delta(side, None) for side in olds.values())
    old_drops, new_drops = compare_ledger(old, new, table.ledger)
    return Changes(deltas, old_drops, new_drops, rows.seen, rows.any_file and not deltas)


def compare_ledger(old: Version, new: Version, ledger: str) -> tuple[dict[str, Drop], dict[str, Drop]]:
    rows = _Unmatched((old, new), ledger)
    drops: tuple[dict[str, Drop], dict[str, Drop]] = {}, {}
    for side, version in enumerate((old, new)):
        for place in rows.places(side):
            with version.reading(place.file):
                drop = _decode_drop(read_line(version, place))
            drops[side][drop.id] = drop
    return drops


def _sides(version: Version, table: Table, places: list[Place]) -> Iterator[tuple[tuple[str, int], Side]]:
    repeats: Counter[str] = Counter()
    for place in places:
        row = read_row(version, place)
        source, kind = sys.intern(row.source), sys.intern(row.kind or str(row.metadata.get("kind", "")))
        stamps = tuple(_STAMP.findall(row.text[len(row.body) :]))
        in_file = str(row.metadata.get("member", "")), str(row.metadata.get("key", ""))
        body = xxh3_64_intdigest(row.body.encode())
        side = Side(row.id, place, source, row.document, row.parent(table.stage), kind, body, stamps, in_file)
        yield (row.id, repeats[row.id]), side
        repeats[row.id] += 1


def _changed_fields(old: Version, new: Version, before: Side, after: Side) -> frozenset[str]:
    first, second = read_row(old, before.place), read_row(new, after.place)
    names = set(field_changes(first, second, before.place, after.place))
    if first.content != second.content:
        names.add("stamps" if first.body == second.body else "text")
    return frozenset(names or ("spans",))


def field_changes(old: Row, new: Row, old_place: Place, new_place: Place) -> dict[str, tuple[Any, Any]]:
    """A dataset row has three more fields: its `split`, which is its file, its `system` prompt and its `form`."""
    pairs = {key: (old.metadata.get(key), new.metadata.get(key)) for key in old.metadata | new.metadata}
    if new_place.file.startswith("data/dataset/"):
        pairs["split"] = PurePosixPath(old_place.file).stem, PurePosixPath(new_place.file).stem
        pairs |= {"system": (old.system, new.system), "form": (old.form, new.form)}
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
