"""A number or a date as Excel displays it under a format code."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from operator import eq, ge, gt, le, lt, ne

# Built-in formats that follow the reader's locale. Short dates are written year first, which no one can misread.
LOCAL_FORMATS = {
    14: "yyyy-mm-dd",
    22: "yyyy-mm-dd hh:mm",
    30: "yyyy-mm-dd",
    31: "yyyy年m月d日",
    32: "h时mm分",
    33: "h时mm分ss秒",
    **dict.fromkeys((27, 36, 50, 52, 57), "yyyy年m月"),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), "m月d日"),
    **dict.fromkeys((34, 55), "上午/下午h时mm分"),
    **dict.fromkeys((35, 56), "上午/下午h时mm分ss秒"),
    47: "mm:ss.0",
}

_TOKEN = re.compile(
    r'"[^"]*"|[\\!_*].|\[[^\]]*\]|general|g/通用格式|am/pm|上午/下午|y+|m+|d+|h+|s+(?:\.0+)?|a{3,4}|e[+-]0+|.',
    re.IGNORECASE,
)
_DATE_PART = re.compile(r"[ymdh]+|s+(?:\.0+)?|a{3,4}|\[[hms]+\]", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARE = {"<=": le, ">=": ge, "<>": ne, "<": lt, ">": gt, "=": eq}
_FRACTION = re.compile(r"[#0?]/(\?+|[1-9]\d*)")
_DIGITS = ("0", "#", "?")
_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_LAST_DAY = 2_957_000  # near the end of the year 9999


def display(value: float, code: str, epoch: datetime) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    tokens, signed = _section(value, _sections(code))
    if any(map(_DATE_PART.fullmatch, tokens)):
        return _date(value, tokens, epoch) if 0 <= value < _LAST_DAY else _general(value)
    return ("-" if value < 0 and not signed else "") + _number(abs(value), tokens).strip()


@cache
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections[:3]


def _section(value: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The part of the code for this value, and whether that part shows the sign in a way of its own."""
    conditions = [_CONDITION.search("".join(tokens)) for tokens in sections]
    if any(conditions):
        met = (not found or _COMPARE[found[1]](value, float(found[2])) for found in conditions)
        return next((tokens for tokens, fits in zip(sections, met, strict=True) if fits), ["General"]), False
    if value < 0 and len(sections) > 1:  # where red is the only sign, text needs a minus
        return sections[1], any(_literal(token) in ("-", "(", "（", "△", "▲", "▼") for token in sections[1])
    return sections[2 if value == 0 and len(sections) > 2 else 0], False


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:], "!": token[1:], "_": "", "*": "", "[": ""}.get(token[0], token)


def _general(value: float) -> str:
    return str(int(value)) if value == int(value) and abs(value) < 1e21 else f"{value:.15g}"


def _number(value: float, tokens: list[str]) -> str:
    places = [position for position, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        general = ("general", "g/通用格式", "@")
        return "".join(_general(value) if token.lower() in general else _literal(token) for token in tokens)
    if fraction := _FRACTION.search("".join(tokens)):
        return _fraction(value, fraction[1])
    start, end = places[0] - (tokens[: places[0]][-1:] == ["."]), places[-1] + 1
    pattern, after = tokens[start:end], tokens[end:]
    point = pattern.index(".") if "." in pattern else len(pattern)
    decimals = sum(token in _DIGITS for token in pattern[point:])
    if any(token[:2].lower() in ("e+", "e-") for token in after):
        return f"{value:.{decimals}E}"
    thousands = len(after) - len("".join(token[0] for token in after).lstrip(","))
    exact = Decimal(_general(value)).scaleb(2 * tokens.count("%") - 3 * thousands)
    whole, _, part = f"{exact.quantize(Decimal(1).scaleb(-decimals), context=_WIDE):f}".partition(".")
    part = part.rstrip("0").ljust(pattern[point:].count("0"), "0")
    digits = _whole(whole.lstrip("0"), pattern[:point]) + (f".{part}" if part else "")
    return "".join((*map(_literal, tokens[:start]), digits, *map(_literal, after[thousands:])))


def _whole(digits: str, pattern: list[str]) -> str:
    digits = digits.zfill(pattern.count("0"))
    if "," in pattern:
        return f"{int(digits):,}" if digits else ""
    parts = []
    for token in reversed(pattern):  # as in 000-0000
        parts.append(digits[-1:] if token in _DIGITS else _literal(token))
        digits = digits[:-1] if token in _DIGITS else digits
    return digits + "".join(reversed(parts))


def _fraction(value: float, denominator: str) -> str:
    if denominator.isdigit():
        nearest = Fraction(round(value * int(denominator)), int(denominator))
    else:
        nearest = Fraction(value).limit_denominator(10 ** len(denominator) - 1)
    return " ".join(str(part) for part in divmod(nearest, 1) if part) or "0"


def _date(serial: float, tokens: list[str], epoch: datetime) -> str:
    lowered = [token.lower() for token in tokens]
    elapsed = timedelta(seconds=round(serial * 86400, 3 if any(".0" in token for token in tokens) else 0))
    moment = epoch + elapsed + timedelta(days=epoch.year < 1900 and serial < 60)  # Excel counts a 29 February 1900
    twelve_hours = "am/pm" in lowered or "上午/下午" in lowered
    units = [(position, token.strip("[")[0]) for position, token in enumerate(lowered) if _DATE_PART.fullmatch(token)]
    letters = f" {''.join(letter for _, letter in units)} "
    minutes = {position for n, (position, _) in enumerate(units) if letters[n] == "h" or letters[n + 2] == "s"}
    return "".join(
        _date_part(token, moment, elapsed, position in minutes, twelve_hours) or _literal(tokens[position])
        for position, token in enumerate(lowered)
    ).strip()


def _date_part(token: str, moment: datetime, elapsed: timedelta, is_minute: bool, twelve_hours: bool) -> str:
    if token in ("am/pm", "上午/下午"):
        return token.upper().split("/")[moment.hour >= 12]
    if not _DATE_PART.fullmatch(token):
        return ""
    letters, _, decimals = token.partition(".")
    size = len(letters)
    match letters[0]:
        case "[":
            return str(int(elapsed.total_seconds()) // {"h": 3600, "m": 60, "s": 1}[letters[1]])
        case "y":
            return str(moment.year)[-2 if size <= 2 else 0 :]
        case "a":
            return "星期" * (size == 4) + "一二三四五六日"[moment.weekday()]
        case "m" if size > 2:
            return _MONTHS[moment.month - 1][: {3: 3, 5: 1}.get(size)]
        case "d" if size > 2:
            return _DAYS[moment.weekday()][: 3 if size == 3 else None]
    hour = (moment.hour % 12 or 12) if twelve_hours else moment.hour
    numbers = {"m": moment.minute if is_minute else moment.month, "d": moment.day, "h": hour, "s": moment.second}
    return str(numbers[letters[0]]).zfill(size) + (f".{moment.microsecond:06}"[: len(decimals) + 1] if decimals else "")
