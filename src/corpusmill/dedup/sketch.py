"""What the join needs to know of one shard, as arrays."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from corpusmill.core import CorpusmillError, Record, read_rows
from corpusmill.core.sources import Sources
from corpusmill.core.versions import edition_date, stated_version
from corpusmill.dedup.hashing import PERMUTATIONS, Indexes, Signatures, Table, band_keys, minhash, ngrams, rows_per_band
from corpusmill.dedup.messages import Sketch
from corpusmill.dedup.params import DedupParams, ParagraphParams
from corpusmill.dedup.rewrite import shard_lines
from corpusmill.dedup.simhash import BYTES, simhash, simhash_keys
from corpusmill.dedup.spelling import Spellings
from corpusmill.dedup.tables import DOCUMENT, PARAGRAPH, PARAGRAPH_BANDS

_PARAGRAPH_ROWS = 6
_SHORT_WIDTH, _SHORT_ROWS = 3, 4  # three edits in thirty characters leave half of the trigrams
_PARAGRAPH_VALUES = PARAGRAPH_BANDS * _PARAGRAPH_ROWS
_RUN_CHARS = 150_000  # the hashes of so many stay in the processor's cache


class _Parts(NamedTuple):
    """A document's blocks."""

    numbers: list[int]  # of those that could count as repeats
    paragraphs: list[str]  # their texts
    others: list[str]


def block_texts(record: Record) -> list[str]:
    text = record.text
    return [text[span.start : span.end] for span in record.spans] or [text]


def sketch_shard(shard: Path, params: DedupParams, sources: Sources) -> Sketch:
    records, lines = read_rows(shard, Record), shard_lines(shard)
    if len(records) != len(lines):
        raise CorpusmillError(f"{shard} is damaged (not one record a line): run `dvc checkout --force`")
    if not records:
        return Sketch(0, {})
    parts = [_parts(record, params.paragraphs) for record in records]
    runs = [(*_signatures(parts[run], params), *_spellings(records[run], parts[run])) for run in _runs(records)]
    by_document, by_paragraph, fingerprints, contents, spelt, digits = map(np.concatenate, zip(*runs, strict=True))
    keys, key_counts = _document_keys(records, by_document, fingerprints, params)
    paragraphs = np.empty(len(spelt), PARAGRAPH)
    paragraphs["content"], paragraphs["block"] = spelt, list(chain.from_iterable(own.numbers for own in parts))
    # Paragraphs whose numbers differ are never repeats. With the digits in their keys they do not even meet.
    paragraph_keys = band_keys(by_paragraph, _PARAGRAPH_ROWS).astype(np.uint32) ^ digits[:, None]
    sources_of = [record.source for record in records]
    names = [f"{record.id}\0{source}".encode() for record, source in zip(records, sources_of, strict=True)]

    documents = _documents(records, sources_of, sources, params.short.max_chars)
    sizes = np.array(list(map(len, lines)))
    documents["content"], documents["line"] = contents, list(map(xxhash.xxh3_64_intdigest, lines))
    documents["start"], documents["size"] = sizes.cumsum() - sizes, sizes
    documents["names"], documents["keys"] = list(map(len, names)), key_counts
    documents["paragraphs"] = [len(own.numbers) for own in parts]
    tables = {"documents": documents, "keys": keys, "fingerprints": fingerprints}
    tables |= {"paragraphs": paragraphs, "paragraph_keys": paragraph_keys}
    return Sketch(len(records), {name: table.tobytes() for name, table in tables.items()} | {"names": b"".join(names)})


def _runs(records: list[Record]) -> Iterator[slice]:
    start = chars = 0
    for end, record in enumerate(records, 1):
        chars += len(record.text)
        if chars >= _RUN_CHARS or end == len(records):
            yield slice(start, end)
            start, chars = end, 0


def _parts(record: Record, params: ParagraphParams) -> _Parts:
    if not (record.spans and params.enabled):
        return _Parts([], [], block_texts(record))
    text, min_chars = record.text, params.min_chars
    numbers, paragraphs, others = [], [], []
    for number, span in enumerate(record.spans):
        if span.kind == "paragraph" and span.end - span.start >= min_chars:
            numbers.append(number)
            paragraphs.append(text[span.start : span.end])
        else:
            others.append(text[span.start : span.end])
    return _Parts(numbers, paragraphs, others)


def _signatures(parts: list[_Parts], params: DedupParams) -> tuple[Signatures, Signatures, Table]:
    """The MinHash of each document and of each paragraph, and each document's SimHash if that is the method."""
    ordered: list[str] = []
    firsts: list[int] = []
    paragraphs: list[int] = []
    for own in parts:  # the other blocks go first, where they make one stretch
        firsts.append(len(ordered))
        ordered += own.others
        paragraphs += range(len(ordered), len(ordered) + len(own.paragraphs))
        ordered += own.paragraphs
    hashes, starts = ngrams(ordered)
    stretches = np.array(sorted({*firsts, *paragraphs}))
    minima = minhash(hashes, starts[stretches], range(_PARAGRAPH_VALUES))
    by_document = np.minimum.reduceat(minima, stretches.searchsorted(firsts))
    if params.method == "minhash":
        by_document = np.hstack([by_document, minhash(hashes, starts[firsts], range(_PARAGRAPH_VALUES, PERMUTATIONS))])
    return (
        by_document,
        minima[stretches.searchsorted(paragraphs)],
        simhash(hashes, starts[firsts]) if params.method == "simhash" else np.empty((0, BYTES), np.uint8),
    )


def _spellings(records: list[Record], parts: list[_Parts]) -> tuple[Table, Table, Table]:
    """The hashes of the documents, of the paragraphs, and of the paragraphs' digits."""
    paragraphs = Spellings([text for own in parts for text in own.paragraphs])
    return (
        np.array(Spellings([record.text for record in records]).hashes(), np.uint64),
        np.array(paragraphs.hashes(), np.uint64),
        np.array(paragraphs.digit_hashes(), np.uint32),
    )


def _document_keys(
    records: list[Record], signatures: Signatures, fingerprints: Table, params: DedupParams
) -> tuple[Table, Indexes]:
    """Each document's keys in turn, and how many it has: a short one has a second set."""
    if params.method == "exact":
        return np.empty(0, np.uint64), np.zeros(len(records), np.int64)
    if params.method == "minhash":
        keys = band_keys(signatures, rows_per_band(params.similarity))
    else:
        keys = simhash_keys(fingerprints, params.similarity)
    owners = np.repeat(np.arange(len(records)), keys.shape[1])
    if short := [index for index, record in enumerate(records) if len(record.text) <= params.short.max_chars]:
        short_keys = band_keys(minhash(*ngrams([records[index].text for index in short], _SHORT_WIDTH)), _SHORT_ROWS)
        owners = np.append(owners, np.repeat(short, short_keys.shape[1]))
        keys = np.append(keys, short_keys)[np.argsort(owners, kind="stable")]
    return keys, np.bincount(owners, minlength=len(records))


def _documents(records: list[Record], names: list[str], sources: Sources, short_chars: int) -> Table:
    """`names` are their sources."""
    trust = {name: sources.describe(name).trust for name in set(names)}
    documents = np.zeros(len(records), DOCUMENT)
    short = ["".join(block_texts(record)) if len(record.text) <= short_chars else "" for record in records]
    documents["digits"] = Spellings(short).digit_hashes()  # only short documents are told apart by them
    documents["distrust"] = [-trust[name] for name in names]
    documents["age"] = [-edition_date(record) for record in records]
    documents["version_age"] = [-stated_version(record) for record in records]
    documents["brevity"] = [-len(record.text) for record in records]
    documents["name_length"] = list(map(len, names))  # "policy (copy).md" loses to "policy.md"
    documents["tie"] = [int(record.id[:15], 16) for record in records]
    return documents
