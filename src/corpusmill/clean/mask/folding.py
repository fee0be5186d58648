"""A plain view of a text to search in, since code and file names reach the masks without being normalised."""

import re
from collections.abc import Sequence

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PLAIN = {
    **{wide: wide - 0xFEE0 for wide in (*range(0xFF10, 0xFF1A), *range(0xFF21, 0xFF3B), *range(0xFF41, 0xFF5B))},
    **str.maketrans("（）＋．＠＿－‐‑‒–—−\u00a0\u2009\u202f\u3000", "()+.@_-------    "),
}
_FOLDABLE = re.compile(f"[{''.join(map(chr, _PLAIN))}]+")
_HAS_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_NOT_PLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}{_INVISIBLE}]")
_BETWEEN_HAN = re.compile(r"(?<=[^\W\0-\x7f])(?=[^\W\0-\x7f])")  # the patterns have no other letters beyond ASCII


def spaced(words: str) -> str:
    """The pattern, also as forms pad it (电  话). No `[…]` in it may hold two Chinese characters."""
    return _BETWEEN_HAN.sub(" {0,8}+", words)


def fold(text: str) -> tuple[str, Sequence[int]]:
    """The view, and for each of its characters the place in `text`."""
    if text.isascii() or not _NOT_PLAIN.search(text):
        return text, range(len(text))
    text = _FOLDABLE.sub(lambda run: run[0].translate(_PLAIN), text)
    if not _HAS_INVISIBLE.search(text):
        return text, range(len(text))
    return _HAS_INVISIBLE.sub("", text), [place for place, char in enumerate(text) if char not in _INVISIBLE]
