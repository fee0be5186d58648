"""Numbers with their units, dates and times of day, in forms that compare equal when they mean the same."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from corpusmill.generate.check.numerals import NUMERAL, value_of

# Each line is one unit: what it measures, its size, and its spellings. 度 is also a kilowatt-hour.
_UNIT_TABLE = """
time 1/1000 毫秒 ms millisecond
time 1 秒钟 秒 s sec second
time 60 分钟 min minute
time 900 刻钟
time 3600 小时 钟头 h hr hour
time 86400 天 日 自然日 day calendar-day
time 604800 周 星期 礼拜 wk week
time 1209600 fortnight
workday 1 工作日 working-day business-day
month 1 月 mth month
month 3 季度
month 12 年 周年 岁 yr year
yuan 1/10 毛钱 毛 角
yuan 1 元 块钱 yuan rmb cny
dollar 1 美元 美金 dollar usd buck
euro 1 欧元 euro
pound 1 英镑 pound quid gbp
percent 1 % percent per-cent
percent 10 成
percent 1/10 ‰
percent 1/100 ‱
degree 1 度 摄氏度 ℃ °c degree 千瓦时 kwh
length 1/1000 毫米 mm millimetre millimeter
length 1/100 厘米 公分 cm centimetre centimeter
length 1 米 m metre meter
length 1000 公里 千米 km kilometre kilometer
mass 1 克 g gram
length 1609 英里 mile
mass 500 斤
mass 1000 千克 公斤 kg kilo kilogram
mass 1000000 吨 tonne ton
volume 1/1000 毫升 ml
volume 1 升 l litre liter
volt 1 伏特 伏 v volt
watt 1 瓦 w watt
watt 1000 千瓦 kw
kilobyte 1 kb kib
megabyte 1 mb mib
gigabyte 1 gb gib
terabyte 1 tb tib
times 1 倍
"""
_UNITS = {
    spelling: (measure, Fraction(size))
    for measure, size, *spellings in map(str.split, _UNIT_TABLE.strip().splitlines())
    for spelling in spellings
}
UNIT_WORDS = frozenset(_UNITS)
_UNIT = "|".join(re.escape(unit).replace(r"\-", "[ -]") for unit in sorted(_UNITS, key=len, reverse=True))
_ONE = r"每|\b(?:an?|last|past|next|per|each|every)\b"  # before a unit, these count one of it
_QUANTITY = re.compile(
    rf"(?P<before>[百千万]分之|[¥￥$€£]|零下|负(?!.[楼层])|minus (?=[\w.]+ ?(?:degree|°|℃|c\b))"
    r"|(?<![a-z\d%)\]])[-−](?=\d))?"
    rf"(?P<numeral>{NUMERAL}|[半双]|\btwice\b|half\b(?: an?\b)?|{_ONE})"
    r"(?:(?P<half>个半| and a half )|多?个?多?(?: (?:more|extra|further|full|whole))?[ -]?)"
    rf"(?:(?P<unit>{_UNIT})(?:(?<=[a-z]{{2}})s)?(?![a-z])"
    r"(?:(?P<and_half>半(?![价额])| and a half)"
    r"|(?<=[米元度])(?P<tenths>[一二三四五六七八九1-9])(?![\d.个十百条根张次份件人天小公斤瓶]))?)?"
)
_SIGNS = {"百分之": "%", "千分之": "‰", "万分之": "‱", "¥": "元", "￥": "元", "$": "dollar", "€": "euro", "£": "pound"}
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTHS = [name[:3] for name in MONTHS]
MONTH_NAME = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_SMALL = r"\d\d?|[一二两三四五六七八九十]{1,3}"
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?<![a-z0-9.-])(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"(?:(?P<year>\d{{4}}|[〇零一二三四五六七八九]{{4}}) ?年 ?)?"
        rf"(?<!\d)(?P<month>{_SMALL}) ?月(?: ?(?P<day>{_SMALL})(?: ?[日号]|(?!\w)))?",
        rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>{MONTH_NAME})\b(?:,? (?P<year>\d{{4}}))?",
        rf"\b(?P<month>{MONTH_NAME})\.?(?: (?P<day>\d\d?)(?:st|nd|rd|th)?\b|(?= \d{{4}}))(?:,? (?P<year>\d{{4}}))?",
    )
]
_HAN_MINUTES = "[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九]"
_CLOCK = re.compile(
    r"(?:(?P<late>下午|午后|[傍今明昨当每]?晚[上间]?)|(?P<early>上午|[今明]?早[上晨间]?|凌晨|清晨)|(?P<edge>中午|夜[里间]|[半深]夜))?"
    r"(?<![\d:])(?:(?P<hour>[012]?\d):(?P<minute>[0-5]\d)(?::[0-5]\d)?(?!\d)"
    r"|(?P<hours>[012]?\d(?= ?[点时])|(?<![一二三四五六七八九十百千零第])(?:十[一二]?|[两三四五六七八九零])(?=点)"
    r"|(?<=[午晨夜里])一(?=点)|一(?=点(?:[钟半整]|[二三四五]?十))"
    r"|(?<=[午晨早晚])(?:十[一二]?|[一二三四五六七八九])(?=时)"
    r"|(?<![一二三四五六七八九十百千零第])(?:二?十[一二三四五六七八九]?|[一二三四五六七八九零])"
    rf"(?=时(?:(?:{_HAN_MINUTES})分|[整起止截至前])))"
    rf" ?[点时](?!位)(?:(?P<minutes>[0-5]?\d(?= ?分)|[0-5]\d(?!\d)|{_HAN_MINUTES})(?: ?分)?|(?P<part>半|[一三]刻)"
    r"|(?![一二三四五六七八九](?![起定次般])))"
    r"|(?P<round>1?\d)(?= ?[ap]\.?m\b))(?:(?P<pm> ?p\.?m\b)|(?P<am> ?a\.?m\b))?"
    r"|\b(?P<named>noon|midday|midnight)\b"
)
_PARTS_OF_AN_HOUR = {"一刻": 15, "半": 30, "三刻": 45}
_WEEKDAY = re.compile(
    r"(?:(?<![\d一两二三四五六七八九十每])周|(?<=\d{3})周|(?<=周[一二三四五六])周|每周|星期|礼拜)([一二三四五六日天])(?![次个般天日小]|到[^周星礼])"
    r"|\b(mon|tues|wednes|thurs|fri|satur|sun)days?\b"
)
_DAY_NAMES = {
    name: day
    for names in ("一二三四五六日", "一二三四五六天", ["mon", "tues", "wednes", "thurs", "fri", "satur", "sun"])
    for day, name in enumerate(names, 1)
}
_RANGE_GAP = re.compile(r" ?(?:[-~～–—到至]|to|and) ?")
# Steps, parts and kinds are the writer's own count of what the source lists.
_COUNTED = re.compile(
    r"[台条次人名位块张份路件只套家间层级行页折座辆本盒瓶箱门节轮回遍勺片颗粒楼号袋包把根支杯碗趟栋针桌]"
    r"|(?<=个)(?!\w{0,2}(?:步骤|方面|部分|阶段|问题|原因|要点|环节|条件|选项|版本|方案|档|类|等级|事项))"
    r"|(?<=[a-z][ -])(?!(?:main |key )?(?:step|part|way|kind|type|stage|thing|reason|option|case|condition|rule))[a-z]"
)
_SPOKEN_PRICE = re.compile(r"(?<=[\d一两二三四五六七八九十百千])块(?=[一二三四五六七八九]|\d(?!\w)|\W|$)")
_TWO = re.compile("双|twice")
_ROUGHLY = re.compile("(?:.?十)?(?:一两|[两二]三|三[四五]|四五|五六|六七|七八|八九)[十百千万]?")
_RELATIVE = re.compile(r"[前后第头同这那每有某另上下]$")  # 前一天 is a day, and no length of time
_SUMS_UP = re.compile(r"^\W*$|(?:以下|如下|下列|上述|[这那共有]|分为?|\b(?:the|these|are) )$")
_ONE_LETTER = ({"mass", "gigabyte"}, {"length", "megabyte"})  # 200G and 20M may be either


class Quantity(NamedTuple):
    """`value` is in the measure's smallest unit and `number` as written. A count or a bare number has no measure."""

    text: str
    start: int
    measure: str
    value: Fraction
    number: Fraction
    certain: bool = True  # False for words that are often no figure at all: 一个, 十分, "one of"
    either_half: bool = False  # of the day: 五点半 may be 5:30 or 17:30

    def agrees_with(self, other: "Quantity") -> bool:
        if self.measure == other.measure and (self.either_half or other.either_half):
            return self.number == other.number
        if self.measure and other.measure:
            if {self.measure, other.measure} in _ONE_LETTER and {self.text[-1], other.text[-1]} & {"g", "m"}:
                return self.number == other.number
            return (self.measure, self.value) == (other.measure, other.value)
        plain = other if self.measure else self
        return self.number == other.number and (plain.certain or not (self.measure or other.measure))


def take_dates(text: str) -> tuple[list[Quantity], str]:
    """The dates and times in lower-case text, and the text with blanks in their place."""
    found: list[Quantity] = []

    def add(match: re.Match[str], measure: str, value: Fraction | int) -> str:
        found.append(Quantity(match[0], match.start(), measure, Fraction(value), Fraction(value)))
        return " " * len(match[0])

    def date(match: re.Match[str]) -> str:
        name = match["month"][:3]
        month = _MONTHS.index(name) + 1 if name in _MONTHS else value_of(match["month"])
        if match["year"]:
            add(match, "date year", value_of(match["year"]))
        if match["day"]:
            add(match, "date", 100 * month + value_of(match["day"]))
        return add(match, "date month", month)

    def clock(match: re.Match[str]) -> str:
        found.append(_time_of_day(match))
        return " " * len(match[0])

    for pattern in _DATES:
        text = pattern.sub(date, text)
    text = _WEEKDAY.sub(lambda day: add(day, "date weekday", _DAY_NAMES[day[1] or day[2]]), text)
    return found, _CLOCK.sub(clock, text)


def _time_of_day(match: re.Match[str]) -> Quantity:
    digits = match["hour"] or match["hours"] or match["round"] or ("0" if match["named"] == "midnight" else "12")
    hour, is_late = value_of(digits), match["late"] or match["pm"]
    minute = _PARTS_OF_AN_HOUR.get(match["part"]) or value_of(match["minute"] or match["minutes"] or "0")
    time = hour + (12 if hour < 12 and is_late else 0) + Fraction(minute, 60)
    is_placed = is_late or match["early"] or match["am"] or hour > 12 or digits[0] == "0"
    certain = digits.isascii() or match[0] != digits + "点"  # 三点 may be three points
    return Quantity(match[0], match.start(), "date time", time, time % 12, certain, not is_placed or hour == 12)


def find_quantities(text: str) -> Iterator[Quantity]:
    """In lower-case text that has no dates or identifiers left."""
    text = _SPOKEN_PRICE.sub("元", text)
    matches = list(_QUANTITY.finditer(text))
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        numeral, before = match["numeral"], match["before"] or ""
        unit = match["unit"] or _SIGNS.get(before, "")
        if not unit and following and _RANGE_GAP.fullmatch(text, match.end("numeral"), following.start("numeral")):
            unit = following["unit"] or ""
        is_half, is_article = numeral.startswith(("半", "half")), bool(re.fullmatch(_ONE, numeral))
        if (is_half or is_article or numeral == "双") and not unit:
            continue
        if _ROUGHLY.fullmatch(numeral) and not text.startswith("折", match.end()):
            continue
        number = Fraction(1, 2) if is_half else Fraction(1) if is_article else value_of(_TWO.sub("两", numeral))
        number += value_of(match["tenths"]) / 10 if match["tenths"] else 0
        number += Fraction(1, 2) if match["half"] or match["and_half"] else 0
        number *= -1 if before in ("零下", "负", "minus ", "-", "−") else 1
        if unit == "年" and 1900 < number < 2200:
            yield Quantity(match[0], match.start(), "date year", number, number)
            continue
        measure, size = _UNITS.get(unit.replace(" ", "-"), ("", Fraction(1)))
        counted = (number > 2 or (number == 2 and not _SUMS_UP.search(text[: match.start()][-8:]))) and bool(
            _COUNTED.match(text, match.end())
        )
        certain = (
            numeral[0].isdigit()
            or (counted and not text.endswith(("all ", "of the "), 0, match.start()))
            or numeral == "twice"
            or number > 10
            or (bool(unit) and not is_article and numeral != "一")
        )
        certain |= numeral == "一" and measure in ("time", "month", "workday") and unit not in ("日", "月")
        certain &= not (numeral == "一" and _RELATIVE.search(text[max(0, match.start() - 1) : match.start()]))
        yield Quantity(match[0].strip(" -"), match.start(), measure, number * size, number, certain)
