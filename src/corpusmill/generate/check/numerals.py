"""The value of a number, however it is written: 1,200, 1.2万, 一千二, twelve hundred."""

import re
from fractions import Fraction

_HAN_NAMES = ("零〇", "一壹", "二两俩贰", "三仨叁", "四肆", "五伍", "六陆", "七柒", "八捌", "九玖")
_DIGITS = {char: value for value, chars in enumerate(_HAN_NAMES) for char in chars}
_ONES = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = dict(zip(f"{_ONES} {_TEENS} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
_SCALES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}
_SCALE_WORDS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}

_HAN_DIGIT = "".join(_DIGITS)
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_SCALE_WORD = "|".join(_SCALE_WORDS)
_GOES_ON = r"(?:(?:(?<=ty)|(?<=dred)|(?<=sand)|(?<=lion))[ -]|(?<=hundred) and )"  # not in "two three-hour sittings"
NUMERAL = (
    rf"(?:\d{{1,3}}(?:,\d{{3}}){{1,5}}(?!\d)|\d{{1,40}})(?:\.\d{{1,40}})?"
    rf"(?:[千万][1-9](?![\d\w])| ?(?:[百千]?[万亿]|千(?![克米瓦]))| (?:{_SCALE_WORD})\b)?"
    rf"|[{_HAN_DIGIT}十](?:[{_HAN_DIGIT}十拾百佰仟万亿]|千(?![克米瓦])){{0,24}}"
    rf"(?:点[{_HAN_DIGIT}]{{1,8}}(?![十刻{_HAN_DIGIT}])[万亿]?)?"
    rf"|\b(?:{_WORD}|a (?:{_SCALE_WORD}))(?:[ -](?:{_SCALE_WORD})\b|{_GOES_ON}(?:{_WORD})\b){{0,8}}\b"
)
_ARABIC = re.compile(r"([\d,.]+) ?(.*)")


def value_of(numeral: str) -> Fraction:
    """`numeral` is a match of NUMERAL, in lower case."""
    if arabic := _ARABIC.fullmatch(numeral):
        value = Fraction(arabic[1].replace(",", "")) * _SCALE_WORDS.get(arabic[2], 1)
        value += Fraction(arabic[2][-1]) / 10 if arabic[2][-1:].isdigit() else 0  # 1万2
        for char in arabic[2]:
            value *= _SCALES.get(char, 1)
        return value
    if numeral.isascii():
        return Fraction(_english(numeral))
    whole, point, decimals = numeral.partition("点")
    if not point:
        return Fraction(_chinese(whole))
    digits = "".join(str(_DIGITS[char]) for char in decimals if char in _DIGITS)
    return Fraction(f"{_chinese(whole)}.{digits}") * _SCALES.get(decimals[-1], 1)


def _english(numeral: str) -> int:
    total = group = 0
    for word in numeral.replace("-", " ").replace(" and ", " ").split():
        if (scale := _SCALE_WORDS.get(word, 0)) >= 1000:
            total, group = total + group * scale, 0
        else:
            group = group * scale if scale else group + _WORDS.get(word, 1)
    return total + group


def _chinese(numeral: str) -> int:
    total = group = digits = 0
    for char in numeral:
        if char in _DIGITS:
            digits = digits * 10 + _DIGITS[char]
        elif (scale := _SCALES[char]) < 10**4:
            group, digits = group + (digits or 1) * scale, 0
        else:
            below = total + group + digits
            total, group, digits = (below * scale if total < scale else total + (group + digits) * scale), 0, 0
    if len(numeral) > 2 and numeral[-2] in _SCALES:  # 一千二 is 1,200
        digits *= _SCALES[numeral[-2]] // 10
    return total + group + digits
