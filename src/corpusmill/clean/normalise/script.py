"""Traditional to simplified characters, for documents that are traditional.

Converting any other text does harm: 乾安县 becomes 干安县, and Japanese loses its kanji.
"""

import re
from functools import cache
from typing import Any, NamedTuple

from corpusmill.core.text import count_han

_KANA = "ぁ-ねは-ゖァ-ヺ가-힣"  # without の, which Chinese borrows; with Hangul, since Korean keeps its hanja too
_MAX_JAPANESE_SHARE = 0.1
_SAMPLE_CHARS = 1000
_ENOUGH_VOTES = 20


class _Scripts(NamedTuple):
    telling: re.Pattern[str]  # a character that only one of the three scripts has
    traditional: re.Pattern[str]
    japanese: re.Pattern[str]


def is_traditional(text: str) -> bool:
    """Whether characters that only traditional Chinese has outnumber those that only simplified or Japanese has."""
    if text.isascii():
        return False
    telling, traditional, _ = _telling_characters()
    if not traditional.search(text):
        return False
    votes = telling.findall(text[:: len(text) // _SAMPLE_CHARS + 1])  # from all through it: a quotation must not decide
    if len(text) > _SAMPLE_CHARS and len(votes) < _ENOUGH_VOTES:
        votes = telling.findall(text)
    return 2 * len(traditional.findall("".join(votes))) > len(votes) and not is_japanese(text)


def is_japanese(text: str) -> bool:
    signs = len(_telling_characters().japanese.findall(text))
    return signs > 0 and signs > _MAX_JAPANESE_SHARE * count_han(text)


def to_simplified(text: str) -> str:
    """A Japanese passage inside the document stays as it is."""
    if text.isascii() or is_japanese(text):
        return text
    return str(_converter("tw2s").convert(text))  # t2s would leave 看著


@cache
def _converter(config: str) -> Any:
    import opencc

    return opencc.OpenCC(config)


@cache
def _telling_characters() -> _Scripts:
    """Sorted by the scripts' own charsets."""
    han = "".join(map(chr, range(0x4E00, 0x9FA6)))
    mainland, taiwan, japan = (
        set(han.encode(charset, "ignore").decode(charset)) for charset in ("gb2312", "big5", "shift_jis")
    )
    rare = sorted(taiwan - mainland)
    converted = _converter("t2s").convert(" ".join(rare)).split(" ")
    traditional = {char for char, simple in zip(rare, converted, strict=True) if char != simple} - set("瞭釐徵")
    kanji = "".join(sorted(japan - mainland - taiwan - set("裏綫")))
    telling = "".join(sorted(traditional | (mainland - taiwan))) + kanji
    return _Scripts(*(re.compile(f"[{own}]") for own in (telling, "".join(sorted(traditional)), _KANA + kanji)))
