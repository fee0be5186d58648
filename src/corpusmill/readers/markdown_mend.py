"""Markdown as people write it, respelt where a strict CommonMark parser would lose some of its text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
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
    is_prose = _Verbatim(source).lacks
    edits = sorted(edit for find in finders for edit in find(source, is_prose))
    return _edited(source, edits).decode() if edits else text


class _Verbatim:
    """The code, inline formulas and HTML of a source, which is parsed only as far as it is asked about."""

    def __init__(self, source: bytes) -> None:
        self._unread = _verbatim_ranges(source)
        self._bounds = [-1, -1]  # where each piece starts and ends

    def lacks(self, position: int) -> bool:
        while self._bounds[-1] <= position and (piece := next(self._unread, None)):
            self._bounds += piece
        return bisect_right(self._bounds, position) % 2 == 0


def _verbatim_ranges(source: bytes) -> Iterator[tuple[int, int]]:
    events: Iterable[tuple[Any, Any]] = pyromark.events_with_range(source.decode(), options=OPTIONS, merge_text=True)
    for event, place in events:
        if type(event) is str:
            continue
        name, value = event.popitem()
        if name == "Start":
            if value == "HtmlBlock" or (type(value) is dict and "CodeBlock" in value):
                yield place["start"], place["end"]
        elif name in {"Code", "InlineMath", "InlineHtml"}:
            yield place["start"], place["end"]
        elif name == "DisplayMath":
            yield place["start"] + 2, place["end"] - 2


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
    labels = _LABELLED_LINE.finditer(source) if b"]:" in source else ()
    for found in chain(labels, _AFTER_MASK.finditer(source) if b"_MASKED]" in source else ()):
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
        # A row has at most one cell more than it has inner bars.
        suspects = [row for row in body.split(b"\n") if row.count(b"|", 1, -1) >= own_width]
        width = max([own_width, *map(_width, suspects)])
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
