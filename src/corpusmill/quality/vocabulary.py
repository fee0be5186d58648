"""Text as the numbers of its tokens. A process describes each token once, however many shards use it."""

import re
import struct
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise
from operator import itemgetter

import numpy as np

from corpusmill.core.markers import MASK
from corpusmill.core.text import has_han
from corpusmill.quality.lexicon import LINE_END, Token, describe
from corpusmill.quality.stretches import Array
from corpusmill.segment.cutting import UNLISTED, segment

FLAGS = Token._fields[4:]
ROW = np.dtype([("key", "u4"), ("word_class", "u2"), ("idf", "u2"), ("letters", "u4"), ("flags", "u2")])
NUMBER = np.dtype("u4")

_pack_row, _pack_number = struct.Struct("=IHHIH").pack, struct.Struct("=I").pack
_CAPACITY = 300_000
_APART = "。"  # a token of its own, whatever stands beside it
_LATIN_TOKEN = re.compile(r" ?(\w+(?:'t\b|[./]\w+(?:[./]\w+)*)?|'(?:s|re|m|ve|ll|d)\b|[^ \t])")
_CODE_WORD = re.compile(r"\w+|\n")
_LITERAL = re.compile(rf"`[^`\n]{{1,200}}`|https?://[!-~]+|{MASK.pattern}")


@cache
def simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


def _stand_in(literal: re.Match[str]) -> str:
    """One of a thousand identifiers: enough to tell a repeat, and few enough to describe once."""
    return f" x{zlib.crc32(literal[0].encode()) % 1000} "


def _prepare(text: str, language: str) -> tuple[str, bool]:
    """The text to split, and whether it needs the segmenter."""
    if "`" in text or ("/" in text and "://" in text) or ("_" in text and "_MASKED]" in text):
        text = _LITERAL.sub(_stand_in, text)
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


class _Memo(dict[str, bytes]):
    def __init__(self, make: Callable[[str], bytes]) -> None:
        self._make = make

    def __missing__(self, key: str) -> bytes:
        value = self[key] = self._make(key)
        return value

    def join(self, keys: list[str]) -> bytes:
        return b"".join(itemgetter(*keys)(self) if len(keys) > 1 else map(self.__getitem__, keys))  # half the time


@cache
def _bits(flags: tuple[int, ...]) -> int:
    return sum(flag << place for place, flag in enumerate(flags))


class Vocabulary:
    """Gives each token a `NUMBER`, as bytes, since joining those is the quickest way from a list to an array."""

    def __init__(self) -> None:
        self._rows = bytearray(ROW.itemsize)  # number 0 is no token's
        self._tokens = _Memo(self._add)
        self._by_word = np.zeros(UNLISTED + 1, NUMBER)
        # No Latin token spans a space, so what stands between two spaces is split only once.
        self._spaced = _Memo(lambda piece: self._tokens.join(_LATIN_TOKEN.findall(piece)))

    def _add(self, token: str) -> bytes:
        found = describe(token)
        self._rows += _pack_row(found.key, found.word_class, found.idf, found.letters, _bits(found[4:]))
        return _pack_number(len(self._tokens) + 1)

    def number_texts(self, texts: Iterable[tuple[str, str]]) -> list[bytes]:
        """For each text and its language, the numbers of `split_tokens(text, language)`."""
        prepared = [_prepare(text, language) if text else ("", False) for text, language in texts]
        segmented = iter(self._number_unspaced([text for text, unspaced in prepared if unspaced]))
        return [next(segmented) if unspaced else self._spaced.join(text.split(" ")) for text, unspaced in prepared]

    def _number_unspaced(self, texts: list[str]) -> list[bytes]:
        if not texts:
            return []
        whole = "".join(f"{text}{_APART}" for text in texts)
        bounds, words = segment(whole)

        def look_up(tokens: Array) -> Array:
            spans = zip(bounds.take(tokens).tolist(), bounds.take(tokens + 1).tolist(), strict=True)
            return np.frombuffer(self._tokens.join([whole[start:end] for start, end in spans]), NUMBER)

        # Only a word's first use and what the segmenter has no number for are ever cut out as strings.
        numbers = self._by_word.take(words)
        missing = np.flatnonzero(numbers == 0)
        is_unlisted = words.take(missing) == UNLISTED
        unlisted, new = missing.compress(is_unlisted), missing.compress(~is_unlisted)
        distinct, firsts = np.unique(words.take(new), return_index=True)
        self._by_word[distinct] = look_up(new.take(firsts))
        numbers[new], numbers[unlisted] = self._by_word.take(words.take(new)), look_up(unlisted)
        edges = np.searchsorted(bounds, np.cumsum([0, *(len(text) + 1 for text in texts)])).tolist()
        return [numbers[start : end - 1].tobytes() for start, end in pairwise(edges)]

    def number_code(self, text: str) -> bytes:
        return self._tokens.join(_CODE_WORD.findall(text + LINE_END)) if text else b""

    def rows(self) -> dict[str, Array]:
        """What is known of each token, by field and then by its number."""
        rows = np.frombuffer(self._rows, ROW)
        return {field: rows[field].copy() for field in ROW.names or ()}

    def forget_if_full(self) -> None:
        if max(len(self._tokens), len(self._spaced)) > _CAPACITY:
            del self._rows[ROW.itemsize :]
            self._tokens.clear()
            self._spaced.clear()
            self._by_word.fill(0)
