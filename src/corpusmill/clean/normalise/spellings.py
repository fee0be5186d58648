"""One spelling for dates, money and units, and one token for links. All are off by default."""

import re
from datetime import date

_DATE = re.compile(
    r"(?<![0-9A-Za-z./-])(?P<year>(?:19|20)\d\d)"
    r"(?: ?年 ?(\d\d?) ?月 ?(\d\d?) ?[日号]|([./-])(\d\d?)\4(\d\d?)(?![0-9A-Za-z/-]|\.\d))"
    r"|([一二][〇○零一二三四五六七八九]{3})年([一二三四五六七八九十]{1,2})月([一二三四五六七八九十]{1,3})日"
)
_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_AMOUNT = r"(?<![\d.,])(\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}+)(\.\d{1,6}+)?(?: ?([万亿]))?"
_YUAN_BEFORE = re.compile(rf"(?:(?<![A-Za-z])(?:RMB|CNY|[¥￥])|人民币) ?[¥￥]?{_AMOUNT}(?: ?元)?")
_YUAN_AFTER = re.compile(rf"{_AMOUNT} ?(?:元人民币|块钱|元|(?:RMB|CNY)(?![A-Za-z]))")
_UNITS = {
    **dict.fromkeys(("公斤", "千克", "KG", "Kg", "kg", "㎏"), "kg"),
    **dict.fromkeys(("公里", "千米", "KM", "Km", "km", "㎞"), "km"),
    **dict.fromkeys(("厘米", "公分", "CM", "cm", "㎝"), "cm"),
    **dict.fromkeys(("毫米", "mm", "㎜"), "mm"),
    **dict.fromkeys(("毫升", "ml", "mL"), "mL"),
    **dict.fromkeys(("毫克", "mg", "㎎"), "mg"),
    **dict.fromkeys(("平方公里", "平方千米"), "km²"),
    **dict.fromkeys(("平方米", "平米", "㎡"), "m²"),
    **dict.fromkeys(("立方米", "㎥"), "m³"),
    **dict.fromkeys(("摄氏度", "℃", "°C"), "°C"),
    **dict.fromkeys(("千瓦时", "千瓦·时"), "kWh"),
    "千瓦": "kW",
}
_UNIT = re.compile(rf"(?<=\d) ?({'|'.join(sorted(_UNITS, key=len, reverse=True))})(?![A-Za-z])")
URL = re.compile(r"(?:https?://|ftp://|www\.(?=\w+\.))[\w.~:/?#@!$&+,;=%-]*[\w/=#]", re.ASCII)


def unify_dates(text: str) -> str:
    """Only dates that begin with their year: 01/02/2024 could be either of two days."""
    return _DATE.sub(_iso_date, text)


def _iso_date(match: re.Match[str]) -> str:
    try:
        return date(*(_number(part) for part in match.groups() if part and part not in "./-")).isoformat()
    except ValueError:
        return match[0]


def _number(word: str) -> int:
    tens, ten, ones = word.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)


def unify_money(text: str) -> str:
    return _YUAN_AFTER.sub(_yuan, _YUAN_BEFORE.sub(_yuan, text))


def _yuan(amount: re.Match[str]) -> str:
    return "".join(amount.groups("")) + "元"


def unify_units(text: str) -> str:
    return _UNIT.sub(lambda unit: f" {_UNITS[unit[1]]}", text)


def replace_urls(text: str) -> str:
    return URL.sub("[URL]", text)
