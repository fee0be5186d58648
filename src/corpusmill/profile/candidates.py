"""Runs of tokens that may be one word, with the characters seen on either side of them."""

import re
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corpusmill.core.text import HAN

_MAX_CHARS = 6
_MAX_TOKENS = 4
_KEPT_NEIGHBOURS = 400  # enough to measure an entropy
_HAN_WORD = re.compile(f"[{HAN}]+")
# No term has one of these as a token of its own, and leaving them out spares most of the counting.
_NEVER_INSIDE = frozenset(
    "的了是在和与或及把被将从向由以于而但并则也都就还该其此这那"
    "我你您他她它们吗呢吧啊呀之个第等为对有会要请如若即已又很最更各每所到"
)


class Neighbours(Struct, array_like=True):
    count: int
    left: str
    right: str

    def add(self, other: "Neighbours") -> None:
        """Each side keeps a sample in proportion to its count."""
        total = self.count + other.count
        mine = _KEPT_NEIGHBOURS * self.count // total if total > _KEPT_NEIGHBOURS else self.count
        self.left = _thin(self.left, mine) + _thin(other.left, _KEPT_NEIGHBOURS - mine)
        self.right = _thin(self.right, mine) + _thin(other.right, _KEPT_NEIGHBOURS - mine)
        self.count = total


def find_candidates(tokens: list[str]) -> dict[str, Neighbours]:
    """Runs that a shard has at least twice. The first and the last token must be line breaks."""
    numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    ids = np.fromiter(map(numbers.__getitem__, tokens), np.int64, len(tokens))
    usable = np.array([token not in _NEVER_INSIDE and bool(_HAN_WORD.fullmatch(token)) for token in numbers], bool)[ids]
    firsts, lasts = (code_points("".join([token[end] for token in numbers]))[ids] for end in (0, -1))
    found: dict[str, Neighbours] = {}
    starts = np.flatnonzero(usable)
    runs = ids[starts]
    for length in range(2, _MAX_TOKENS + 1):
        # Only a run that repeats can be the start of a longer one that does.
        goes_on = usable[starts + length - 1]
        starts = starts[goes_on]
        _, runs, counts = np.unique(
            runs[goes_on] * len(numbers) + ids[starts + length - 1], return_inverse=True, return_counts=True
        )
        repeats = np.flatnonzero(counts[runs] >= 2)
        grouped = repeats[np.argsort(runs[repeats], kind="stable")]
        starts, runs = starts[grouped], runs[grouped]
        left, right = (side.tobytes().decode("utf-32-le") for side in (lasts[starts - 1], firsts[starts + length]))
        for begin, end in pairwise([0, *np.cumsum(counts[counts >= 2]).tolist()]):
            word = "".join(tokens[starts[begin] : starts[begin] + length])
            if len(word) <= _MAX_CHARS:
                sides = (_thin(side[begin:end], _KEPT_NEIGHBOURS) for side in (left, right))
                found.setdefault(word, Neighbours(end - begin, *sides))
    return found


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _thin(characters: str, size: int) -> str:
    if len(characters) <= size:
        return characters
    return "".join([characters[index * len(characters) // size] for index in range(size)])
