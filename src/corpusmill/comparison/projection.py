"""Documents of both versions as points, along the first two principal components of their vectors."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from corpusmill.comparison.documents import Split
from corpusmill.comparison.ngrams import is_telling, words_of
from corpusmill.report.sampling import largest

Vectors = NDArray[np.float32]

POINTS = {"shared": 700, "gone": 300, "come": 300}  # the few that changed must not be lost among the rest

_CHARS = 2000
_BUCKETS = 2**13
_END_WORDS = 4
_FLAT = 1e-6  # less variance than this is rounding


class Point(NamedTuple):
    group: str
    source: str
    x: float  # from 0 to 1
    y: float


class Axis(NamedTuple):
    variance: float  # the share of the whole
    low: list[str]  # words that mark each end
    high: list[str]


class Projection(NamedTuple):
    points: list[Point]
    axes: list[Axis]


def project(split: Split, embedding_model: str = "") -> Projection:
    chosen = [(group, one) for group, most in POINTS.items() for one in getattr(split, group).sample[:most]]
    if not chosen:
        return Projection([], [])
    texts = [document.text[:_CHARS] for _, document in chosen]
    weights = tf_idf(texts)
    if embedding_model:
        from corpusmill.comparison.embeddings import embed

        vectors = embed(texts, embedding_model)
    else:
        vectors = hashed(weights)
    places, variances = principal_components(vectors)
    spread = np.ptp(places, axis=0)
    scaled = np.where(spread > 0, (places - places.min(axis=0)) / np.where(spread > 0, spread, 1), 0.5)
    points = [Point(group, one.source, x, y) for (group, one), (x, y) in zip(chosen, scaled.tolist(), strict=True)]
    return Projection(points, [_axis(weights, places[:, n].tolist(), variances[n]) for n in range(2)])


def tf_idf(texts: Sequence[str]) -> list[dict[str, float]]:
    """Of unit length, with logarithmic term frequency."""
    counts = [Counter(words_of(text)) for text in texts]
    holders = Counter(word for own in counts for word in own)
    weights = [{w: (1 + log(n)) * log((1 + len(texts)) / holders[w]) for w, n in own.items()} for own in counts]
    lengths = (sum(value**2 for value in own.values()) ** 0.5 for own in weights)
    return [{word: value / length for word, value in own.items()} for own, length in zip(weights, lengths, strict=True)]


def hashed(weights: Sequence[dict[str, float]]) -> Vectors:
    """A hash bit gives each word a sign, so that collisions cancel out."""
    vectors = np.zeros((len(weights), _BUCKETS), np.float32)
    for row, own in enumerate(weights):
        codes = np.array([xxh32_intdigest(word.encode()) for word in own], np.int64)
        np.add.at(vectors[row], (codes >> 1) % _BUCKETS, np.where(codes & 1, 1, -1) * list(own.values()))
    return vectors


def principal_components(vectors: Vectors) -> tuple[NDArray[np.float64], list[float]]:
    """Each row's place along the first two, and their shares of the variance."""
    centred = vectors - vectors.mean(axis=0)
    values, directions = np.linalg.eigh((centred @ centred.T).astype(np.float64))  # rows are fewer than columns
    places, shares = np.zeros((len(vectors), 2)), [0.0, 0.0]
    for axis, (value, direction) in enumerate(zip(values[:-3:-1], directions.T[:-3:-1], strict=True)):
        if value > _FLAT:
            sign = np.sign(direction[np.abs(direction).round(4).argmax()])  # the solver may give either
            places[:, axis], shares[axis] = sign * direction * value**0.5, float(value / values.sum())
    return places, shares


def _axis(weights: Sequence[dict[str, float]], places: Sequence[float], variance: float) -> Axis:
    pull: defaultdict[str, float] = defaultdict(float)
    for own, place in zip(weights, places, strict=True):
        for word, weight in own.items():
            pull[word] += weight * place
    ends = ({w: round(sign * v, 4) for w, v in pull.items() if is_telling(w) and sign * v > _FLAT} for sign in (-1, 1))
    return Axis(variance, *(largest(end, _END_WORDS) for end in ends))
