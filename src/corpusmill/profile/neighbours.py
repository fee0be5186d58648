"""The characters around the candidates. Few are ever judged, so the shards' samples wait on disk until then."""

import os
from collections.abc import Iterator
from typing import IO

import msgspec
import numpy as np

from corpusmill.profile.counts import pack, unpack
from corpusmill.profile.spans import Array, ranges
from corpusmill.profile.tally import Packed

SAMPLE_SIZE = 400  # enough to measure an entropy

_decode = msgspec.msgpack.Decoder(tuple[Packed, Packed, Packed]).decode


def evenly(starts: Array, lengths: Array, sizes: Array) -> Array:
    """For each span, `sizes` places spread over it."""
    steps = ranges(np.zeros_like(sizes), sizes)
    places: Array = np.repeat(starts, sizes) + steps * np.repeat(lengths, sizes) // np.repeat(sizes, sizes)
    return places


class Neighbours:
    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._sizes: list[int] = []

    def add(self, serials: Array, counts: Packed, pairs: Packed) -> None:
        """One shard's candidates by their serial numbers, with their counts and their samples."""
        self._scratch.seek(0, os.SEEK_END)
        self._sizes.append(self._scratch.write(msgspec.msgpack.encode((pack(serials), counts, pairs))))

    def sample(self, serials: Array) -> list[tuple[str, str]]:
        """For each candidate, characters from before it and from after it, over all shards."""
        rows = np.full(serials.max(initial=0) + 2, -1, np.int32)
        rows[serials] = np.arange(len(serials))
        totals, samples = np.zeros(len(serials), np.int64), np.zeros((len(serials), SAMPLE_SIZE), np.uint64)
        for theirs, counts, pairs in self._shards():
            found = rows.take(theirs, mode="clip")
            wanted, sizes = np.flatnonzero(found >= 0), np.minimum(counts.astype(np.intp), SAMPLE_SIZE)
            found, offsets = found.take(wanted).astype(np.intp), (np.cumsum(sizes) - sizes).take(wanted)
            before = totals.take(found)
            totals[found] = after = before + counts.take(wanted)
            # What was there and what is new each keep a share in proportion to their counts.
            filled = np.minimum(after, SAMPLE_SIZE)
            kept = filled * before // after
            _thin(samples, found, np.minimum(before, SAMPLE_SIZE), kept)
            new = pairs.reshape(-1, 2).take(evenly(offsets, sizes.take(wanted), filled - kept), 0)
            samples.put(ranges(found * SAMPLE_SIZE + kept, filled - kept), new.astype("<u4").view(np.uint64))
        texts = (row[:total].tobytes().decode("utf-32-le") for row, total in zip(samples, totals, strict=True))
        return [(text[::2], text[1::2]) for text in texts]

    def _shards(self) -> Iterator[Iterator[Array]]:
        self._scratch.seek(0)
        return (map(unpack, _decode(self._scratch.read(size))) for size in self._sizes)


def _thin(samples: Array, rows: Array, lengths: Array, sizes: Array) -> None:
    """Leave at the start of each row `sizes` entries, spread evenly over its first `lengths`."""
    moves = np.flatnonzero(lengths - sizes > 1)  # to drop one is to drop the last
    rows = rows.take(moves)
    cases, case_of_row = np.unique((lengths << 16 | sizes).take(moves), return_inverse=True)
    picks = np.arange(SAMPLE_SIZE) * (cases[:, None] >> 16) // np.maximum(cases[:, None] & 0xFFFF, 1)
    places = picks.take(case_of_row, 0)
    places += rows[:, None] * SAMPLE_SIZE
    samples[rows] = samples.take(places, mode="clip")
