"""The documents and paragraphs that may be near copies, in batches that stay the same while their members do."""

from collections.abc import Iterator

import msgspec
import numpy as np

from corpusmill.core.shards import is_boundary
from corpusmill.dedup.corpus import Corpus
from corpusmill.dedup.hashing import Hashes, Indexes, Table, mix, opens_run
from corpusmill.dedup.join import are_shared, families
from corpusmill.dedup.messages import Batch, Tables
from corpusmill.dedup.simhash import BYTES
from corpusmill.dedup.tables import CANDIDATE, PARAGRAPH_BANDS, PLACE

_BATCH_CHARS = 300_000
_COMPARISON_CHARS = 500  # what any comparison costs, as the length of a text that takes as long


def document_batches(tables: Tables, leaked: list[int]) -> list[Batch]:
    corpus = Corpus(tables, leaked)
    is_original = corpus.originals()
    keys = corpus.table("keys", "<u8")[np.repeat(is_original, corpus.documents["keys"])]
    shared = np.flatnonzero(are_shared(keys))
    owners = np.cumsum(corpus.documents["keys"] * is_original).searchsorted(shared.astype(np.uint64), "right")
    numbers, keys, counts = _by_rank(keys[shared], owners, corpus.ranks)
    candidates, places = _rows(corpus, numbers, counts)
    fingerprints = corpus.table("fingerprints", f"V{BYTES}")
    prints = fingerprints[numbers] if len(fingerprints) else np.empty(len(numbers), "V0")
    return list(_batches(numbers, candidates, places, keys, prints, _COMPARISON_CHARS - candidates["brevity"]))


def paragraph_batches(tables: Tables, leaked: list[int], near: list[int]) -> list[Batch]:
    corpus = Corpus(tables, leaked)
    paragraphs = corpus.paragraphs(near)
    originals = np.flatnonzero(paragraphs.firsts == np.arange(len(paragraphs.firsts)))
    table, rows = corpus.table("paragraph_keys", "<u4").reshape(-1, PARAGRAPH_BANDS), paragraphs.rows[originals]
    keys, owners = [], []
    for band in range(PARAGRAPH_BANDS):  # one band at a time, to hold little more than the table
        band_keys = table[:, band].take(rows)
        shared = are_shared(band_keys)
        keys.append(band_keys[shared].astype(np.uint64) + np.uint64(band << 32))
        owners.append(originals[shared])
    numbers, ordered, counts = _by_rank(np.concatenate(keys), np.concatenate(owners), paragraphs.ranks)
    candidates, places = _rows(corpus, paragraphs.documents[numbers], counts)
    candidates["block"] = paragraphs.blocks[numbers]
    costs = np.full(len(numbers), _COMPARISON_CHARS)
    return list(_batches(numbers, candidates, places, ordered, np.empty(len(numbers), "V0"), costs))


def _by_rank(keys: Hashes, owners: Indexes, ranks: Indexes) -> tuple[Indexes, Hashes, Indexes]:
    """The owners from the best-ranked down, their keys in that order, and how many each has."""
    order = np.argsort(ranks[owners], kind="stable")
    starts = np.flatnonzero(opens_run(owners[order]))
    return owners[order[starts]], keys[order], np.diff(starts, append=len(order))


def _rows(corpus: Corpus, documents: Indexes, key_counts: Indexes) -> tuple[Table, Table]:
    candidates, places = np.zeros(len(documents), CANDIDATE), np.zeros(len(documents), PLACE)
    for name in ("line", "digits", "age", "version_age", "brevity"):
        candidates[name] = corpus.documents[name][documents]
    candidates["keys"], candidates["is_reference"] = key_counts, documents < corpus.references
    places["shard"] = corpus.shards[documents]
    places["start"], places["size"] = corpus.documents["start"][documents], corpus.documents["size"][documents]
    return candidates, places


def _batches(
    numbers: Indexes, candidates: Table, places: Table, keys: Hashes, prints: Table, costs: Indexes
) -> Iterator[Batch]:
    """Whole families, cut where their eldest members' hashes decide. In a family the order by rank stands."""
    counts = candidates["keys"].astype(np.int64)
    key_ends = counts.cumsum()
    labels = mix(candidates["line"] + candidates["block"])[families(keys, counts)]
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(opens_run(labels[order]))
    sizes = np.add.reduceat(costs[order], starts)
    cuts: list[int] = []
    filled = 0
    for start, label, size in zip(starts.tolist(), labels[order[starts]].tolist(), sizes.tolist(), strict=True):
        if not cuts or is_boundary(f"{label:016x}", size, filled, _BATCH_CHARS):
            cuts.append(start)
            filled = 0
        filled += size
    for members in np.split(order, cuts)[1:]:
        own = counts[members]
        own_keys = keys[np.repeat(key_ends[members] - own.cumsum(), own) + np.arange(own.sum())]
        content = [table.tobytes() for table in (candidates[members], own_keys, prints[members])]
        yield Batch(msgspec.msgpack.encode(content), places[members].tobytes(), numbers[members].tolist())
