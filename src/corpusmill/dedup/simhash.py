"""SimHash: a fingerprint in which two texts differ by fewer bits the more n-grams they share."""

import math
from random import Random

import numpy as np
from numpy.typing import NDArray

from corpusmill.dedup.hashing import Hashes, Indexes, band_keys, distinct, mix

Fingerprints = NDArray[np.uint8]

BYTES = 32
_BITS = 8 * BYTES
_BANDS = 64
_BATCH = 50_000  # n-grams; their votes fit in 16 bits


def simhash(hashes: Hashes, starts: Indexes) -> Fingerprints:
    """One row of `BYTES` for each text."""
    salts = np.arange(BYTES // 8, dtype=np.uint64)
    rows = []
    for own in map(distinct, np.split(hashes, starts[1:])):
        votes = np.zeros(_BITS, np.int64)
        for start in range(0, len(own), _BATCH):
            words = mix(own[start : start + _BATCH, None] + salts)
            votes += np.unpackbits(words.view(np.uint8), axis=1).sum(axis=0, dtype=np.uint16)
        rows.append(np.packbits(2 * votes > len(own)))
    return np.array(rows)


def _flip_chance(similarity: float) -> float:
    """Of each bit, between two texts of one length whose n-grams overlap by this much."""
    return math.acos(2 * similarity / (1 + similarity)) / math.pi


def max_distance(similarity: float) -> float:
    """In bits: four standard deviations beyond what such a pair is expected to differ by."""
    chance = _flip_chance(similarity)
    return _BITS * chance + 4 * math.sqrt(_BITS * chance * (1 - chance))


def distance(first: bytes, second: bytes) -> int:
    return (int.from_bytes(first) ^ int.from_bytes(second)).bit_count()


def simhash_keys(fingerprints: Fingerprints, similarity: float) -> Hashes:
    """Keys made of samples of the bits, as long as still lets nearly all pairs at this similarity share one."""
    agreement = 1 - _flip_chance(similarity)
    rows = next(rows for rows in range(32, 0, -1) if (1 - agreement**rows) ** _BANDS <= 0.005)
    draw = Random(0)
    places = [place for _ in range(_BANDS) for place in draw.sample(range(_BITS), rows)]
    return band_keys(np.unpackbits(fingerprints, axis=1)[:, places].astype(np.uint32), rows)
