"""Markdown as people write it, respelt where a strict CommonMark parser would lose some of its text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import pyromark

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_FOOTNOTES
FORMULA_LANGUAGE = "$$"

Edit = tuple[int, int, bytes]  # what takes the place of a range of the UTF-8 source

# Each pattern opens with a literal, which the regex engine finds many times as fast as a class.
_TIMES = re.compile(rb"\*(?:(?<=[0-9A-Za-z)]\*)|(?<=[0-9]\*)\*(?![0-9]{4}))(?=[0-9A-Za-z(])")
_OPEN_STRONG = re.compile(rb"\*\*(?<![0-9*]\*\*)[^\s*][^*\n]*\Z")
_AFTER_MASK = re.compile(rb"_MASKED\]([(\[])")
_LABELLED_LINE = re.compile(rb"\n[ >]{0,20}(\[)[^\]^\n]{1,100}\]:[ \t]*[^\s/.#:<]+[ \t]*(?=\n)")
_TABLE_RULE = re.compile(rb"\n([ \t>]*+)(?=[ \t:-]*+\|)([ \t|:]*+-[ \t|:-]*+)(?=\n)((?:\n[^\n|]*+\|[^\n]*+)*+)")
_ROW_OPENING = re.compile(rb"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(\|?)")
_CELL_BORDER = re.compile(rb"\|(?<!\\\|)")
_DOLLARS = re.compile(rb"\$\$[ \t]*")
_MARGIN = re.compile(rb"\n[ \t>]{0,40}\Z")
_FENCE = b"`" * 9


def mended(text: str) -> str:
    finders = [find for sign, find in _FINDERS if sign in text]
    if not finders:
        return text
    source = f"\n{text}\n\n".encode()

    @cache
    def verbatim() -> list[int]:
        return _verbatim_bounds(source.decode())

    def is_prose(position: int) -> bool:
        return bisect_right(verbatim(), position) % 2 == 0

    edits = sorted(edit for find in finders for edit in find(source, is_prose))
    return _edited(source, edits).decode() if edits else text


def _verbatim_bounds(text: str) -> list[int]:
    """Where each piece of code, inline formula and HTML starts and ends."""
    bounds: list[int] = []
    events: Iterable[tuple[Any, Any]] = pyromark.events_with_range(text, options=OPTIONS, merge_text=True)
    for event, place in events:
        start = event.get("Start") if isinstance(event, dict) else None
        if isinstance(event, dict) and (
            not event.keys().isdisjoint(("Code", "InlineMath", "InlineHtml"))
            or start == "HtmlBlock"
            or (isinstance(start, dict) and "CodeBlock" in start)
        ):
            bounds += place["start"], place["end"]
        elif isinstance(event, dict) and "DisplayMath" in event:
            bounds += place["start"] + 2, place["end"] - 2
    return bounds


def _edited(source: bytes, edits: list[Edit]) -> bytes:
    parts: list[bytes] = []
    position = 0
    formula_is_open = False
    for start, end, replacement in edits:
        is_fence = replacement.startswith(_FENCE)
        if start >= position and (is_fence or not formula_is_open):
            parts += source[position:start], replacement
            position = end
            formula_is_open ^= is_fence
    return b"".join([*parts, source[position:]])


def _stars(source: bytes, is_prose: Callable[[int], bool]) -> Iterator[Edit]:
    """CommonMark makes 234 of 2*3*4."""
    for found in _TIMES.finditer(source):
        closes_strong = found[0] == b"**" and _OPEN_STRONG.search(source, max(found.start() - 200, 0), found.start())
        if not closes_strong and is_prose(found.start()):
            yield *found.span(), found[0].replace(b"*", b"\\*")


def _brackets(source: bytes, is_prose: Callable[[int], bool]) -> Iterator[Edit]:
    """CommonMark makes a link's definition of `[客服]: 您好`, and a link of `[PHONE_MASKED](home)`."""
    for found in chain(_LABELLED_LINE.finditer(source), _AFTER_MASK.finditer(source)):
        if is_prose(found.start(1)):
            yield *found.span(1), b"\\" + found[1]


def _tables(source: bytes, is_prose: Callable[[int], bool]) -> Iterator[Edit]:
    """A strict table drops the cells past its header's last, and takes the line after it for a row."""
    for found in _TABLE_RULE.finditer(source):
        margin, rule, body = found.groups()
        start = source.rfind(b"\n", 0, found.start()) + 1
        header = source[start : found.start()]
        if b"|" not in header:
            continue
        own_width = _width(header)
        width = max([own_width, *map(_width, body.split(b"\n")[1:])])
        edits = []
        if width != own_width or width != _width(rule):
            closed = b"" if header.rstrip().endswith(b"|") else b" |"
            edits.append((found.start(), found.start(), closed + b" |" * (width - own_width)))
            edits.append((*found.span(2), b"|" + b"-|" * width))
        line_before = source[source.rfind(b"\n", 0, max(start - 1, 0)) + 1 : start]
        if line_before.strip(b" \t>\n") and not header.lstrip(b" \t>").startswith(b"|"):
            edits.append((start, start, margin + b"\n"))
        if source[found.end() : source.find(b"\n", found.end() + 1)].strip(b" \t>\n"):
            edits.append((found.end(), found.end(), b"\n" + margin))
        if edits and is_prose(found.start(2)):
            yield from edits


def _width(row: bytes) -> int:
    opening = _ROW_OPENING.match(row)
    cells = _CELL_BORDER.split(row[opening.end() if opening else 0 :].rstrip())
    return max(1, len(cells) - (not cells[-1]))


def _formulas(source: bytes, is_prose: Callable[[int], bool]) -> Iterator[Edit]:
    """Between two lines of `$$`, a line that starts with a minus is no list. As code, it is left alone."""
    opening = None
    for found in _DOLLARS.finditer(source):
        opens_line = _MARGIN.search(source, max(found.start() - 41, 0), found.start()) is not None
        if not (opening or opens_line) or not is_prose(found.start()):
            continue
        if opening is None:
            opening = found
            continue
        if opens_line and all(source[mark.end()] == ord("\n") for mark in (opening, found)):
            yield *opening.span(), _FENCE + FORMULA_LANGUAGE.encode()
            yield *found.span(), _FENCE
        opening = None


_FINDERS = (("*", _stars), ("]", _brackets), ("|", _tables), ("$", _formulas))  # each after a sign that it needs
