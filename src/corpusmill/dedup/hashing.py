"""Character n-grams, and the MinHash keys under which similar texts meet.

Characters, not words: Chinese has no spaces to split on.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[Any]
Hashes = NDArray[np.uint64]
Indexes = NDArray[np.int64]
Signatures = NDArray[np.uint32]

WIDTH = 5
PERMUTATIONS = 128
_PRIME = np.uint64(0x100000001B3)
_LEFT_OUT, _ODD = 0x110000, 0x110001  # no code points


def mix(values: Hashes) -> Hashes:
    """Scatter the bits (the SplitMix64 finaliser)."""
    shifted = values >> np.uint64(30)
    mixed = values ^ shifted
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    mixed ^= np.right_shift(mixed, np.uint64(27), out=shifted)
    mixed *= np.uint64(0x94D049BB133111EB)
    mixed ^= np.right_shift(mixed, np.uint64(31), out=shifted)
    return mixed


def rolling(symbols: Hashes, width: int) -> Hashes:
    """A number for each run of `width` symbols. It tells runs apart, but only looks random after `mix`."""
    hashes, covered = symbols, 1
    for digit in f"{width:b}"[1:]:  # two runs in a row make one of twice the width
        hashes, covered = _extended(hashes, hashes[covered:], covered), 2 * covered
        if digit == "1":
            hashes, covered = _extended(hashes, symbols[covered:], 1), covered + 1
    return hashes


def _extended(heads: Hashes, tails: Hashes, tail_width: int) -> Hashes:
    joined = heads[: len(tails)] * np.uint64(pow(int(_PRIME), tail_width, 2**64))
    joined += tails
    return joined


@cache
def _is_kept() -> NDArray[np.bool_]:
    """By code point: letters, digits, the padding, and all beyond the basic plane."""
    kept: NDArray[np.bool_] = np.strings.isalnum(np.arange(0x10000, dtype="<u4").view("<U1"))
    kept[[0, -1]] = True
    return kept


@cache
def _lower_case() -> NDArray[np.uint32]:
    """By code point of the basic plane: its lower case, `_LEFT_OUT`, or `_ODD` where no table can tell."""
    points = np.arange(0x10000, dtype="<u4")
    odd = [ord("İ"), ord("Σ"), *range(0xD800, 0xE000), 0xFFFF]  # İ becomes two, and Σ goes by its place in the word
    points[odd] = 0
    lower = np.frombuffer(points.tobytes().decode("utf-32-le").lower().encode("utf-32-le"), "<u4")
    table = np.where(_is_kept()[lower], lower, np.uint32(_LEFT_OUT))
    table[odd] = _ODD
    return table


def _kept_points(text: str) -> NDArray[np.uint32]:
    """The code points of `text` that count, in lower case."""
    points = _lower_case().take(np.frombuffer(text.encode("utf-32-le"), "<u4"), mode="clip")
    if points.max(initial=0) < _ODD:
        return points.compress(points != _LEFT_OUT)
    points = np.frombuffer(text.lower().encode("utf-32-le"), "<u4")
    return points.compress(_is_kept().take(points, mode="clip"))


def _runs(texts: Sequence[str], width: int) -> tuple[Hashes, Indexes]:
    # A text's last n-grams run into the padding, so that none spans two texts.
    padding = "\0" * width
    points = _kept_points(padding.join([text.replace("\0", "") for text in texts]) + padding * 2)
    ends = (points == 0).nonzero()[0][:-width:width]
    starts = np.concatenate([[0], ends[:-1] + width])
    runs = rolling(points.astype(np.uint64), width)[:-1]
    # Those that open in the padding repeat the text's first, which is quicker than taking them out.
    runs[ends[:, None] + np.arange(width)] = np.where(ends > starts, runs[starts], 0)[:, None]
    return runs, starts


def ngrams(texts: Sequence[str], width: int = WIDTH) -> tuple[Hashes, Indexes]:
    """The n-grams of all texts' letters and digits, and where each text's begin. Every text has one, and repeats it."""
    runs, starts = _runs(texts, width)
    return mix(runs), starts


@cache
def _steps(permutations: range) -> list[NDArray[np.uint32]]:
    """A permutation multiplies by an odd factor. These lead from each to the next, so that one array serves all."""
    factors = (mix(np.array(permutations, np.uint64) + np.uint64(1)).astype(np.uint32) | np.uint32(1)).tolist()
    return [np.array(factor * pow(last, -1, 2**32) % 2**32, np.uint32) for last, factor in pairwise([1, *factors])]


def minhash(hashes: Hashes, starts: Indexes, permutations: range = range(PERMUTATIONS)) -> Signatures:
    """For each text, a row with its minimum under each of the permutations."""
    permuted = hashes.astype(np.uint32)
    signatures = np.empty((len(permutations), len(starts)), np.uint32)
    for row, step in zip(signatures, _steps(permutations), strict=True):
        permuted *= step
        np.minimum.reduceat(permuted, starts, out=row)
    return signatures.T


def rows_per_band(similarity: float) -> int:
    """The longest bands at which 99% of the pairs at this similarity still share one."""
    found = (rows for rows in range(16, 1, -1) if (1 - similarity**rows) ** (PERMUTATIONS // rows) <= 0.01)
    return next(found, 1)


def band_keys(signatures: Signatures, rows: int) -> Hashes:
    """For each text, a hash of each band of `rows` values. Texts that share a key are candidates."""
    count = signatures.shape[1] // rows
    bands = signatures[:, : count * rows].reshape(len(signatures), count, rows)
    keys = np.tile(np.arange(count, dtype=np.uint64) + np.uint64(rows << 8), (len(signatures), 1))
    for row in range(rows):
        keys *= _PRIME
        keys += bands[:, :, row]
        keys = mix(keys)
    return keys


def jaccard(first: Sequence[str], second: Sequence[str]) -> float:
    """The exact overlap of two documents, each given as its blocks' texts."""
    # Long texts share most short n-grams by chance: there are only 100,000 runs of five digits.
    width = WIDTH if sum(map(len, first)) < 20_000 else 2 * WIDTH
    runs, starts = _runs([*first, *second], width)
    ours, theirs = map(distinct, np.split(runs, [starts[len(first)]]))
    merged = np.sort(np.concatenate([ours, theirs]), kind="stable")  # which finds that each half is in order
    both = int(np.count_nonzero(merged[1:] == merged[:-1]))
    return both / (len(merged) - both)


def distinct(hashes: Hashes) -> Hashes:
    ordered = np.sort(hashes)
    return ordered.compress(opens_run(ordered))


def opens_run(values: Table) -> NDArray[np.bool_]:
    """Which values differ from the one before them."""
    opens = np.ones(len(values), bool)
    opens[1:] = values[1:] != values[:-1]
    return opens
