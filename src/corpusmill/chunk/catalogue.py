"""Documents by name, path and id; and which of them each shard needs from the others."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from pathlib import Path

from msgspec import msgpack
from xxhash import xxh3_64_intdigest

from corpusmill.chunk.references import Card, Outline
from corpusmill.core import Executor

Catalogue = dict[str, list[Card]]  # a name is its own key, and has no punctuation
Hashes = bytes  # of 64 bits each, in order

_MAX_NAMESAKES = 50  # the records of one file can all go by its name
_KEYS_AT_ONCE = 500_000  # in a set, each takes eight times its size
_AGE = attrgetter("date", "version", "id")


def path_key(path: str) -> str:
    return "/" + path


def _id_key(document: str) -> str:
    return "#" + document


def catalogue_of(outlines: list[Outline]) -> Catalogue:
    """By name and path. No citation gives an id."""
    return _merged([(key, [one.card]) for one in outlines for key in (*one.names, path_key(one.path))])


def keys_of(outline: Outline) -> list[str]:
    return [*outline.names, path_key(outline.path), _id_key(outline.card.id)]


def _merged(entries: Iterable[tuple[str, list[Card]]]) -> Catalogue:
    """A path leads to the last record that has it, and a name to the newest documents that bear it."""
    gathered = defaultdict[str, list[Card]](list)
    for key, cards in entries:
        gathered[key] += cards
    for key, cards in gathered.items():
        if len(cards) > 1:
            is_path = key.startswith(path_key(""))
            gathered[key] = cards[-1:] if is_path else sorted(cards, key=_AGE, reverse=True)[:_MAX_NAMESAKES]
    return dict(gathered)


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode())


def hash_keys(keys: Iterable[str]) -> Hashes:
    return array("Q", sorted(map(xxh3_64_intdigest, map(str.encode, set(keys))))).tobytes()


def read_outlines(path: Path) -> list[Outline]:
    return msgpack.decode(path.read_bytes(), type=list[Outline])


def borrowed_cards(
    executor: Executor, outlines: Sequence[Path], offers: list[Hashes], wants: list[Hashes], twins: Mapping[str, str]
) -> list[Catalogue]:
    """For each shard, the whole corpus's entries for the keys that it wants and another shard offers.

    `twins` gives, for the path of a dropped copy, the id of the document that was kept in its place.
    """
    ((aliases, missing, lent),) = executor.run(_match_keys, [(offers, wants, twins)])
    parts = executor.run(_look_up, [(path, keys) for path, keys in zip(outlines, lent, strict=True) if keys])
    found = _merged(entry for part in parts for entry in part.items())
    found = {path: found[twin] for path, twin in aliases.items() if twin in found} | found
    by_hash = {_hash(key): (key, cards) for key, cards in found.items()}
    return [dict(by_hash[key] for key in keys if key in by_hash) for keys in missing]


def _match_keys(
    offers: list[Hashes], wants: list[Hashes], twins: Mapping[str, str]
) -> tuple[dict[str, str], list[list[int]], list[list[int]]]:
    """The aliases that are asked for, the keys that each shard borrows, and those that each lends."""
    aliases = {path_key(path): _id_key(twin) for path, twin in twins.items()}
    missing: list[list[int]] = [[] for _ in wants]
    everyone = [*offers, hash_keys(aliases)]
    ranges = sum(map(len, everyone)) // (8 * _KEYS_AT_ONCE) + 1
    for low, high in pairwise(number * 2**64 // ranges for number in range(ranges + 1)):
        offered = [_between(keys, low, high) for keys in everyone]
        found = _offered_by_others(offered, [_between(keys, low, high) for keys in wants])
        for own, more in zip(missing, found, strict=True):
            own += more
    asked = set[int]().union(*missing)
    aliases = {path: twin for path, twin in aliases.items() if _hash(path) in asked}
    asked.update(map(_hash, aliases.values()))
    return aliases, missing, [sorted(asked.intersection(array("Q", own))) for own in offers]


def _between(hashes: Hashes, low: int, high: int) -> Sequence[int]:
    keys = memoryview(hashes).cast("Q")
    return keys[bisect_left(keys, low) : bisect_left(keys, high)]


def _offered_by_others(offers: list[Sequence[int]], wants: list[Sequence[int]]) -> Iterator[list[int]]:
    once, twice = set[int](), set[int]()
    for keys in map(set, offers):
        twice |= once & keys
        once |= keys
    for own, wanted in zip(offers, wants, strict=False):
        found = once.intersection(wanted)
        yield sorted(found - (found.intersection(own) - twice))


def _look_up(path: Path, hashes: list[int]) -> Catalogue:
    wanted = set(hashes)
    return _merged([(key, [one.card]) for one in read_outlines(path) for key in keys_of(one) if _hash(key) in wanted])
