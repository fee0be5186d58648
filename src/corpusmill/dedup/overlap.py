"""Documents that hold passages of an evaluation set, found by shared n-grams of tokens."""

import io
import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from corpusmill.core import Record, read_rows
from corpusmill.core.text import HAN
from corpusmill.dedup.hashing import Hashes, distinct, mix, rolling
from corpusmill.dedup.params import EvaluationParams
from corpusmill.dedup.sketch import block_texts

_TOKEN = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_ROW = np.dtype([("ngram", "<u8"), ("passage", "<u4"), ("size", "<u4"), ("item", "<u4")])


def _ngrams(text: str, width: int) -> Hashes:
    tokens = np.fromiter((zlib.crc32(token.encode()) for token in _TOKEN.findall(text.lower())), np.uint64)
    return distinct(mix(rolling(tokens, width)))


def make_index(shards: list[Path], params: EvaluationParams) -> tuple[bytes, list[tuple[str, str, bool]]]:
    """Index each block as a passage, so that a leaked question counts without its answer.

    Returns the index file, then each item's id and source, and whether it was long enough to be looked for.
    """
    tables, names = [np.empty(0, _ROW)], []
    seen: set[int] = set()  # an instruction that opens every item is indexed once
    for number, item in enumerate(item for shard in shards for item in read_rows(shard, Record)):
        passages = [ngrams for text in block_texts(item) if len(ngrams := _ngrams(text, params.ngram))]
        if not passages and len(whole := _ngrams("\n".join(block_texts(item)), params.ngram)):
            passages = [whole]
        names.append((item.id, item.source, bool(passages)))
        for ngrams in passages:
            if (whole_hash := xxhash.xxh3_64_intdigest(ngrams.tobytes())) in seen:
                continue
            seen.add(whole_hash)
            table = np.empty(len(ngrams), _ROW)
            table["ngram"], table["passage"], table["size"], table["item"] = ngrams, len(tables), len(ngrams), number
            tables.append(table)
    index = np.concatenate(tables)
    file = io.BytesIO()
    np.save(file, index[np.argsort(index["ngram"], kind="stable")])
    return file.getvalue(), names


def find_overlaps(records: list[Record], index_file: Path, params: EvaluationParams) -> dict[int, tuple[int, float]]:
    """By row: the evaluation item with a passage that the record holds, and the share of that passage."""
    index: Any = np.load(index_file, mmap_mode="r")
    known = np.ascontiguousarray(index["ngram"])
    overlaps = {}
    for row, record in enumerate(records):
        ngrams = _ngrams("\n".join(block_texts(record)), params.ngram)
        starts, ends = np.searchsorted(known, ngrams), np.searchsorted(known, ngrams, "right")
        counts = ends - starts
        hits = index[np.repeat(ends - np.cumsum(counts), counts) + np.arange(counts.sum())]
        if len(hits):
            _, firsts, found = np.unique(hits["passage"], return_index=True, return_counts=True)
            shares = found / hits["size"][firsts]
            if shares.max() >= params.overlap:
                overlaps[row] = int(hits["item"][firsts[shares.argmax()]]), round(float(shares.max()), 3)
    return overlaps
