"""Which kept documents two versions share, and seeded samples of those and of the rest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from corpusmill.core import Executor, Record, id_fraction, make_id, read_rows
from corpusmill.review.version import Version

DOCUMENTS = "data/deduped"

_SAMPLE = 2000  # documents of each group
_SAMPLE_CHARS = 4_000_000
_SHARED_CHARS = 4000  # of one document


class Document(Struct):
    source: str
    text: str


class Group(NamedTuple):
    """`sample` is in a random order, so its beginning is a sample too."""

    total: int
    sample: list[Document]


class Split(NamedTuple):
    """Documents compare by text, so an edited one is in both `gone` and `come`, and a moved one is `shared`."""

    gone: Group
    come: Group
    shared: Group
    old_shards: list[Path]
    new_shards: list[Path]


class _Place(NamedTuple):
    digest: str
    shard: Path
    row: int


def digest_texts(shard: Path) -> list[str]:
    return [make_id(record.text) for record in read_rows(shard, Record)]


def read_documents(shard: Path, rows: list[int], chars: int) -> list[Document]:
    records = read_rows(shard, Record)
    return [Document(records[row].source, records[row].text[:chars]) for row in rows]


def split_documents(executor: Executor, old: Version, new: Version, seed: int, mask: Callable[[str], str]) -> Split:
    """`mask` is applied to all text and names that are kept."""
    old_files, new_files = (_shards(version) for version in (old, new))

    def places(shards: Iterable[Path]) -> Iterable[_Place]:
        shards = list(shards)
        for shard, digests in zip(shards, executor.run(digest_texts, [(one,) for one in shards]), strict=True):
            yield from (_Place(digest, shard, row) for row, digest in enumerate(digests))

    def group(members: Iterable[_Place], most_chars: int) -> Group:
        seen: Counter[Path] = Counter()

        def draw(place: _Place) -> float:
            seen[place.shard] += 1
            return id_fraction(place.digest, seed, "drift")

        chosen = nsmallest(_SAMPLE, members, key=draw)
        found = _read(executor, chosen, min(most_chars, _SAMPLE_CHARS // max(len(chosen), 1)))
        return Group(seen.total(), [Document(mask(one.source), mask(one.text)) for one in found])

    # Only the shards that differ can hold a difference.
    before = list(places(path for md5, path in old_files.items() if md5 not in new_files))
    after = list(places(path for md5, path in new_files.items() if md5 not in old_files))
    gone, come = ({place.digest for place in side} for side in (before, after))
    gone, come = gone - come, come - gone
    return Split(
        group((place for place in before if place.digest in gone), _SAMPLE_CHARS),
        group((place for place in after if place.digest in come), _SAMPLE_CHARS),
        group((place for place in places(new_files.values()) if place.digest not in come), _SHARED_CHARS),
        list(old_files.values()),
        list(new_files.values()),
    )


def _shards(version: Version) -> dict[str, Path]:
    """By MD5."""
    shards = version.shards(DOCUMENTS)
    version.fetch(shards)
    return {md5: version.path(name) for name, md5 in shards.items()}


def _read(executor: Executor, places: list[_Place], chars: int) -> list[Document]:
    rows: defaultdict[Path, list[int]] = defaultdict(list)
    for place in places:
        rows[place.shard].append(place.row)
    found: dict[tuple[Path, int], Document] = {}
    results = executor.run(read_documents, [(shard, own, chars) for shard, own in rows.items()])
    for (shard, own), documents in zip(rows.items(), results, strict=True):
        found |= {(shard, row): document for row, document in zip(own, documents, strict=True)}
    return [found[place.shard, place.row] for place in places]
