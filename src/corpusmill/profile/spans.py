"""A text as an array, in which a word is a span and a 64-bit key, so that no word needs an object of its own."""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LINE_END = ord("\n")

_BASE = 0xD6E8FEB86659FD93


@lru_cache(3)
def _powers(bits: int) -> tuple[Array, Array]:
    """The first 2 ** bits powers of the base and of its inverse, modulo 2 ** 64."""
    up, down = (np.cumprod(np.full(1 << bits, base, np.uint64)) for base in (_BASE, pow(_BASE, -1, 1 << 64)))
    return up, down


def ranges(starts: Array, lengths: Array) -> Array:
    """The places of several spans, end to end."""
    places: Array = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    places += np.arange(len(places))
    return places


class Text:
    def __init__(self, text: str) -> None:
        self.codes = np.frombuffer(text.encode("utf-32-le"), "<u4")

    @classmethod
    def from_lines(cls, lines: Iterable[str]) -> Self:
        return cls("\n".join([*lines, ""]))

    def line_spans(self) -> tuple[Array, Array]:
        ends = np.flatnonzero(self.codes == LINE_END)
        return np.append(0, ends + 1)[:-1], ends

    def lines(self, starts: Array, ends: Array) -> str:
        """Each span on a line of its own."""
        lengths = ends - starts + 1
        codes = self.codes.take(ranges(starts, lengths), mode="clip")
        codes[np.cumsum(lengths) - 1] = LINE_END
        return codes.tobytes().decode("utf-32-le")

    def keys(self, starts: Array, ends: Array) -> Array:
        """A polynomial hash of each span: the same for the same characters in any text, and never 0."""
        sums, inverses = self._hashing
        keys: Array = (sums.take(ends) - sums.take(starts)) * inverses.take(starts) << np.uint64(1) | np.uint64(1)
        return keys

    @cached_property
    def _hashing(self) -> tuple[Array, Array]:
        powers, inverses = _powers(max(len(self.codes).bit_length(), 20))
        sums = np.zeros(len(self.codes) + 1, np.uint64)
        np.multiply(self.codes, powers[: len(self.codes)], out=sums[1:])
        return np.cumsum(sums, out=sums), inverses
