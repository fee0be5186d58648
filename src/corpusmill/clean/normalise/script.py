"""Traditional to simplified characters, for documents that are traditional.

Converting any other text does harm: 乾安县 becomes 干安县, and Japanese loses its kanji.
"""

import re
from functools import cache
from typing import Any

_KANA = re.compile("[ぁ-ねは-ゖァ-ヺ]")  # without の, which Chinese borrows
_MAX_KANA_SHARE = 0.1
_SAMPLE_CHARS = 3000
_HAN_RUN = re.compile("[\u4e00-\u9fff]+")


def is_traditional(text: str) -> bool:
    """Whether characters that only traditional Chinese has outnumber those that only simplified Chinese has."""
    if text.isascii():
        return False
    sample = _han_sample(text)
    traditional, simplified, japanese = _telling_characters()
    if traditional.isdisjoint(sample):
        return False
    votes = sum(map(traditional.__contains__, sample))
    against = sum(char in simplified or char in japanese for char in sample)
    return votes > against and not is_japanese(text)


def is_japanese(text: str) -> bool:
    kana = len(_KANA.findall(text))
    return kana > 0 and kana > _MAX_KANA_SHARE * sum(map(len, _HAN_RUN.findall(text)))


def to_simplified(text: str) -> str:
    """A Japanese passage inside the document stays as it is."""
    if text.isascii() or is_japanese(text):
        return text
    convert = _converter("tw2s").convert  # t2s would leave 看著
    return _HAN_RUN.sub(lambda run: convert(run[0]), text)


def _han_sample(text: str) -> str:
    """Characters from all through the text, so that a quotation at its start does not decide."""
    step = len(text) // _SAMPLE_CHARS + 1
    sample = "".join(_HAN_RUN.findall(text[::step]))
    return sample if step == 1 or len(sample) > 100 else "".join(_HAN_RUN.findall(text))[:_SAMPLE_CHARS]


@cache
def _converter(config: str) -> Any:
    import opencc  # type: ignore[import-untyped]

    return opencc.OpenCC(config)


@cache
def _telling_characters() -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """Those that are only traditional, only simplified and only Japanese, by the scripts' own character sets."""
    han = "".join(map(chr, range(0x4E00, 0x9FA6)))
    mainland, taiwan, japan = (
        set(han.encode(charset, "ignore").decode(charset)) for charset in ("gb2312", "big5", "shift_jis")
    )
    rare = sorted(taiwan - mainland)
    converted = _converter("t2s").convert(" ".join(rare)).split(" ")
    traditional = {char for char, simple in zip(rare, converted, strict=True) if char != simple} - set("瞭釐徵")
    return frozenset(traditional), frozenset(mainland - taiwan), frozenset(japan - mainland - taiwan - set("裏綫"))
