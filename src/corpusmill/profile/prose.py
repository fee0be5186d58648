"""A shard's sentences as one text, with the spans of their tokens."""

import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain, compress

import numpy as np

from corpusmill.core.text import has_han
from corpusmill.profile.spans import Array, Text

ALPHA, ALNUM, HAN, VISIBLE, SYMBOL, NEVER_INSIDE = (np.uint8(1 << bit) for bit in range(6))

_SENTENCES_AT_ONCE = 32  # the segmenter is quickest on a page or so
_PUNCTUATION = frozenset("，。、；：？！“”‘’（）《》〈〉「」『』【】…—–·,.;:?!'\"()-/%")
# No term has one of these as a token of its own, and leaving them out spares most of the counting.
_NEVER_INSIDE = frozenset(
    "的了是在和与或及把被将从向由以于而但并则也都就还该其此这那"
    "我你您他她它们吗呢吧啊呀之个第等为对有会要请如若即已又很最更各每所到"
)


@cache
def _traits(code: int) -> int:
    character = chr(code)
    visible = not character.isspace()
    symbol = visible and unicodedata.category(character)[0] in "PSC" and character not in _PUNCTUATION
    found = character.isalpha(), character.isalnum(), has_han(character), visible, symbol, character in _NEVER_INSIDE
    return sum(flag << bit for bit, flag in enumerate(found))


class Prose(Text):
    """Each sentence ends in a line break of its own."""

    def __init__(self, sentences: list[str], cut: Callable[[str, bool], list[str]]) -> None:
        super().__init__("\n".join([*sentences, ""]))
        codes = self.codes.astype(np.intp)
        uses = np.bincount(codes)
        used = np.flatnonzero(uses > 0)
        self.traits_by_code = np.zeros(len(uses), np.uint8)
        self.traits_by_code[used] = list(map(_traits, used.tolist()))
        self.traits = self.traits_by_code.take(codes)

        lengths = np.fromiter(map(len, sentences), np.intp, len(sentences)) + 1
        self.sentence_starts = np.append(0, np.cumsum(lengths))
        chinese = np.bitwise_or.reduceat(self.traits, self.sentence_starts[:-1]) & HAN > 0
        in_chinese = np.repeat(chinese, lengths)
        lengths = token_lengths(list(compress(sentences, chinese.tolist())), cut)
        starts = np.flatnonzero(in_chinese).take(np.cumsum(lengths) - lengths)
        self.chinese = starts, starts + lengths  # every token of the sentences that hold Han, marks too
        edges = np.flatnonzero(np.diff(self.has(ALNUM) & ~in_chinese, prepend=False))
        self.spaced = edges[::2], edges[1::2]  # the words of the others

    def has(self, trait: np.uint8) -> Array:
        flags: Array = self.traits & trait > 0
        return flags

    def wholly(self, trait: np.uint8, starts: Array, ends: Array) -> Array:
        """Whether all of each span's characters have the trait."""
        others = np.zeros(len(self.codes) + 1, np.int32)
        np.cumsum(~self.has(trait), dtype=np.int32, out=others[1:])
        whole: Array = others.take(starts) == others.take(ends)
        return whole


def token_lengths(sentences: list[str], cut: Callable[[str, bool], list[str]]) -> Array:
    """Those of the sentences end to end, with a line break after each."""
    steps = range(0, len(sentences), _SENTENCES_AT_ONCE)
    pages = ("\n".join([*sentences[start : start + _SENTENCES_AT_ONCE], ""]) for start in steps)
    # No guessing: an unknown word falls into pieces, where it is found.
    return np.fromiter(map(len, chain.from_iterable(cut(page, False) for page in pages)), np.intp)
