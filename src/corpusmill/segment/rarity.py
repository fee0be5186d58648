"""How rare a word is, by jieba's fixed table. The table stays bytes, as few of its 270,000 lines are ever asked for."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from corpusmill.segment.dictionary import Array, jieba_file
from corpusmill.segment.heads import SLACK, Heads

UNKNOWN_IDF = 11.95  # the median of the table, which jieba too gives to words that it lacks

_PLACE = np.uint64((1 << 24) - 1)  # the bits of an entry, below its word's hash, that say where the word's line starts


def _hashes(text: bytes, starts: Array, lengths: Array) -> Array:
    return Heads.of(text, starts, lengths).hashes() & ~_PLACE


@cache
def _table() -> tuple[bytes, Array]:
    """Lines of a word, a space and a number; and an entry for each, in order."""
    text = b"".join([jieba_file("analyse/idf.txt").read_bytes().rstrip(), b"\n", SLACK])
    gaps = np.flatnonzero(np.frombuffer(text, np.uint8, len(text) - len(SLACK)) <= ord(" "))
    starts = np.append(0, gaps[1:-1:2] + 1)
    entries = _hashes(text, starts, gaps[::2] - starts) | starts.astype(np.uint64)
    entries.sort()
    return text, entries


def idfs(words: Sequence[str], unlisted: float = UNKNOWN_IDF) -> list[float]:
    if not words:
        return []
    text, entries = _table()
    spellings = [word.encode(errors="surrogatepass") for word in words]
    lengths = np.fromiter(map(len, spellings), np.intp)
    hashes = _hashes(b"".join([*spellings, SLACK]), np.cumsum(lengths) - lengths, lengths)
    places = np.searchsorted(entries, hashes)
    found, pending = [unlisted] * len(words), np.arange(len(words))
    while len(pending := pending.compress(places.take(pending) < len(entries))):  # once for each entry of one hash
        held = entries.take(places.take(pending))
        alike = held & ~_PLACE == hashes.take(pending)
        pending = pending.compress(alike)
        for index, start in zip(pending.tolist(), (held.compress(alike) & _PLACE).tolist(), strict=True):
            word, _, number = text[start : text.index(b"\n", start)].partition(b" ")
            if word == spellings[index]:
                found[index] = float(number)
        places += 1
    return found
