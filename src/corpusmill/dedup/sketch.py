"""What the join needs to know of one shard, as arrays."""

from collections.abc import Iterator
from pathlib import Path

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
from corpusmill.dedup.tables import DOCUMENT, PARAGRAPH, PARAGRAPH_BANDS

_PARAGRAPH_ROWS = 6
_SHORT_WIDTH, _SHORT_ROWS = 3, 4  # three edits in thirty characters leave half of the trigrams
_NO_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")
_SPACES = bytes(ord(" ") if chr(byte).isspace() else byte for byte in range(256))
_RUN_CHARS = 80_000  # the hashes of so many stay in the processor's cache


def block_texts(record: Record) -> list[str]:
    text = record.text
    return [text[span.start : span.end] for span in record.spans] or [text]


def sketch_shard(shard: Path, params: DedupParams, sources: Sources) -> Sketch:
    records, lines = read_rows(shard, Record), shard_lines(shard)
    if len(records) != len(lines):
        raise CorpusmillError(f"{shard} is damaged (not one record a line): run `dvc checkout --force`")
    texts = list(map(block_texts, records))
    by_block, fingerprints = _signatures(records, texts, params)
    first_blocks = np.cumsum([0, *map(len, texts)])[:-1]
    keys, key_counts = _document_keys(records, np.minimum.reduceat(by_block, first_blocks), fingerprints, params)
    paragraphs, paragraph_keys, owners = _paragraphs(records, texts, by_block, first_blocks, params.paragraphs)
    names = [f"{record.id}\0{record.source}".encode() for record in records]

    documents = _documents(records, texts, sources)
    sizes = np.array(list(map(len, lines)))
    documents["line"] = list(map(xxhash.xxh3_64_intdigest, lines))
    documents["start"], documents["size"] = sizes.cumsum() - sizes, sizes
    documents["names"], documents["keys"] = list(map(len, names)), key_counts
    documents["paragraphs"] = np.bincount(owners, minlength=len(records))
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


def _signatures(records: list[Record], texts: list[list[str]], params: DedupParams) -> tuple[Signatures, Table]:
    """Each block's MinHash, and each document's SimHash if that is the method."""
    by_block, fingerprints = [np.empty((0, PERMUTATIONS), np.uint32)], [np.empty((0, BYTES), np.uint8)]
    for run in _runs(records):
        hashes, starts = ngrams([text for own in texts[run] for text in own])
        by_block.append(minhash(hashes, starts))
        if params.method == "simhash":
            fingerprints.append(simhash(hashes, starts[np.cumsum([0, *map(len, texts[run][:-1])])]))
    return np.concatenate(by_block), np.concatenate(fingerprints)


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


def _paragraphs(
    records: list[Record], texts: list[list[str]], by_block: Signatures, first_blocks: Indexes, params: ParagraphParams
) -> tuple[Table, Table, Indexes]:
    """The paragraphs that could count as repeats, their keys and their documents."""
    places = [
        (index, block)
        for index, record in enumerate(records if params.enabled else ())
        for block, span in enumerate(record.spans)
        if span.kind == "paragraph" and span.end - span.start >= params.min_chars
    ]
    owners, blocks = np.array(places, np.int64).reshape(-1, 2).T
    spellings = [_spelling(texts[index][block]) for index, block in places]
    paragraphs = np.empty(len(places), PARAGRAPH)
    paragraphs["content"], paragraphs["block"] = list(map(xxhash.xxh3_64_intdigest, spellings)), blocks
    keys = band_keys(by_block[first_blocks[owners] + blocks, : PARAGRAPH_BANDS * _PARAGRAPH_ROWS], _PARAGRAPH_ROWS)
    # Paragraphs whose numbers differ are never repeats. With the digits in their keys they do not even meet.
    digits = np.array(list(map(_digits_hash, spellings)), np.uint32)
    return paragraphs, keys.astype(np.uint32) ^ digits[:, None], owners


def _documents(records: list[Record], texts: list[list[str]], sources: Sources) -> Table:
    trust = {source: sources.describe(source).trust for source in {record.source for record in records}}
    documents = np.zeros(len(records), DOCUMENT)
    documents["content"] = [xxhash.xxh3_64_intdigest(_spelling(record.text)) for record in records]
    documents["digits"] = [_digits_hash("".join(own).encode("ascii", "ignore")) for own in texts]
    documents["distrust"] = [-trust[record.source] for record in records]
    documents["age"] = [-edition_date(record) for record in records]
    documents["version_age"] = [-stated_version(record) for record in records]
    documents["brevity"] = [-len(record.text) for record in records]
    documents["name_length"] = [len(record.source) for record in records]  # "policy (copy).md" loses to "policy.md"
    documents["tie"] = [int(record.id[:15], 16) for record in records]
    return documents


def _spelling(text: str) -> bytes:
    """The same for texts that differ only in their white space."""
    if not text.isascii():
        return " ".join(text.split()).encode()
    spelling = text.encode().translate(_SPACES)  # far quicker than an object for each word
    while b"  " in spelling:
        spelling = spelling.replace(b"  ", b" ")
    return spelling.strip()


def _digits_hash(text: bytes) -> int:
    return xxhash.xxh32_intdigest(text.translate(None, _NO_DIGITS))
