"""How new a document says it is. A file's own time is never used: a copy or a checkout changes it."""

import re
from collections.abc import Iterator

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


def stated_date(record: Record) -> int:
    """As YYYYMMDD, with zeros for what is not said."""
    for text in _places(record, _DATE_FIELDS, ""):
        for form in _DATES:
            if found := form.search(text):
                parts = found.groupdict()
                month = parts.get("month") or "0"
                month_number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
                return int(parts["year"]) * 10_000 + month_number * 100 + int(parts.get("day") or 0)
    return 0


def stated_version(record: Record) -> int:
    """A number that orders versions: 1.10 comes after 1.9."""
    for text in _places(record, _VERSION_FIELDS, "v"):
        text = _ORDINAL_EDITION.sub(lambda edition: f" v{'一二三四五六七八九十'.index(edition[1]) + 1}", text)
        if found := _VERSION.search(text.replace("vv", "v")):
            parts = (found[1] or found[2]).split(".")
            return sum(int(part) * 10_000 ** (3 - place) for place, part in enumerate(parts))
    return 0


def _places(record: Record, field_names: tuple[str, ...], field_prefix: str) -> Iterator[str]:
    """Front matter first, then the file's name, then its folders from the inside out."""
    fields = {key.lower(): value for key, value in record.metadata.get("fields", {}).items()}
    yield from (field_prefix + str(fields[name]).lower() for name in field_names if name in fields)
    yield from reversed(f"{record.source}/{record.metadata.get('member', '')}".lower().split("/"))
