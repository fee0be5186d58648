"""The hard facts of a piece of text: figures, dates, identifiers, addresses and quotations."""

import re
from typing import NamedTuple

from corpusmill.core.text import HAN
from corpusmill.generate.check.quantities import UNIT_WORDS, Quantity, find_quantities, take_dates

_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ％]")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_URL = re.compile(r"(?:https?://|www\.)[!#-&*-;=?-Z_a-z~]+")
_TOKEN = re.compile(r"[a-z\d]+(?:[-_./@]+[a-z\d]+)*")
_FIGURES = re.compile(r"[\d.]+(?:[-/][\d.]+)?(?:-?([a-z][-a-z/]*))?")
_PLAIN_WORDS = re.compile(r"[a-z]+(?:[-/][a-z]+)*|e\.g|i\.e|a\.m|p\.m")
_ORDINAL = re.compile(
    r"第 ?[一二三四五六七八九十\d]{1,3} ?[步点]|步骤 ?[一二三四五六七八九十\d]{1,3}|\bstep \d+|\b[qa]\d\d?(?=[：:.])"
)
_QUOTED = re.compile(
    r"《([^《》\n]{1,200})》|“([^“”\n]{1,200})”|「([^「」\n]{1,200})」|\"([^\"\n]{1,200})\"|`([^`\n]{1,200})`"
)
_NOT_SPELLING = re.compile(f"[^a-z0-9{HAN}]+")


class Facts(NamedTuple):
    quantities: list[Quantity]
    identifiers: list[str]
    urls: list[str]
    rest: str  # the text, in lower case, with blanks where the facts stood


def folded(text: str) -> str:
    return _FULL_WIDTH.sub(lambda char: chr(ord(char[0]) - 0xFEE0), text).lower()


def spelling(text: str) -> str:
    """Letters, digits and Han characters alone: QG-200 and qg200 are the same name."""
    return _NOT_SPELLING.sub("", folded(text))


def quotations(text: str) -> list[str]:
    return ["".join(groups) for groups in _QUOTED.findall(text)]


def read_facts(text: str) -> Facts:
    text = _ORDINAL.sub(_blank, _THOUSANDS.sub("", folded(text)))
    urls = [url.rstrip(".,;:!?/") for url in _URL.findall(text)]
    dates, text = take_dates(_URL.sub(_blank, text))
    identifiers = []

    def take_identifier(token: re.Match[str]) -> str:
        if not _is_identifier(token[0]):
            return token[0]
        identifiers.append(token[0])
        return _blank(token)

    text = _TOKEN.sub(take_identifier, text)
    quantities, rest = list(find_quantities(text)), list(text)
    for quantity in quantities:
        if quantity.certain:
            rest[quantity.start : quantity.start + len(quantity.text)] = " " * len(quantity.text)
    return Facts(dates + quantities, identifiers, urls, "".join(rest))


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _is_identifier(token: str) -> bool:
    """E201, 3.4.2, event_id and a.example.com are; 24.1, 3-5, 30-day and "read-only" are not."""
    if _PLAIN_WORDS.fullmatch(token):
        return False
    figures = _FIGURES.fullmatch(token)
    if not figures or re.search(r"\.\d*\.", token) or re.search(r"\d{12}|^0\d{2}", token):
        return True
    is_unit = figures[1] in (*UNIT_WORDS, "c", "k", "p", "st", "nd", "rd", "th") and not re.fullmatch("[2-5]g", token)
    return bool(figures[1]) and len(figures[1]) < 3 and "-" not in token and not is_unit
