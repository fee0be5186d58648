"""Phones, ID numbers, bank cards and passports: a shape, then a checksum or a label."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from corpusmill.clean.mask.checksums import is_bank_card, is_iban, is_id_card
from corpusmill.clean.mask.hits import Hit
from corpusmill.clean.mask.number_labels import NOT_PERSONAL, label_of

CUES = ("0000000",)


class Shape(NamedTuple):
    type: str
    pattern: re.Pattern[str]
    is_sure: Callable[[str], object]  # without a label; it is given the letters and digits alone
    labels: tuple[str, ...]  # that make up for any doubt


def _shape(mask_type: str, pattern: str, is_sure: Callable[[str], object] = bool, *labels: str) -> Shape:
    return Shape(mask_type, re.compile(rf"(?<!\d)(?:{pattern})(?!\d)", re.ASCII), is_sure, (mask_type, *labels))


def _never(_: str) -> bool:
    return False


def _is_not_round(digits: str) -> bool:
    return not digits.endswith("00000000")


def _is_international(digits: str) -> bool:
    return len(digits) == 11 if digits[0] == "1" else 9 <= len(digits) <= 15


_GAP = "(?: ?- ?|--| {1,2})"
_CHINA = r"(?:(?:\((?:\+|00)?86\)|(?:\+ ?|00)?86)[ -]?)?"
_AREA = r"(?:10|2\d|[3-9]\d\d)"
_LOCAL = r"[1-9]\d{2,3}[ -]?\d{4}(?:(?:-|转| ?ext\.? ?)\d{1,5})?"
_GROUPS = r"(?!(?:19|20)\d\d-\d\d?-\d\d?\b)(?:\d{7,15}|(?:\d{1,5}[ -]){1,4}\d{2,8}(?![年月点]|[:：-]\d))"
_ALONE = r"(?<!\d[ .-])(?:{})(?![ .-]\d)".format  # no part of a longer row of groups

_SHAPES = (
    _shape("id_card", r"\d{6}[ -]?\d{4}[ -]?\d{4}[ -]?\d{3}[\dXx]|(?:\d{4} ){4}\d[\dXx]", is_id_card),
    _shape("id_card", r"\d{14,18}[\dXx]|[A-Z]{1,2}\d{6}\([\dA]\)|[A-Z][12]\d{8}|\d{3}-\d\d-\d{4}", _never),
    _shape("bank_card", r"\d{13,19}|\d{4}[ -]\d{6}[ -]\d{4,5}|\d{6} \d{10,13}", is_bank_card),
    _shape("bank_card", r"\d{4}(?: {1,2}\d{4}|-\d{4}){3}", is_bank_card),
    _shape("bank_card", r"\d{4}(?: {1,2}\d{4}|-\d{4}){3}[ -]\d{1,3}(?![\d/:.年月元])", is_bank_card),
    _shape("bank_card", _ALONE(r"62\d\d(?: \d{4}){3}(?: \d{3})?")),
    _shape("bank_card", r"\d{10,25}|\d{4}(?:[ -]\d{4}){2,5}(?:[ -]\d{1,3}(?![\d/:.年月元]))?", _never),
    _shape("bank_card", r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?\d{1,3})?", is_iban),
    _shape("phone", rf"{_CHINA}1[3-9]\d{{9}}", _is_not_round, "account", "id_card", "bank_card"),
    _shape(
        "phone", rf"{_CHINA}1[3-9]\d(?:{_GAP}\d{{4}}{_GAP}?|\d{{4}}-|\.\d{{4}}\.)\d{{4}}(?![ -]\d{{4}}(?![\d年/-]))"
    ),
    _shape("phone", _ALONE(r"1[3-9]\d(?:\d[ -]\d{3}[ -]\d{4}|\d[ -]\d{4}[ -]\d{3}|[ -]\d{3}[ -]\d{5})")),
    _shape("phone", rf"(?<![\dA-Za-z]-){_CHINA}(?:\(0{_AREA}\)[ -]?|0{_AREA}{_GAP}){_LOCAL}(?! \d{{4}}(?![\d年/-]))"),
    _shape("phone", rf"(?:0086[ -]?|86[ -]){_AREA}[ -]{_LOCAL}"),
    _shape("phone", _ALONE(r"[48]00-\d{3,4}-\d{3,4}|400 \d{3} \d{4}|09\d\d-\d{3}-?\d{3}"), lambda n: len(n) == 10),
    _shape("phone", r"(?:1[ -])?\([2-9]\d\d\) ?\d{3}[ -]\d{4}|" + _ALONE(r"(?:1-)?[2-9]\d\d[.-][2-9]\d\d[.-]\d{4}")),
    _shape("phone", r"\+1[ .-]?\(?\d{3}\)?[ .-]?\d{3}[ .-]\d{4}|\+[1-9]\d{10,12}", _is_international),
    _shape("phone", r"(?:\(\+\d{1,3}\) ?|\+[1-9]\d{0,2}[ -])(?:\(\d{1,4}\) ?)?" + _GROUPS, _is_international),
    _shape("phone", r"(?<!\d-)\+?(?:\(\d{2,4}\) ?)?(?=(?:[ -]?\d){7})" + _GROUPS, _never),
    _shape("phone", rf"{_CHINA}1[3-9](?: ?[ -]?\d){{9}}|1\.[3-9]\d{{1,9}}[Ee]\+?10", _never),
    _shape("passport", r"[EG](?!20[0-3]\d[01]\d[0-3]\d)\d{8}|E[A-HJ-NP-Z]\d{7}", bool, "id_card"),
    _shape("passport", r"[A-Za-z]{0,2}\d{7,9}", _never),
    _shape("account", r"[1-9]\d{6,10}(?![a-f]{2})", _never),
)
_SHAPE_START = re.compile(r"(?<![0-9])(?=[(+]|[A-Za-z]{0,2}[0-9])")  # every shape opens so
_RUN = re.compile(r"[0-9](?:[ ().-]{0,3}+[0-9]){6,}+")
_DATE_OR_IP = re.compile(r"(?:\d{1,3}\.){3}\d{1,3}|(?:19|20)\d\d[.-][01]?\d[.-][0-3]?\d(?: \d\d)?")
_MIN_UNLABELLED_CHARS = 10
_LEAD, _TAIL = 10, 16  # how far a shape can reach beyond its longest run of digits
_NOT_ALPHANUMERIC = re.compile("[^0-9A-Za-z]")
_GLUED_BEFORE = re.compile(r"(?<=[A-Za-z])(?<!\\[nrt])|(?<=[0-9]\.)(?<!^[1-9]\.)(?<![\n；;：][1-9]\.)")
_GLUED_AFTER = re.compile(r"[A-Za-z]|\.[0-9]++(?!\.[A-Za-z])")
_LIST_GAP = re.compile(r" ?(?:[,，、/;；]|或者?|和|or)? ?[(+]?")


def find_numbers(text: str) -> Iterator[Hit]:
    label, previous_end = "", 0
    for run in _RUN.finditer(text):
        if _DATE_OR_IP.fullmatch(run[0]):
            continue
        inherited = label if _LIST_GAP.fullmatch(text, previous_end, run.start()) else ""
        label, previous_end = _label(text, run) or inherited, run.end()
        yield from _in_run(text, run, label)


def _label(text: str, run: re.Match[str]) -> str:
    lead = text[max(0, run.start() - 2) : run.start()]
    prefix = len(lead) - len(lead.rstrip("+(ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    return label_of(text, run.start(), run.end()) or (label_of(text, run.start() - prefix, run.end()) if prefix else "")


def _in_run(text: str, run: re.Match[str], run_label: str) -> Iterator[Hit]:
    is_short = len(run[0]) < _MIN_UNLABELLED_CHARS and not text[run.start() - 1].isupper()
    if not (shapes := _possible_shapes(run_label, is_short)):
        return
    first, last = run.span()
    starts = [place.start() for place in _SHAPE_START.finditer(text, max(0, first - _LEAD), last)]
    for shape in shapes:
        end = 0
        for start in starts:
            if start < end or not (match := shape.pattern.match(text, start, last + _TAIL)):
                continue
            if (end := match.end()) <= first:
                continue
            label = run_label if start <= first or run_label == "phone" else ""
            if label in shape.labels or (label != NOT_PERSONAL and _stands_alone(match) and _is_sure(shape, match)):
                yield Hit(start, end, shape.type)


@cache
def _possible_shapes(label: str, is_short: bool) -> list[Shape]:
    return [shape for shape in _SHAPES if label in shape.labels or not (is_short or shape.is_sure is _never)]


def _is_sure(shape: Shape, match: re.Match[str]) -> bool:
    return bool(shape.is_sure(_NOT_ALPHANUMERIC.sub("", match[0])))


def _stands_alone(match: re.Match[str]) -> bool:
    """Whether it is no part of a hash, a serial number or a decimal."""
    return not (_GLUED_BEFORE.match(match.string, match.start()) or _GLUED_AFTER.match(match.string, match.end()))
