"""What the join needs to know of one shard, as arrays."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import xxhash
from ahocorasick_rs import BytesAhoCorasick, MatchKind

from corpusmill.core import CorpusmillError, Record, read_rows
from corpusmill.core.sources import Sources
from corpusmill.core.versions import edition_date, stated_version
from corpusmill.dedup.hashing import Indexes, Signatures, Table, band_keys, minhash, ngrams, rows_per_band
from corpusmill.dedup.messages import Sketch
from corpusmill.dedup.params import DedupParams, ParagraphParams
from corpusmill.dedup.rewrite import shard_lines
from corpusmill.dedup.simhash import BYTES, simhash, simhash_keys
from corpusmill.dedup.tables import DOCUMENT, PARAGRAPH, PARAGRAPH_BANDS

_PARAGRAPH_ROWS = 6
_SHORT_WIDTH, _SHORT_ROWS = 3, 4  # three edits in thirty characters leave half of the trigrams
_NO_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")
_SPACES = bytes.maketrans(b"\t\n\v\f\r\x1c\x1d\x1e\x1f", b" " * 9)
_ODD_SPACES = BytesAhoCorasick(
    [b"  ", *(char.encode() for char in map(chr, range(0x80, 0x3001)) if char.isspace())],
    matchkind=MatchKind.LeftmostFirst,
)
_GAP = re.compile(b"   *")  # spelt out, so that the search skips to two spaces
_RUN_CHARS = 80_000  # the hashes of so many stay in the processor's cache


def block_texts(record: Record) -> list[str]:
    text = record.text
    return [text[span.start : span.end] for span in record.spans] or [text]


def sketch_shard(shard: Path, params: DedupParams, sources: Sources) -> Sketch:
    records, lines = read_rows(shard, Record), shard_lines(shard)
    if len(records) != len(lines):
        raise CorpusmillError(f"{shard} is damaged (not one record a line): run `dvc checkout --force`")
    if not records:
        return Sketch(0, {})
    texts = list(map(block_texts, records))
    blocks = [_paragraph_blocks(record, params.paragraphs) for record in records]
    runs = [_signatures(texts[run], blocks[run], params) for run in _runs(records)]
    by_document, by_paragraph, fingerprints = map(np.concatenate, zip(*runs, strict=True))
    keys, key_counts = _document_keys(records, by_document, fingerprints, params)
    paragraphs, paragraph_keys = _paragraphs(texts, blocks, by_paragraph)
    names = [f"{record.id}\0{record.source}".encode() for record in records]

    documents = _documents(records, texts, sources)
    sizes = np.array(list(map(len, lines)))
    documents["line"] = list(map(xxhash.xxh3_64_intdigest, lines))
    documents["start"], documents["size"] = sizes.cumsum() - sizes, sizes
    documents["names"], documents["keys"] = list(map(len, names)), key_counts
    documents["paragraphs"] = list(map(len, blocks))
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


def _paragraph_blocks(record: Record, params: ParagraphParams) -> list[int]:
    """The blocks that could count as repeats."""
    spans, min_chars = record.spans if params.enabled else [], params.min_chars
    return [
        block for block, span in enumerate(spans) if span.kind == "paragraph" and span.end - span.start >= min_chars
    ]


def _signatures(
    texts: list[list[str]], blocks: list[list[int]], params: DedupParams
) -> tuple[Signatures, Signatures, Table]:
    """The MinHash of each document and of each of its `blocks`, and each document's SimHash if that is the method."""
    ordered: list[str] = []
    firsts: list[int] = []
    paragraphs: list[int] = []
    for own, chosen in zip(texts, blocks, strict=True):  # the other blocks go first, where they make one stretch
        firsts.append(len(ordered))
        ordered += map(own.__getitem__, set(range(len(own))).difference(chosen))
        paragraphs += range(len(ordered), len(ordered) + len(chosen))
        ordered += map(own.__getitem__, chosen)
    hashes, starts = ngrams(ordered)
    stretches = np.array(sorted({*firsts, *paragraphs}))
    minima = minhash(hashes, starts[stretches])
    return (
        np.minimum.reduceat(minima, stretches.searchsorted(firsts)),
        minima[stretches.searchsorted(paragraphs)],
        simhash(hashes, starts[firsts]) if params.method == "simhash" else np.empty((0, BYTES), np.uint8),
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


def _paragraphs(texts: list[list[str]], blocks: list[list[int]], signatures: Signatures) -> tuple[Table, Table]:
    """Their rows and their keys."""
    spellings = [_spelling(own[block]) for own, chosen in zip(texts, blocks, strict=True) for block in chosen]
    paragraphs = np.empty(len(spellings), PARAGRAPH)
    paragraphs["content"] = list(map(xxhash.xxh3_64_intdigest, spellings))
    paragraphs["block"] = list(chain.from_iterable(blocks))
    keys = band_keys(signatures[:, : PARAGRAPH_BANDS * _PARAGRAPH_ROWS], _PARAGRAPH_ROWS)
    # Paragraphs whose numbers differ are never repeats. With the digits in their keys they do not even meet.
    digits = np.array(list(map(_digits_hash, spellings)), np.uint32)
    return paragraphs, keys.astype(np.uint32) ^ digits[:, None]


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
    spelling = text.encode().translate(_SPACES)  # far quicker than an object for each word
    if not (odd := _ODD_SPACES.find_matches_as_indexes(spelling)):
        return spelling.strip()
    if max(odd)[0]:  # a space beyond ASCII
        return " ".join(text.split()).encode()
    return _GAP.sub(b" ", spelling).strip()


def _digits_hash(text: bytes) -> int:
    return xxhash.xxh32_intdigest(text.translate(None, _NO_DIGITS))
