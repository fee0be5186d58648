"""The tokens of `rjieba.cut(text, hmm=False)`, in about half its time for a long text."""

import re
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpusmill.segment.dictionary import PLANE, Array
from corpusmill.segment.route import choose_words
from corpusmill.segment.trie import WORDS, jieba_trie

Cut = Callable[[str, bool], list[str]]

UNLISTED = WORDS
_LEAST_CHARS = 30_000  # so that a small project never builds the trie
_LEAST_CHARS_ONCE_BUILT, _LEAST_CHARS_OF_LAST = 5000, 1_500_000
# Both end with a sentence. rjieba is quickest on a page or so, and NumPy on arrays that fit the processor's cache.
_PAGE, _SHEAF = (re.compile(rf"(?s).{{1,{size}}}[^\n。]*[\n。]?") for size in (1000, 120_000))
_CLAUSE_END = re.compile(r"[\n，。]|\Z")
_IS_ALNUM = np.array([chr(code).isalnum() for code in range(128)] + [False])


class Segments(NamedTuple):
    bounds: Array  # where each token starts, and then the text's end
    words: Array  # below `UNLISTED`, a number that stands for one spelling in all texts of this process


def segment(text: str, is_last: bool = False) -> Segments:
    """`is_last` says that no other text will share the cost of building the trie."""
    if jieba_trie.cache_info().currsize:
        least = min(_LEAST_CHARS, _LEAST_CHARS_ONCE_BUILT)
    else:
        least = _LEAST_CHARS_OF_LAST if is_last else _LEAST_CHARS
    if len(text) < least:
        return plain_segments(text)
    starts, words = [], []
    for sheaf in _SHEAF.finditer(text):
        own_starts, own_words = _cut(sheaf[0])
        starts.append(own_starts + sheaf.start())
        words.append(own_words)
    return Segments(np.concatenate([*starts, [len(text)]]), np.concatenate(words))


def _cut(text: str) -> tuple[Array, Array]:
    """Each token's start and its word."""
    codes = np.minimum(np.frombuffer(f"{text}\0".encode("utf-32-le"), "<u4"), PLANE - 1).astype(np.intp)
    matches = jieba_trie().match(codes)
    chosen, doubts = choose_words(matches)
    cuts, words = np.ones(len(codes), bool), codes  # the number of a lone character is its code
    words[words == PLANE - 1] = UNLISTED
    inside, ends = matches.starts.take(chosen), matches.ends.take(chosen)
    words[inside] = matches.words.take(chosen)
    while len(inside):
        inside += 1
        cuts[inside] = False
        longer = np.flatnonzero(inside + 1 < ends)
        inside, ends = inside.take(longer), ends.take(longer)

    # Lone ASCII letters and digits run together, as do the two halves of a Windows line end.
    loose = _IS_ALNUM.take(words, mode="clip") & cuts
    joined = loose[:-1] & loose[1:]
    if "\r" in text:
        joined |= (words[:-1] == ord("\r")) & (words[1:] == ord("\n"))
    cuts[1:] &= ~joined
    words[:-1][joined] = UNLISTED
    _settle(text, matches.starts.take(doubts).tolist(), cuts, words)
    starts = np.flatnonzero(cuts[:-1])
    return starts, words.take(starts)


def plain_segments(text: str, cut: Cut | None = None) -> Segments:
    """By rjieba itself or by the `cut` of a dictionary with more words."""
    import rjieba

    cut = cut or rjieba.cut
    tokens = chain.from_iterable(cut(page, False) for page in _PAGE.findall(text))
    bounds = np.cumsum(np.fromiter(chain([0], map(len, tokens)), np.intp))
    return Segments(bounds, np.full(len(bounds) - 1, UNLISTED))


def _settle(text: str, doubts: list[int], cuts: Array, words: Array) -> None:
    """Let rjieba cut each clause that holds a doubtful place."""
    end = 0
    for place in doubts:
        if place >= end:
            start = max(end, *(text.rfind(mark, end, place) + 1 for mark in "\n，。"))
            found = _CLAUSE_END.search(text, place)
            end = found.end() if found else len(text)
            cuts[start:end], words[start:end] = False, UNLISTED
            cuts[start + plain_segments(text[start:end]).bounds] = True
