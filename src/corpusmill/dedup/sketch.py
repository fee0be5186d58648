"""What the join needs to know of one shard, as arrays."""

from typing import Any

import numpy as np
import xxhash
from msgspec import Struct
from numpy.typing import NDArray

from corpusmill.core import Record
from corpusmill.core.sources import Sources
from corpusmill.core.versions import edition_date, stated_version
from corpusmill.dedup.hashing import Hashes, Indexes, band_keys, minhash, ngrams, rows_per_band
from corpusmill.dedup.params import DedupParams
from corpusmill.dedup.simhash import BYTES, simhash, simhash_keys

Table = NDArray[Any]

# Fields that choose a keeper are in order of weight, and the lowest value wins.
KEEPER_ORDER = ("distrust", "age", "version_age", "brevity", "name_length", "tie")
DOCUMENT = np.dtype(
    [("content", "<u8"), ("digits", "<u4"), ("distrust", "<f8"), *((name, "<i8") for name in KEEPER_ORDER[1:])]
)
KEY = np.dtype([("key", "<u8"), ("owner", "<u4")])
PARAGRAPH_BANDS, _PARAGRAPH_ROWS = 16, 6
PARAGRAPH = np.dtype([("content", "<u8"), ("document", "<u4"), ("block", "<u4"), ("keys", "<u4", PARAGRAPH_BANDS)])

_SHORT_WIDTH, _SHORT_ROWS = 3, 4  # three edits in thirty characters leave half of the trigrams
_NO_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")


class Sketch(Struct):
    documents: bytes
    keys: bytes
    paragraphs: bytes
    fingerprints: bytes  # SimHash's, or none


def block_texts(record: Record) -> list[str]:
    return [record.text[span.start : span.end] for span in record.spans] or [record.text]


def content_hash(text: str) -> int:
    return xxhash.xxh3_64_intdigest(" ".join(text.split()).encode())


def _digits_hash(text: str) -> int:
    return xxhash.xxh32_intdigest(text.encode().translate(None, _NO_DIGITS))


def sketch_shard(records: list[Record], params: DedupParams, sources: Sources) -> Sketch:
    texts = [block_texts(record) for record in records]
    first_blocks = np.cumsum([0, *map(len, texts[:-1])])
    hashes, starts = ngrams([text for own in texts for text in own])
    by_block = minhash(hashes, starts)

    keys = [np.empty(0, KEY)]
    fingerprints = np.empty((0, BYTES), np.uint8)
    everyone = np.arange(len(records))
    if params.method == "minhash":
        by_document = np.minimum.reduceat(by_block, first_blocks)
        keys.append(_owned(band_keys(by_document, rows_per_band(params.similarity)), everyone))
    elif params.method == "simhash":
        fingerprints = simhash(hashes, starts[first_blocks])
        keys.append(_owned(simhash_keys(fingerprints, params.similarity), everyone))
    short = [index for index, record in enumerate(records) if len(record.text) <= params.short.max_chars]
    if short and params.method != "exact":
        signatures = minhash(*ngrams([records[index].text for index in short], _SHORT_WIDTH))
        keys.append(_owned(band_keys(signatures, _SHORT_ROWS), np.array(short)))

    places = [
        (content_hash(texts[index][block]), index, block, _digits_hash(texts[index][block]))
        for index, record in enumerate(records)
        for block, span in enumerate(record.spans)
        if params.paragraphs.enabled
        and span.kind == "paragraph"
        and span.end - span.start >= params.paragraphs.min_chars
    ]
    paragraphs = np.array(places, PARAGRAPH)
    own_rows = by_block[first_blocks[paragraphs["document"]] + paragraphs["block"], : PARAGRAPH_BANDS * _PARAGRAPH_ROWS]
    # Paragraphs whose numbers differ are never repeats. With the digits in their keys they do not even meet.
    paragraphs["keys"] ^= band_keys(own_rows, _PARAGRAPH_ROWS).astype(np.uint32)

    documents = np.array([_document_row(record, sources) for record in records], DOCUMENT)
    return Sketch(*(table.tobytes() for table in (documents, np.concatenate(keys), paragraphs, fingerprints)))


def _owned(keys: Hashes, owners: Indexes) -> Table:
    table = np.empty(keys.size, KEY)
    table["key"], table["owner"] = keys.ravel(), np.repeat(owners, keys.shape[1])
    return table


def _document_row(record: Record, sources: Sources) -> tuple[float, ...]:
    return (
        content_hash(record.text),
        _digits_hash("".join(block_texts(record))),
        -sources.describe(record.source).trust,
        -edition_date(record),
        -stated_version(record),
        -len(record.text),
        len(record.source),  # "policy (copy).md" and "old/policy.md" lose to "policy.md"
        int(record.id[:15], 16),
    )
