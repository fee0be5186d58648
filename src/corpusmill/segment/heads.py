"""Spans of a text's bytes as whole numbers, so that NumPy can hash and compare them."""

from typing import NamedTuple

import numpy as np

from corpusmill.segment.dictionary import Array

MIX = np.uint64(0x9E3779B97F4A7C15)
HEAD_BYTES = 16
SLACK = bytes(HEAD_BYTES)  # must follow a text, so that its last span can be read like any other

_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Heads(NamedTuple):
    """The first `HEAD_BYTES` of each span, filled up with zeros."""

    first: Array
    second: Array

    @classmethod
    def of(cls, text: bytes, starts: Array, lengths: Array) -> "Heads":
        eights: Array = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
        second, longer = np.zeros(len(starts), np.uint64), np.flatnonzero(lengths > 8)
        second[longer] = eights[starts.take(longer) + 8] & _FIRST_BYTES.take(lengths.take(longer) - 8, mode="clip")
        return cls(eights[starts] & _FIRST_BYTES.take(lengths, mode="clip"), second)

    def hashes(self) -> Array:
        hashes: Array = (self.first * MIX + self.second) * MIX
        return hashes
