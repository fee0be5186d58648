"""Text as the numbers of its tokens. A process describes each token once, however many shards use it."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import compress, count, islice

import numpy as np

from corpusmill.core.markers import MASK
from corpusmill.core.text import has_han
from corpusmill.quality.clumps import Clumps, Numbered
from corpusmill.quality.lexicon import FIELDS, FLAG_BITS, LINE_END, describe
from corpusmill.quality.stretches import Array
from corpusmill.segment.cutting import UNLISTED, segment

_CAPACITY = 300_000
_APART = "。"  # a token of its own, whatever stands beside it
_LATIN_TOKEN = re.compile(r" ?(\w+(?:'t\b|[./]\w+(?:[./]\w+)*)?|'(?:s|re|m|ve|ll|d)\b|[^ \t])")
_LATIN_JOINERS = "_'./"  # the marks that such a token can hold beside other characters
_CODE_WORD = re.compile(r"\w+|\n")
_INLINE_CODE = re.compile(r"(`[^`\n]{1,200}`)")
_LITERAL = re.compile(rf"({_INLINE_CODE.pattern[1:-1]}|https?://[!-~]+|{MASK.pattern})")
_STAND_INS = [f" x{number} " for number in range(1000)]  # enough to tell a repeat, and few enough to describe once


@cache
def simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


def _with_stand_ins(text: str, literal: re.Pattern[str]) -> str:
    parts = literal.split(text)
    parts[1::2] = [_STAND_INS[zlib.crc32(part.encode()) % len(_STAND_INS)] for part in parts[1::2]]
    return "".join(parts)


def _prepare(text: str, language: str) -> tuple[str, bool]:
    """The text to split, and whether it needs the segmenter."""
    if ("/" in text and "://" in text) or ("_" in text and "_MASKED]" in text):
        text = _with_stand_ins(text, _LITERAL)
    elif "`" in text:
        text = _with_stand_ins(text, _INLINE_CODE)
    if language in ("zh", "ja") or (not text.isascii() and has_han(text)):
        return simplifier()(text + LINE_END), True
    return text.replace("’", "'") + LINE_END, False


def _segment(text: str) -> list[str]:
    import rjieba

    # Without its guesser the segmenter leaves what is no word as single characters, which shows garbling.
    tokens: list[str] = rjieba.cut(text, False)
    return tokens


def split_tokens(text: str, language: str) -> list[str]:
    """Words and marks. Inline code, an address or a mask is one token, and the last line ends like the others."""
    if not text:
        return []
    text, unspaced = _prepare(text, language)
    return _segment(text) if unspaced else _LATIN_TOKEN.findall(text)


class Vocabulary:
    """Gives each token a number."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._rows = {field: np.zeros(1, width) for field, width in FIELDS.items()}  # number 0 is no token's
        self._tokens: dict[str, int] = defaultdict(count(1).__next__)
        self._spaced = Clumps(_LATIN_TOKEN, _LATIN_JOINERS, self._tokens)
        self._code = Clumps(_CODE_WORD, "_", self._tokens)
        self._by_word = np.zeros(UNLISTED + 1, np.int32)

    def _number(self, tokens: Iterable[str]) -> Array:
        return np.fromiter(map(self._tokens.__getitem__, tokens), np.intp)

    def number_texts(self, texts: Iterable[tuple[str, str]]) -> Numbered:
        """For each text and its language, the numbers of `split_tokens(text, language)`."""
        prepared = [_prepare(text, language) if text else ("", False) for text, language in texts]
        is_unspaced = np.array([unspaced for _, unspaced in prepared], bool)
        spaced = self._spaced.number([text for text, unspaced in prepared if not unspaced])
        segmented = self._number_unspaced([text for text, unspaced in prepared if unspaced])
        counts = np.zeros(len(prepared), np.intp)
        counts[is_unspaced], counts[~is_unspaced] = segmented.counts, spaced.counts
        numbers, is_segmented = np.empty(counts.sum(), np.intp), is_unspaced.repeat(counts)
        numbers[is_segmented], numbers[~is_segmented] = segmented.numbers, spaced.numbers
        return Numbered(numbers, counts)

    def _number_unspaced(self, texts: list[str]) -> Numbered:
        if not texts:
            return Numbered(*np.zeros((2, 0), np.intp))
        whole = _APART.join([*texts, ""])
        bounds, words = segment(whole)

        def look_up(tokens: Array) -> Array:
            spans = zip(bounds.take(tokens).tolist(), bounds.take(tokens + 1).tolist(), strict=True)
            return self._number([whole[start:end] for start, end in spans])

        # Only a word's first use and what the segmenter has no number for are ever cut out as strings.
        numbers = self._by_word.take(words)
        missing = np.flatnonzero(numbers == 0)
        is_unlisted = words.take(missing) == UNLISTED
        unlisted, new = missing.compress(is_unlisted), missing.compress(~is_unlisted)
        distinct, firsts = np.unique(words.take(new), return_index=True)
        self._by_word[distinct] = look_up(new.take(firsts))
        numbers[new], numbers[unlisted] = self._by_word.take(words.take(new)), look_up(unlisted)
        edges = np.searchsorted(bounds, np.cumsum([0, *(len(text) + 1 for text in texts)]))
        return Numbered(np.delete(numbers, edges[1:] - 1), np.diff(edges) - 1)

    def number_code(self, texts: Iterable[str]) -> Numbered:
        return self._code.number([text and text + LINE_END for text in texts])

    def rows(self) -> dict[str, Array]:
        """What is known of each token, by field and then by its number."""
        if new := list(islice(reversed(self._tokens), len(self._tokens) + 1 - len(self._rows["key"]))):
            self._rows = {field: np.append(self._rows[field], added) for field, added in describe(new[::-1]).items()}
        return self._rows

    def with_flag(self, tokens: list[str], flag: str) -> set[str]:
        numbers = self._number(tokens)
        return set(compress(tokens, (self.rows()["flags"].take(numbers) & FLAG_BITS[flag]).tolist()))

    def forget_if_full(self) -> None:
        if max(len(self._tokens), len(self._spaced), len(self._code)) > _CAPACITY:
            self._forget()


VOCABULARY = Vocabulary()
