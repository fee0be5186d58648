"""Character n-grams, and the MinHash keys under which similar texts meet.

Characters, not words: Chinese has no spaces to split on.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.int64]
Signatures = NDArray[np.uint32]

WIDTH = 5
PERMUTATIONS = 128
_PRIME = np.uint64(0x100000001B3)


def mix(values: Hashes) -> Hashes:
    """Scatter the bits (the SplitMix64 finaliser)."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def rolling(symbols: Hashes, width: int) -> Hashes:
    """A hash of each run of `width` symbols."""
    count = max(len(symbols) - width + 1, 0)
    hashes = symbols[:count].copy()
    for offset in range(1, width):
        hashes *= _PRIME
        hashes += symbols[offset : offset + count]
    return mix(hashes)


@cache
def _is_letter() -> NDArray[np.bool_]:
    return np.array([chr(point).isalnum() for point in range(0xFFFF)] + [True])


def ngrams(texts: Sequence[str], width: int = WIDTH) -> tuple[Hashes, Indexes]:
    """The n-grams of all texts' letters and digits, and where each text's begin. Every text has at least one."""
    # A text's last n-grams run into the padding, so that none spans two texts.
    padding = "\0" * width
    joined = "".join(text.lower().replace("\0", "") + padding for text in texts)
    points = np.frombuffer(joined.encode("utf-32-le"), np.uint32)
    points = points[_is_letter()[np.minimum(points, 0xFFFF)] | (points == 0)]
    pads = np.flatnonzero(points == 0).reshape(-1, width)
    opens = points != 0
    opens[pads[:, 0]] = np.diff(pads[:, 0], prepend=-width) == width  # a text without letters keeps one
    hashes = rolling(points.astype(np.uint64), width)
    ends = np.cumsum(opens)[pads[:, 0]]
    return hashes[opens[: len(hashes)]], np.concatenate([[0], ends[:-1]]).astype(np.int64)


def minhash(hashes: Hashes, starts: Indexes) -> Signatures:
    """One row of `PERMUTATIONS` minima for each text."""
    factors = mix(np.arange(1, PERMUTATIONS + 1, dtype=np.uint64)).astype(np.uint32) | np.uint32(1)
    narrow = hashes.astype(np.uint32)
    permuted = np.empty_like(narrow)
    signatures = np.empty((PERMUTATIONS, len(starts)), np.uint32)
    for row, factor in zip(signatures, factors, strict=True):
        np.minimum.reduceat(np.multiply(narrow, factor, out=permuted), starts, out=row)
    return signatures.T


def rows_per_band(similarity: float) -> int:
    """The longest bands at which 99% of the pairs at this similarity still share one."""
    found = (rows for rows in range(16, 1, -1) if (1 - similarity**rows) ** (PERMUTATIONS // rows) <= 0.01)
    return next(found, 1)


def band_keys(signatures: Signatures, rows: int) -> Hashes:
    """For each text, a hash of each band of `rows` values. Texts that share a key are candidates."""
    count = signatures.shape[1] // rows
    bands = signatures[:, : count * rows].reshape(len(signatures), count, rows).astype(np.uint64)
    keys = np.tile(np.arange(count, dtype=np.uint64) + np.uint64(rows << 8), (len(signatures), 1))
    for row in range(rows):
        keys = mix(keys * _PRIME + bands[:, :, row])
    return keys


def jaccard(first: Sequence[str], second: Sequence[str]) -> float:
    """The exact overlap of two documents, each given as its blocks' texts."""
    # Long texts share most short n-grams by chance: there are only 100,000 runs of five digits.
    width = WIDTH if sum(map(len, first)) < 20_000 else 2 * WIDTH
    ours, theirs = (distinct(ngrams(texts, width)[0]) for texts in (first, second))
    shared = len(np.intersect1d(ours, theirs, assume_unique=True))
    return shared / (len(ours) + len(theirs) - shared)


def distinct(hashes: Hashes) -> Hashes:
    ordered = np.sort(hashes)
    return np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))
