"""A text as an array, in which a word is a span and a 64-bit key, so that no word needs an object of its own."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

LINE_END = ord("\n")

_BASE = 0xD6E8FEB86659FD93
_INVERSE = pow(_BASE, -1, 1 << 64)
_ROW_BITS = 11


@cache
def _row_of_powers(base: int) -> Array:
    return np.cumprod(np.full(1 << _ROW_BITS, base, np.uint64))


def _powers(base: int, rows: int) -> tuple[Array, Array]:
    """Powers of `base` modulo 2 ** 64, as the two factors of a grid, since one for each character would be large."""
    along = _row_of_powers(base)
    return np.cumprod(np.full(rows, along[-1])), along


def ranges(starts: Array, lengths: Array) -> Array:
    """The places of several spans, end to end."""
    places: Array = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    places += np.arange(len(places))
    return places


class Text:
    def __init__(self, text: str | Array) -> None:
        self.codes = np.frombuffer(text.encode("utf-32-le"), "<u4") if isinstance(text, str) else text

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
        lengths = ends - starts
        if 3 * lengths.sum() < len(self.codes):  # then copying them out is quicker than hashing the rest too
            ends = np.cumsum(lengths)
            return Text(self.codes.take(ranges(starts, lengths))).keys(ends - lengths, ends)
        sums, down, along = self._hashing
        keys: Array = sums.take(ends)
        keys -= sums.take(starts)
        keys *= down.take(starts >> _ROW_BITS)
        keys *= along.take(starts & len(along) - 1)
        return keys << np.uint64(1) | np.uint64(1)

    @cached_property
    def _hashing(self) -> tuple[Array, Array, Array]:
        """The running sums of each code times a power of the base, and the powers that undo a span's offset."""
        rows = (len(self.codes) >> _ROW_BITS) + 1
        sums, (down, along) = np.zeros((rows << _ROW_BITS) + 1, np.uint64), _powers(_BASE, rows)
        np.multiply(down[:, None], along, out=sums[1:].reshape(rows, -1))
        sums[1 : len(self.codes) + 1] *= self.codes
        return np.cumsum(sums, out=sums), *_powers(_INVERSE, rows)
