"""Lines of UTF-8, picked out without an object for each."""

import numpy as np

from corpusmill.profile.spans import LINE_END, Array, ranges


def line_spans(text: bytes) -> tuple[Array, Array]:
    """Where each line starts, and its length with the line break."""
    bounds = np.concatenate([[0], np.flatnonzero(np.frombuffer(text, np.uint8) == LINE_END) + 1])
    return bounds[:-1], bounds[1:] - bounds[:-1]


def gather(text: bytes | bytearray, starts: Array, lengths: Array) -> bytes:
    return np.frombuffer(text, np.uint8).take(ranges(starts, lengths)).tobytes()
