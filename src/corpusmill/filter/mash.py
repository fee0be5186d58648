"""What people type to fill a box: runs along the keyboard, held keys, "test test"."""

import re
from functools import lru_cache
from itertools import pairwise

from corpusmill.core.metrics import share
from corpusmill.filter.prose import spread_sample

_SAMPLE_CHARS = 240, 6000  # a quick look, then a thorough one
_MIN_SHARE = 0.4  # below this, such strings are examples in a text: of weak passwords, say
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "qaz", "wsx", "edc", "1234567890")
_NEIGHBOURS = frozenset(pair for row in _ROWS for keys in (row, row[::-1]) for pair in pairwise(keys))
_RUNS = frozenset(row[start : start + 3] for row in _ROWS for start in range(len(row) - 2)) - {"wer", "ert", "rty"}
_RUN = re.compile("|".join(sorted(_RUNS)))
_TOKEN = re.compile(r"[a-z]{3,}+|\d{3,}+")
_ECHO = re.compile(r"(.{1,4}?)\1{2,}.?|(.{3,6})\2")
_UNSAYABLE = re.compile("[^aeiouy]{7}|^[asdfghjkl]*(?:[sdfgh]j|j[sdfghkl]|k[dfg]|fg)[asdfghjkl]{3,}$")
_FILLER = re.compile(
    r"([\u4e00-\u9fff])\1{3,}|(?:测试[ ，,]?){2,}|(?:\btest(?:ing)?\d*\b[ ,]*){2,}|\b(?:blah\b[ ,]*){2,}"
    r"|随便[写打输填][点些入一]?[点些下]?(?:什么|东西|内容|字)?|凑+字数"
    r"|阿斯顿发|阿斯蒂芬|阿斯达|撒[旦打]发"  # the home row, through a pinyin keyboard
)
# What `_FILLER` cannot do without, in patterns that are searched several times as fast.
_HELD_KEY = re.compile(r"(.)\1\1\1")
_FILLER_WORDS = re.compile(r"测试[ ，,]?测试|test(?:ing)?\d*[ ,]*test|blah|随便|凑|阿斯|撒")
_NOT_ALNUM = bytes(code for code in range(128) if not chr(code).isalnum())


def mash_share(prose: str) -> float:
    """The share of the letters and digits that is mash, or 0 where that is a small part."""
    value = 0.0
    for size in _SAMPLE_CHARS:
        value = _share(" ".join(spread_sample(prose, size)).lower())
        if value < _MIN_SHARE:
            return 0.0
    return value


def _share(text: str) -> float:
    may_have_filler = _FILLER_WORDS.search(text) or (not text.isascii() and _HELD_KEY.search(text))
    filler = sum(_weight(match[0]) for match in _FILLER.finditer(text)) if may_have_filler else 0
    mashed = list(filter(_is_mash, _TOKEN.findall(text)))
    if not filler and all(map(str.isdecimal, mashed)):  # round sums and serial numbers look the same
        return 0.0
    return share(filler + sum(map(len, mashed)), _weight(text))


def _weight(text: str) -> int:
    """A Han character says as much as two letters."""
    narrow = len(text.encode("ascii", "ignore").translate(None, _NOT_ALNUM))
    return narrow if text.isascii() else 2 * sum(map(str.isalnum, text)) - narrow


@lru_cache(1 << 16)
def _is_mash(token: str) -> bool:
    if _ECHO.fullmatch(token) or (token.isalpha() and _UNSAYABLE.search(token)):
        return True
    if not _RUN.search(token):
        return False
    return sum(pair in _NEIGHBOURS for pair in pairwise(token)) >= 0.7 * (len(token) - 1)
