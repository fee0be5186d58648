"""The rule for text that goes round in a loop."""

import numpy as np

from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.params import FilterParams

_PHRASE_BYTES = 32  # about ten Han characters, or six English words
_STRETCH_BYTES = 16_384  # judged one at a time, so that a long book is no more repetitive than a page of it
_MIN_PHRASES = 100
_SLACK = 1.3  # a first look reads this many times what would clear a text without any repeat
_PHRASE, _QUARTER = np.dtype(f"V{_PHRASE_BYTES}"), np.dtype("<u8")
_MIX = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x85EBCA77C2B2AE63], np.uint64)
_EIGHTH = np.array(7, np.uint8)


def repetition(document: Document, params: FilterParams) -> Finding | None:
    """Prose in which most phrases have been said shortly before."""
    data, limit = document.prose.encode(), params.repetition.max_share
    part = _SLACK * (1 - limit)
    if len(data) <= _PHRASE_BYTES or (part < 1 and _repeated_share(data, part) <= limit):
        return None
    return above(_repeated_share(data, 1), limit, "repetition.max_share")


def _repeated_share(data: bytes, part: float) -> float:
    """Only the first `part` of each stretch is read. The phrases in the rest all count as repeats."""
    repeated = 0.0
    for start in range(0, len(data) - _PHRASE_BYTES, _STRETCH_BYTES):
        stretch = data[start : start + _STRETCH_BYTES]
        total, different = _count_phrases(stretch, part)
        repeated += len(stretch) * (total - different) / total
    return repeated / len(data)


def _count_phrases(data: bytes, part: float) -> tuple[int, int]:
    """A phrase starts at each position; in long text at one in eight, chosen by content so that repeats agree."""
    count = len(data) - _PHRASE_BYTES + 1
    phrases = np.ndarray(int(count * part), _PHRASE, data, 0, 1)
    single = np.frombuffer(data, np.uint8, count + 1)
    is_start = np.logical_not((single[:-1] + single[1:]) & _EIGHTH)
    total = int(np.count_nonzero(is_start))
    if total < _MIN_PHRASES:
        total, phrases = count, phrases.copy()
    else:
        phrases = phrases[is_start[: len(phrases)].nonzero()]
    hashes = np.ndarray((len(phrases), len(_MIX)), _QUARTER, phrases) @ _MIX
    hashes.sort()
    return total, int(np.count_nonzero(hashes[1:] != hashes[:-1])) + (len(hashes) > 0)
