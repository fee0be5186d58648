"""How new a document says it is. A file's own time is never used: a copy or a checkout changes it."""

import re
from functools import lru_cache

from corpusmill.core.records import Record

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR, _MONTH, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>1[0-2]|0?[1-9])", r"(?P<day>[12]\d|3[01]|0?[1-9])"
_MONTH_NAME = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DATES = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR}(?P<month>1[0-2]|0[1-9])(?P<day>[12]\d|3[01]|0[1-9])?",
        rf"{_YEAR} ?[-_./年] ?{_MONTH}(?: ?[-_./月] ?{_DAY})?",
        rf"{_DAY}[-_ ]{_MONTH_NAME}[-_, ]{{1,2}}{_YEAR}",
        rf"{_MONTH_NAME}[-_ ](?:{_DAY}[-_, ]{{1,2}})?{_YEAR}",
        _YEAR,
    )
]
_VERSION = re.compile(
    r"(?:(?<![a-z])(?:v|ver|version|rev)|版本)[ ._-]?(\d{1,4}(?:\.\d{1,4}){0,3})|第?(\d{1,2}(?:\.\d{1,2})?)版"
)
_ORDINAL_EDITION = re.compile("第([一二三四五六七八九十])版")
_DATE_FIELDS = ("updated", "updated_at", "last_modified", "lastmod", "更新日期", "修订日期", "生效日期", "date", "日期")
_VERSION_FIELDS = ("version", "版本", "版本号")

_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_HAN_NUMBER = re.compile("[〇○零一二三四五六七八九十]+")
_NUMERIC_DATE = r"[\d〇○零一二三四五六七八九]{4} ?[年./-][\d〇○零一二三四五六七八九十月日 ./-]{0,12}"
_ENGLISH_DATE = r"(?:\d\d?[a-z]{0,2} (?:of )?)?[a-z]{3,9}\.?,? (?:\d\d?[a-z]{0,2},? )?\d{4}"
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th)(?: of)?")
_IN_FORCE = {  # apart, since a search skips ahead to one character many times as fast as to any of three
    word: re.compile(rf"{word} ?({_NUMERIC_DATE})[起始]?(?:正式|开始){{0,2}}(?:施行|实施|实行|执行|试行|生效)")
    for word in "自从于"
}
_EDGE_CHARS = 1000  # a document's own dates stand at its top or its foot
_DATED = re.compile(
    r"(?:(?:生效|施行|实施|执行|修订|更新)(?:日期|时间)|effective(?: date)?|(?:takes?|into) (?:effect|force)"
    rf"|last (?:updated|revised))[:：| ]{{1,4}}(?:(?:as of|from|on) )?({_NUMERIC_DATE}|{_ENGLISH_DATE})"
)
# `_DATED` is slow, and needs one of these.
_CHINESE_CUES = re.compile("期[:：| ]"), re.compile("间[:：| ]")
_ENGLISH_CUES = re.compile(b"f(?:fect|(?<= f)orce)"), re.compile(b"last (?:updated|revised)")


def stated_date(record: Record) -> int:
    """As YYYYMMDD, with zeros for what is not said."""
    for text in _fields(record, _DATE_FIELDS):
        if date := _date_in(text):
            return date
    return _said_by_path(record.source, record.metadata.get("member", ""))[0]


def edition_date(document: Record) -> int:
    """The stated date. The day on which the text takes effect stands in for a missing one, or completes it."""
    stated = stated_date(document)
    if stated % 100 or not (dated := _dated_words(document.text)):
        return stated
    unsaid = 100 if stated % 10_000 else 10_000
    effective = (_date_in(_HAN_NUMBER.sub(_in_digits, _ORDINAL_ENDING.sub("", words))) for words in dated)
    dates = (date for date in effective if not stated or date // unsaid == stated // unsaid)
    return max(dates, default=stated)  # an earlier one belongs to the edition that this one replaces


def _dated_words(text: str) -> list[str]:
    edges = text if len(text) <= 2 * _EDGE_CHARS else f"{text[:_EDGE_CHARS]}\n{text[-_EDGE_CHARS:]}"
    dated: list[str] = _DATED.findall(edges.lower()) if _has_cue(edges) else []
    if "行" in text or "施" in text or "效" in text:  # each of the verbs has one
        for word, pattern in _IN_FORCE.items():
            dated += pattern.findall(text) if word in text else ()
    return dated


def _has_cue(text: str) -> bool:
    """Whether `_DATED` may match. A search for one character is many times as fast as one for a word."""
    if ("期" in text and _CHINESE_CUES[0].search(text)) or ("间" in text and _CHINESE_CUES[1].search(text)):
        return True
    if "e" not in text and "E" not in text:
        return False
    letters = text.encode("ascii", "ignore").lower()
    return bool(_ENGLISH_CUES[0].search(letters) or _ENGLISH_CUES[1].search(letters))


def _in_digits(number: re.Match[str]) -> str:
    tens, ten, units = number[0].translate(_HAN_DIGITS).partition("十")
    return f"{tens or 1}{units or 0}" if ten else tens


@lru_cache(256)  # the records of a dump may share their dates
def _date_in(text: str) -> int:
    for form in _DATES if "20" in text or "19" in text else ():
        if found := form.search(text):
            parts = found.groupdict()
            month = parts.get("month") or "0"
            month_number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
            return int(parts["year"]) * 10_000 + month_number * 100 + int(parts.get("day") or 0)
    return 0


def stated_version(record: Record) -> int:
    """A number that orders versions: 1.10 comes after 1.9."""
    for text in _fields(record, _VERSION_FIELDS):
        if (version := _version_in("v" + text)) is not None:
            return version
    return _said_by_path(record.source, record.metadata.get("member", ""))[1]


def _version_in(text: str) -> int | None:
    if "版" in text:
        text = _ORDINAL_EDITION.sub(lambda edition: f" v{'一二三四五六七八九十'.index(edition[1]) + 1}", text)
    elif "v" not in text:
        return None
    if found := _VERSION.search(text.replace("vv", "v")):
        parts = (found[1] or found[2]).split(".")
        return sum(int(part) * 10_000 ** (3 - place) for place, part in enumerate(parts))
    return None


def _fields(record: Record, names: tuple[str, ...]) -> list[str]:
    """What the front matter says, which counts before the path."""
    if not (fields := record.metadata.get("fields")):
        return []
    return [str(fields[key]).lower() for key in _keys_for(names, tuple(fields))]


@lru_cache(256)  # the records of a file share their keys
def _keys_for(names: tuple[str, ...], keys: tuple[str, ...]) -> list[str]:
    spelt = {key.lower(): key for key in keys}
    return [spelt[name] for name in names if name in spelt]


@lru_cache(16)  # and its name
def _said_by_path(source: str, member: str) -> tuple[int, int]:
    """A date and a version: from the file's name, or else from its folders from the inside out."""
    names = f"{source}/{member}".lower().split("/")[::-1]
    versions = (version for version in map(_version_in, names) if version is not None)
    return next(filter(None, map(_date_in, names)), 0), next(versions, 0)
