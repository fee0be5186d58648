"""Text as the numbers of its tokens. A process describes each token once, however many shards use it."""

import re
import struct
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import count, islice, pairwise
from operator import itemgetter
from typing import AnyStr

import numpy as np

from corpusmill.core.markers import MASK
from corpusmill.core.text import has_han
from corpusmill.quality.lexicon import FIELDS, FLAG_BITS, LINE_END, describe
from corpusmill.quality.stretches import Array
from corpusmill.segment.cutting import UNLISTED, segment

NUMBER = np.dtype("u4")

_pack_number = struct.Struct("=I").pack
_CAPACITY = 300_000
_APART = "。"  # a token of its own, whatever stands beside it
_LATIN_TOKEN = re.compile(r" ?(\w+(?:'t\b|[./]\w+(?:[./]\w+)*)?|'(?:s|re|m|ve|ll|d)\b|[^ \t])")
_CODE_WORD = re.compile(r"\w+|\n")
_INLINE_CODE = re.compile(r"(`[^`\n]{1,200}`)")
_LITERAL = re.compile(rf"({_INLINE_CODE.pattern[1:-1]}|https?://[!-~]+|{MASK.pattern})")
_STAND_INS = [f" x{number} " for number in range(1000)]  # enough to tell a repeat, and few enough to describe once
_BLANK_MARKS = bytes(code if code > 127 or _CODE_WORD.match(chr(code)) else ord(" ") for code in range(256))
_CODE_LINE_END = b";"  # stands for a line's end once the marks are blanked, so that `split` keeps it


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


def _join(numbers: Mapping[AnyStr, bytes], keys: list[AnyStr]) -> bytes:
    return b"".join(itemgetter(*keys)(numbers) if len(keys) > 1 else map(numbers.__getitem__, keys))  # half the time


class _Pieces(dict[str, bytes]):
    """No Latin token spans a space, so what stands between two spaces is split only once."""

    def __init__(self, tokens: Mapping[str, bytes]) -> None:
        self._tokens = tokens

    def __missing__(self, piece: str) -> bytes:
        tokens = self._tokens
        numbers = self[piece] = tokens[piece] if piece.isalnum() else _join(tokens, _LATIN_TOKEN.findall(piece))
        return numbers


class _CodePieces(dict[bytes, bytes]):
    """The same for what stands between two ASCII marks of code, in UTF-8."""

    def __init__(self, tokens: Mapping[str, bytes]) -> None:
        self._tokens = tokens

    def __missing__(self, piece: bytes) -> bytes:
        text = LINE_END if piece == _CODE_LINE_END else piece.decode()
        numbers = self[piece] = self._tokens[text] if text.isascii() else _join(self._tokens, _CODE_WORD.findall(text))
        return numbers


class Vocabulary:
    """Gives each token a `NUMBER`, as bytes, since joining those is the quickest way from a list to an array."""

    def __init__(self) -> None:
        self._forget()

    def _forget(self) -> None:
        self._rows = {field: np.zeros(1, width) for field, width in FIELDS.items()}  # number 0 is no token's
        self._tokens: dict[str, bytes] = defaultdict(map(_pack_number, count(1)).__next__)
        self._spaced, self._code = _Pieces(self._tokens), _CodePieces(self._tokens)
        self._by_word = np.zeros(UNLISTED + 1, NUMBER)

    def number_texts(self, texts: Iterable[tuple[str, str]]) -> list[bytes]:
        """For each text and its language, the numbers of `split_tokens(text, language)`."""
        prepared = [_prepare(text, language) if text else ("", False) for text, language in texts]
        segmented = iter(self._number_unspaced([text for text, unspaced in prepared if unspaced]))
        return [next(segmented) if unspaced else _join(self._spaced, text.split(" ")) for text, unspaced in prepared]

    def _number_unspaced(self, texts: list[str]) -> list[bytes]:
        if not texts:
            return []
        whole = "".join(f"{text}{_APART}" for text in texts)
        bounds, words = segment(whole)

        def look_up(tokens: Array) -> Array:
            spans = zip(bounds.take(tokens).tolist(), bounds.take(tokens + 1).tolist(), strict=True)
            return np.frombuffer(_join(self._tokens, [whole[start:end] for start, end in spans]), NUMBER)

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
        """The numbers of its words and its lines' ends. Splitting bytes is five times as quick as a search."""
        if not text:
            return b""
        words = f"{text}\n".encode(errors="replace").translate(_BLANK_MARKS)
        return _join(self._code, words.replace(b"\n", b" %b " % _CODE_LINE_END).split())

    def rows(self) -> dict[str, Array]:
        """What is known of each token, by field and then by its number."""
        if new := list(islice(reversed(self._tokens), len(self._tokens) + 1 - len(self._rows["key"]))):
            self._rows = {field: np.append(self._rows[field], added) for field, added in describe(new[::-1]).items()}
        return self._rows

    def have_flag(self, tokens: list[str], flag: str) -> list[int]:
        """Not 0 for each token that has it."""
        self.forget_if_full()
        numbers = np.frombuffer(_join(self._tokens, tokens), NUMBER)
        flags: list[int] = (self.rows()["flags"].take(numbers) & FLAG_BITS[flag]).tolist()
        return flags

    def forget_if_full(self) -> None:
        if max(len(self._tokens), len(self._spaced), len(self._code)) > _CAPACITY:
            self._forget()


VOCABULARY = Vocabulary()
