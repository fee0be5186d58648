"""Sums over consecutive stretches of an array."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_ALL_BITS = ~np.uint64(0)


class Stretches:
    """Items in consecutive groups. `bounds` are where each group starts, and then where the last one ends."""

    def __init__(self, bounds: Array) -> None:
        self.bounds, self.lengths = bounds, np.diff(bounds)
        self._words = bounds >> 6
        self._from_bound = _ALL_BITS << (bounds & 63).astype(np.uint64)

    @classmethod
    def closed_by(cls, closes: Array) -> Self:
        """`closes` marks the last item of each."""
        return cls(np.flatnonzero(np.concatenate([[True], closes[:-1], [True]])[: len(closes) + 1]))

    def total(self, values: Array) -> Array:
        """For each stretch, the sum of its whole numbers, or the count of its flags."""
        if values.dtype != bool:
            return self.reduce(np.add, values)
        # Flags are counted 64 at a time: adding them up one by one is several times slower.
        packed = np.zeros(len(values) // 64 + 1, "<u8")
        packed.view(np.uint8)[: (len(values) + 7) // 8] = np.packbits(values, bitorder="little")
        before = np.bitwise_count(packed).astype(np.int64).cumsum().take(self._words)
        before -= np.bitwise_count(packed.take(self._words) & self._from_bound)
        totals: Array = before[1:] - before[:-1]
        return totals

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        """For each stretch, its values combined by `operation`, or 0 if it has none."""
        results, filled = np.zeros(len(self.lengths), np.int64), np.flatnonzero(self.lengths > 0)
        results[filled] = operation.reduceat(values, self.bounds.take(filled), dtype=np.int64)
        return results

    def spread(self, values: Array) -> Array:
        """For each item, the value of its stretch."""
        return np.repeat(values, self.lengths)

    def select(self, chosen: Array) -> tuple["Stretches", Array]:
        """The stretches that `chosen` marks, end to end; and a mark for each item that is in one."""
        return Stretches(np.append(0, np.cumsum(self.lengths.compress(chosen)))), self.spread(chosen)
