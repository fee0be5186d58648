"""What is known of a character, as bits."""

import unicodedata
from functools import cache

import numpy as np

from corpusmill.core.text import has_han

ALPHA, ALNUM, HAN, VISIBLE, SYMBOL, NEVER_INSIDE = (np.uint8(1 << bit) for bit in range(6))

_PUNCTUATION = frozenset("，。、；：？！“”‘’（）《》〈〉「」『』【】…—–·,.;:?!'\"()-/%")
# No term has one of these as a token of its own, and leaving them out spares most of the counting.
_NEVER_INSIDE = frozenset(
    "的了是在和与或及把被将从向由以于而但并则也都就还该其此这那"
    "我你您他她它们吗呢吧啊呀之个第等为对有会要请如若即已又很最更各每所到"
)


@cache
def traits_of(code: int) -> int:
    character = chr(code)
    visible = not character.isspace()
    symbol = visible and unicodedata.category(character)[0] in "PSC" and character not in _PUNCTUATION
    found = character.isalpha(), character.isalnum(), has_han(character), visible, symbol, character in _NEVER_INSIDE
    return sum(flag << bit for bit, flag in enumerate(found))
