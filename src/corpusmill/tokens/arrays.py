"""Rows as token ids, a piece of the file at a time."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from corpusmill.core import UsageError
from corpusmill.dataset.pieces import Piece
from corpusmill.tokens.vocabulary import read_text_row

OFFSET_TYPE = "<u8"


class Encoding(NamedTuple):
    tokenizer: str  # the file's path
    digest: str  # of its content, which makes it part of a job's key
    end_id: int
    dtype: str


class Tokens(Struct):
    ids: bytes
    lengths: list[int]
    counts: dict[str, int]


@lru_cache(maxsize=1)
def load_tokenizer(path: str, digest: str) -> Any:
    from tokenizers import Tokenizer  # type: ignore[import-untyped]

    try:
        tokenizer = Tokenizer.from_file(path)
    except Exception as error:  # the library raises plain Exception
        raise UsageError(f"tokenize.model has a tokenizer that does not load: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def encode_piece(piece: Piece, encoding: Encoding) -> Tokens:
    tokenizer = load_tokenizer(encoding.tokenizer, encoding.digest)
    rows = list(map(read_text_row, piece.lines()))
    ids: list[int] = []
    lengths, counts = [], Counter[str]()
    encoded = tokenizer.encode_batch_fast([row.text for row in rows], add_special_tokens=False)
    for row, own in zip(rows, (one.ids for one in encoded), strict=True):
        ids += [*own, encoding.end_id]
        lengths.append(len(own) + 1)
        language = row.metadata.language or "unknown"
        counts.update({f"tokens/{language}": len(own), f"chars/{language}": len(row.text)})
        counts["inner_end_tokens"] += own.count(encoding.end_id)
    return Tokens(np.array(ids, encoding.dtype).tobytes(), lengths, counts)


def write_arrays(stem: Path, pieces: Iterable[Tokens]) -> tuple[dict[str, Any], Counter[str]]:
    """Row n of the JSONL file is `tokens[offsets[n]:offsets[n + 1]]`. Gives the manifest's entry, and the counts."""
    files = {"tokens_file": stem.with_suffix(".bin"), "offsets_file": stem.with_suffix(".idx")}
    documents, total, counts = 0, 0, Counter[str]()
    with files["tokens_file"].open("wb") as tokens, files["offsets_file"].open("wb") as offsets:
        offsets.write(np.zeros(1, OFFSET_TYPE).tobytes())
        for piece in pieces:
            tokens.write(piece.ids)
            offsets.write((total + np.cumsum(piece.lengths)).astype(OFFSET_TYPE).tobytes())
            documents, total = documents + len(piece.lengths), total + sum(piece.lengths)
            counts.update(piece.counts)
    return {**{key: path.name for key, path in files.items()}, "documents": documents, "tokens": total}, counts
