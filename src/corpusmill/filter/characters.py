"""How many characters of each class a text holds, counted in one vectorised pass."""

import unicodedata
from codecs import utf_16_le_encode
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Census(NamedTuple):
    spaces: int
    ascii: int  # letters and digits
    han: int
    rare_han: int  # in none of the everyday Chinese and Japanese character sets
    kana: int
    accented: int  # Latin letters beyond ASCII
    other_letters: int
    symbols: int  # with punctuation
    broken: int  # replacement, private-use and control characters

    @property
    def visible(self) -> int:
        return sum(self) - self.spaces


_CLASS = {name: index for index, name in enumerate(Census._fields)}
_BY_CATEGORY = {"L": "other_letters", "M": "other_letters", "N": "ascii", "Z": "spaces", "C": "broken"}
_RANGES = (
    (0x09, 0x0D, "spaces"),
    (0x41, 0x5A, "ascii"),
    (0x61, 0x7A, "ascii"),
    (0xC0, 0x24F, "accented"),
    (0x200B, 0x200F, "spaces"),
    (0x3041, 0x30FA, "kana"),
    (0x3400, 0x9FFF, "rare_han"),
    (0xAC00, 0xD7A3, "other_letters"),
    (0xD800, 0xDBFF, "symbols"),  # the first half of an emoji
    (0xD840, 0xD8BF, "rare_han"),
    (0xDC00, 0xDFFF, "spaces"),  # a second half must not count again
    (0xE000, 0xF8FF, "broken"),
    (0xF900, 0xFAFF, "rare_han"),
    (0xFFFD, 0xFFFD, "broken"),
)
_EVERYDAY_HAN = (("gb2312", 0xB0, 0xF7), ("big5", 0xA4, 0xC5), ("euc_jp", 0xB0, 0xCF))  # with their lead bytes
_UNIT = np.dtype("<u2")


def code_units(text: str) -> NDArray[np.uint16]:
    return np.frombuffer(utf_16_le_encode(text)[0], _UNIT)  # `str.encode` would look the codec up each time


def _everyday_han(encoding: str, first: int, last: int) -> NDArray[np.uint16]:
    trails = [*range(0x40, 0x7F), *range(0xA1, 0xFF)] if encoding == "big5" else range(0xA1, 0xFF)
    spaced_pairs = np.stack(np.meshgrid(range(first, last + 1), trails, ord(" ")), -1).astype(np.uint8)
    units = code_units(spaced_pairs.tobytes().decode(encoding, "ignore"))
    return units[units >= 0x4E00]


@cache
def _classes() -> NDArray[np.uint8]:
    table = np.zeros(0x10000, np.uint8)
    by_category = cache(lambda category: _CLASS[_BY_CATEGORY.get(category[0], "symbols")])
    for first, end in (0, 0x3400), (0xA000, 0xAC00), (0xFB00, 0x10000):
        table[first:end] = list(map(by_category, map(unicodedata.category, map(chr, range(first, end)))))
    for first, last, name in _RANGES:
        table[first : last + 1] = _CLASS[name]
    for character_set in _EVERYDAY_HAN:
        table[_everyday_han(*character_set)] = _CLASS["han"]
    return table


def take_census(text: str) -> Census:
    return Census(*np.bincount(_classes().take(code_units(text)), minlength=len(_CLASS)).tolist())
