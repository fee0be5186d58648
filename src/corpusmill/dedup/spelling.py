"""Hashes of texts as they are spelt, for many texts at once."""

from codecs import utf_16_le_encode
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

_SPACE = ord(" ")
_LAST_SPACE = 0x3000


@cache
def _plain_spaces() -> NDArray[np.uint16]:
    """By code unit: itself, or a plain space for any white space."""
    table = np.arange(0x10000, dtype="<u2")
    table[np.strings.isspace(np.arange(_LAST_SPACE + 1, dtype="<u4").view("<U1")).nonzero()] = _SPACE
    return table


class Spellings:
    def __init__(self, texts: list[str]) -> None:
        encoded = [utf_16_le_encode(text.strip())[0] for text in texts]
        self._units = np.frombuffer(b"".join(encoded), "<u2")
        self._bounds = np.array([0, *accumulate(map(len, encoded))]) // 2

    def hashes(self) -> list[int]:
        """The same for texts that differ only in their white space."""
        units = _plain_spaces().take(self._units, mode="wrap")
        is_space = units == _SPACE
        doubled = (is_space[1:] & is_space[:-1]).nonzero()[0]
        spelt = np.delete(units, doubled).tobytes()
        bounds = (self._bounds - doubled.searchsorted(self._bounds)) * 2
        return [xxh3_64_intdigest(spelt[start:end]) for start, end in pairwise(bounds.tolist())]

    def digit_hashes(self) -> list[int]:
        """Of each text's ASCII digits alone."""
        places = (self._units - np.uint16(ord("0")) < 10).nonzero()[0]
        digits, bounds = self._units[places].astype(np.uint8).tobytes(), places.searchsorted(self._bounds)
        return [xxh32_intdigest(digits[start:end]) for start, end in pairwise(bounds.tolist())]
