"""The rule for text that goes round in a loop."""

import numpy as np
from numpy.typing import NDArray

from corpusmill.core.metrics import share
from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.params import FilterParams

_PHRASE_BYTES = 32  # about ten Han characters, or six English words
_STRETCH_BYTES = 16_384  # judged one at a time, so that a long book is no more repetitive than a page of it
_MIN_PHRASES = 100
_MIX = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x85EBCA77C2B2AE63], np.uint64)


def repetition(document: Document, params: FilterParams) -> Finding | None:
    """Prose in which most phrases have been said shortly before."""
    data = document.prose.encode()
    repeated = 0.0
    for start in range(0, len(data) - _PHRASE_BYTES, _STRETCH_BYTES):
        stretch = data[start : start + _STRETCH_BYTES]
        phrases = np.sort(_phrase_hashes(stretch))
        repeated += len(stretch) * int(np.count_nonzero(phrases[1:] == phrases[:-1])) / len(phrases)
    return above(share(repeated, len(data)), params.repetition.max_share, "repetition.max_share")


def _phrase_hashes(data: bytes) -> NDArray[np.uint64]:
    """A hash of the phrase at each position; in long text at one in eight, chosen by content so repeats agree."""
    count = len(data) - _PHRASE_BYTES + 1
    phrases = np.ndarray((count,), f"V{_PHRASE_BYTES}", data, strides=(1,))
    single = np.frombuffer(data, np.uint8)
    starts = ((single[:count] + single[1 : count + 1]) & 7 == 0).nonzero()[0]
    if len(starts) < _MIN_PHRASES:
        starts = np.arange(count)
    hashes: NDArray[np.uint64] = phrases[starts].view("<u8").reshape(-1, len(_MIX)) @ _MIX
    return hashes
