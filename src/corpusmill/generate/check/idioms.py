"""Figures that speech gives in words of its own: 减半, 两三百, "half past six"."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction

from corpusmill.generate.check.numerals import value_of
from corpusmill.generate.check.quantities import Quantity, find_quantities

Reading = tuple[str, Fraction | int]  # a measure and a value

_DAY = 86400
_DIGIT = "[一二两三四五六七八九]"
_HOUR = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_MINUTES = {"half past": 30, "quarter past": 15, "quarter to": -15, " thirty": 30, " fifteen": 15, " forty-five": 45}


def _spoken_time(found: re.Match[str]) -> list[Reading]:
    minutes = _MINUTES.get(found[1] or found[3], 0)
    return [("date time", value_of(found[2]) + half + Fraction(minutes, 60)) for half in (0, 12)]


def _figures(text: str) -> list[Reading]:
    return [(one.measure, one.value) for one in find_quantities(text)]


def _either(found: re.Match[str]) -> list[Reading]:
    """二三十分钟 is 20 or 30 of them."""
    firsts = (next(find_quantities(found[1] + digit + found[3]), None) for digit in found[2])
    return [reading for one in firsts if one for reading in ((one.measure, one.value), ("", one.number))]


_READERS: dict[str, Callable[[re.Match[str]], list[Reading]]] = {
    r"一半|[减对过]半|半[价额数]|五折|\bhal(?:f|ved)\b": lambda _: [("percent", 50)],
    r"翻倍|翻一?番|加倍|\bdoubled?\b": lambda _: [("times", 2), ("", 2)],
    r"\b(?:a couple of|a pair of)\b(?: (\w+))?": lambda found: _figures(f"2 {found[1]}"),
    r"(?<![\d/])(\d\d?)/(\d\d?)(?![\d/])": lambda found: [
        reading
        for month, day in (found.groups(), found.groups()[::-1])
        for reading in (("date", 100 * int(month) + int(day)), ("date month", int(month)))
    ],
    r"(?<![\d.])(1[0-2]|0?[1-9])\.([0-3]?\d)(?![\d.%])": lambda found: [
        ("date", 100 * int(found[1]) + int(found[2])),
        ("date month", int(found[1])),
    ],
    rf"({_DIGIT}|\d)分半": lambda found: _figures(f"{found[1]}分钟半"),
    r"(?<![\d〇零一二三四五六七八九])(\d\d|[〇零一二三四五六七八九]{2})年": lambda found: [
        ("date year", century + value_of(found[1])) for century in (1900, 2000)
    ],
    rf"({_DIGIT}|\d)毛({_DIGIT}|\d)": lambda found: [("yuan", value_of(found[1]) / 10 + value_of(found[2]) / 100)],
    r"([\d一二两三四五六七八九十百千]{1,8})[块元]一": lambda found: _figures(f"{found[1]}元"),  # 十块一支 is no 10.1
    r"([俩仨])半(小时|钟头|月)": lambda found: _figures(f"{found[1]}个半{found[2]}"),
    r"(大?)[前后]天": lambda found: [("time", (2 + len(found[1])) * _DAY)],
    r"零下|below (?:zero|freezing)|sub-?zero": lambda _: [("degree", 0)],
    r"\b(fiver|tenner)s?\b": lambda found: [("pound", 5 if found[1] == "fiver" else 10)],
    r"(?<![\d.])(\d{1,3})块(\d\d)(?!\d)": lambda found: [("yuan", Fraction(f"{found[1]}.{found[2]}"))],
    rf"({_DIGIT}|\d|半)个(半?)钟": lambda found: _figures(f"{found[1]}个{found[2]}小时"),
    r"\b(hour|day|week|month|year) and a half": lambda found: _figures(f"1.5 {found[1]}"),
    rf"([早晚])(十[一二]?|{_DIGIT}|1?\d)(?![点\d:])": lambda found: [
        ("date time", value_of(found[2]) + 12 * (found[1] == "晚"))
    ],
    r"\bonce\b": lambda _: [("", 1)],
    r"半个?月": lambda _: [("time", 15 * _DAY)],
    r"个把月": lambda _: [("month", 1)],
    r"全天|round the clock|24/7": lambda _: [("time", _DAY)],
    r"quarter of an hour": lambda _: [("time", 900)],
    rf"(\d+|{_DIGIT})个(?:百分)?点": lambda found: [("percent", value_of(found[1]))],
    rf"({_DIGIT})({_DIGIT})折": lambda found: [("", value_of(f"{found[1]}点{found[2]}"))],
    r"上([百千万])|(?<![\d一二两三四五六七八九])([百千万])[来把余多]": lambda found: [
        ("", value_of("一" + (found[1] or found[2])))
    ],
    rf"({_DIGIT}?十|)({_DIGIT}{{2}})(?=(\w{{0,5}}))": _either,
    r"(?<![a-z\d.])(\d{1,3}(?:\.\d)?)([kw])\b": lambda found: [
        ("", Fraction(found[1]) * (1000 if found[2] == "k" else 10_000))
    ],
    rf"\b(?:(half past|quarter past|quarter to)|at|by|before|after|until|till|from|to|around) ({_HOUR}|1?\d)\b"
    r"( thirty| fifteen| forty-five)?": _spoken_time,
    rf"\b({'|'.join(_ORDINALS)})\b": lambda found: [("", _ORDINALS.index(found[1]) + 1)],
    rf"\b({'|'.join(_DAYS)})(?:s|rs?)?\b": lambda found: [("date weekday", _DAYS.index(found[1]) + 1)],
    r"(?:周|星期|礼拜)([一二三四五六日天][一二三四五六日天、到至和]{1,12})": lambda found: [
        ("date weekday", min(7, "一二三四五六日天".index(day) + 1)) for day in re.sub("[、到至和]", "", found[1])
    ],
    r"周末|双休|\bweekends?\b": lambda _: [("date weekday", 6), ("date weekday", 7)],
    r"工作日|\bweekdays?\b": lambda _: [("date weekday", 1), ("date weekday", 5)],
    rf"([一二三]?十?{_DIGIT}?)(?<=[一二三四五六七八九十])号": lambda found: [
        ("time", value_of(found[1] or "零") * _DAY)
    ],
}
_IDIOMS = [(re.compile(pattern), read) for pattern, read in _READERS.items()]


def implied_figures(text: str) -> Iterator[Reading]:
    """In lower-case text. They support a written figure, and are never held against a source."""
    for pattern, read in _IDIOMS:
        for found in pattern.finditer(text):
            yield from read(found)


def is_implied(quantity: Quantity, figures: set[Reading]) -> bool:
    return (quantity.measure, quantity.value) in figures or ("", quantity.number) in figures
