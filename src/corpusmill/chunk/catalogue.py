"""Documents by name, path and id; and which of them each shard needs from the others."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from msgspec import msgpack
from xxhash import xxh3_64_intdigest

from corpusmill.chunk.references import Card, Outline
from corpusmill.core import Executor

Catalogue = dict[str, list[Card]]  # a name is its own key, and has no punctuation
Hashes = bytes  # of 64 bits each, in order

_MAX_NAMESAKES = 50  # the records of one file can all go by its name


def path_key(path: str) -> str:
    return "/" + path


def _id_key(document: str) -> str:
    return "#" + document


def catalogue_of(outlines: list[Outline]) -> Catalogue:
    return _merged((key, [one.card]) for one in outlines for key in keys_of(one))


def keys_of(outline: Outline) -> list[str]:
    return [*outline.names, path_key(outline.path), _id_key(outline.card.id)]


def _merged(entries: Iterable[tuple[str, list[Card]]]) -> Catalogue:
    """A path leads to the last record that has it, and a name to the newest documents that bear it."""
    gathered = defaultdict[str, list[Card]](list)
    for key, cards in entries:
        gathered[key] += cards
    age = attrgetter("date", "version", "id")
    return {
        key: cards[-1:] if key.startswith(path_key("")) else sorted(cards, key=age, reverse=True)[:_MAX_NAMESAKES]
        for key, cards in gathered.items()
    }


def _hash(key: str) -> int:
    return xxh3_64_intdigest(key.encode())


def hash_keys(keys: Iterable[str]) -> Hashes:
    return array("Q", sorted(map(_hash, set(keys)))).tobytes()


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
    import numpy as np  # slow to load, and only this job needs it

    def times_in(ordered: Any, keys: Any) -> Any:
        return ordered.searchsorted(keys, "right") - ordered.searchsorted(keys, "left")

    unpack = partial(np.frombuffer, dtype=np.uint64)
    aliases = {path_key(path): _id_key(twin) for path, twin in twins.items()}
    offered = np.sort(unpack(b"".join([hash_keys(aliases), *offers])))
    shards = list(zip(map(unpack, offers), map(unpack, wants), strict=True))
    missing = [keys[times_in(offered, keys) > times_in(own, keys)] for own, keys in shards]
    asked = {key for keys in missing for key in keys.tolist()}
    aliases = {path: twin for path, twin in aliases.items() if _hash(path) in asked}
    needed = np.sort(np.concatenate([unpack(hash_keys(aliases.values())), *missing]))
    lent = [own[times_in(needed, own) > 0].tolist() for own, _ in shards]
    return aliases, [keys.tolist() for keys in missing], lent


def _look_up(outlines: Path, hashes: list[int]) -> Catalogue:
    wanted = set(hashes)
    return {key: cards for key, cards in catalogue_of(read_outlines(outlines)).items() if _hash(key) in wanted}
