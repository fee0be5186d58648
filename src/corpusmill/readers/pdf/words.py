"""A page's words from PDFium, each with its place, size and style.

A call into PDFium costs more than anything else here, so a word is measured by its two ends alone.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from corpusmill.core.text import UNSPACED
from corpusmill.readers.fonts import Font, describe_font
from corpusmill.readers.pdf.geometry import ASCENT, Box, Run, turn_box, upright_turns

UNKNOWN = "\ufffd"  # stands for a glyph whose font doesn't say which character it is

_TOKEN = re.compile(r"[^ \t\r\n\xa0\u2002-\u200a\u3000\x02\ufffe]+[\x02\ufffe]?")
_GLYPH = re.compile("[\ud800-\udbff][\udc00-\udfff]|.", re.S)
_MAY_BE_OVERPRINTED = re.compile(r"([^ -~])\1|(.)\2(.)\3")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_UNUSUAL = re.compile("[\x00-\x1f\x7f-\x9f\xad\ud800-\uf8ff\ufffe\uffff]")
_LINE_END_HYPHENS = dict.fromkeys((0x02, 0xAD, 0xFFFE), "-")


class Style(NamedTuple):
    size: float
    turns: int | None  # quarter turns clockwise that set the text upright; None if none do
    font: Font
    outlined: bool


class WordReader:
    """Reads one page. `words()` gives its words by the quarter turns that set them upright."""

    def __init__(self, page: Any) -> None:
        self._left, bottom, right, self._top = page.get_bbox()
        self.width, self.height = right - self._left, self._top - bottom
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._styles: dict[bytes, Style] = {}
        self._fonts: dict[bytes, Font] = {}
        self._x, self._y, self._box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        self._text = self._read_text()
        self.slanted = 0  # the characters that `words` left out for lying askew

    def words(self) -> dict[int, list[Run]]:
        found: dict[int, list[Run]] = defaultdict(list)
        previous_end = 0
        for start, end, style in self._stretches():
            if style.turns is None:
                self.slanted += end - start
            elif word := self._measure(start, end, style, style.turns):
                word.spaced = self._is_spaced(previous_end, start)
                found[style.turns].append(word)
            previous_end = end
        return found

    def _read_text(self) -> str:
        """One character for each of PDFium's indexes."""
        count = self._text_page.count_chars()
        text: str = self._text_page.get_text_range()
        if len(text) != count:
            text = "".join(chr(min(pdfium.FPDFText_GetUnicode(self._handle, n), 0x10FFFF)) for n in range(count))
        return self._mark_unknown(text)

    def _mark_unknown(self, text: str) -> str:
        """For a glyph with no character PDFium gives its code, which is right only in old Latin fonts."""
        suspects = re.finditer(r"[^ -~\r\n]|(?<= )[!-~]|^[!-~]", text)
        if not any(pdfium.FPDFText_HasUnicodeMapError(self._handle, match.start()) for match in suspects):
            return text
        lost = {n for n in range(len(text)) if pdfium.FPDFText_HasUnicodeMapError(self._handle, n)}
        codes = "".join(text[n] for n in lost)
        if sum(map(codes.count, "aeiou")) > 0.2 * len(codes) > 4:
            lost = {n for n in lost if not " " <= text[n] <= "~"}
        lost = {n for n in lost if not self._style(n, self._owner(n)).font.signs}
        return "".join(UNKNOWN if n in lost else character for n, character in enumerate(text))

    def _stretches(self) -> Iterator[tuple[int, int, Style]]:
        """Stretches without a space that one command drew."""
        for token in _TOKEN.finditer(self._text):
            start, end = token.span()
            owner = self._owner(start)
            if UNKNOWN in token[0] or _MAY_BE_OVERPRINTED.search(token[0]):
                for glyph in _GLYPH.finditer(self._text, start, end):
                    yield *glyph.span(), self._style(glyph.start(), self._owner(glyph.start()))
            elif end - start == 1 or owner == self._owner(end - 1):
                yield start, end, self._style(start, owner)
            else:
                for owner, group in groupby(range(start, end), self._owner):
                    indexes = list(group)
                    yield indexes[0], indexes[-1] + 1, self._style(indexes[0], owner)

    def _owner(self, index: int) -> bytes:
        """The address of the text object that drew a character."""
        return bytes(pdfium.FPDFText_GetTextObject(self._handle, index))

    def _style(self, index: int, owner: bytes) -> Style:
        if owner not in self._styles:
            matrix = pdfium.FS_MATRIX()
            pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
            scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
            drawn = pdfium.FPDFText_GetTextObject(self._handle, index)
            self._styles[owner] = Style(
                size=max(round(abs(pdfium.FPDFText_GetFontSize(self._handle, index)) * scale, 1), 1.0),
                turns=upright_turns(math.atan2(matrix.b, matrix.a)),
                font=self._font(index, bytes(pdfium.FPDFTextObj_GetFont(drawn))),
                outlined=pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE,
            )
        return self._styles[owner]

    def _font(self, index: int, address: bytes) -> Font:
        if address not in self._fonts:
            name = ctypes.create_string_buffer(256)
            pdfium.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
            self._fonts[address] = describe_font(name.value)
        return self._fonts[address]

    def _measure(self, start: int, end: int, style: Style, turns: int) -> Run | None:
        text, size, box = spell(self._text[start:end], style.font), style.size, self._box
        pdfium.FPDFText_GetCharOrigin(self._handle, start, self._x, self._y)
        x, y = self._x.value - self._left, self._top - self._y.value
        if not (text and -size < x < self.width + size and -size < y < self.height + size):
            return None
        pdfium.FPDFText_GetLooseCharBox(self._handle, end - 1, box)
        last = (box.left - self._left, self._top - box.top, box.right - self._left, self._top - box.bottom)
        if not turns and last[1] > y + 0.5 * size:  # a font made for writing downwards
            return Run(text, x - size / 2, y, x + size / 2, last[3], size, style.font.weight, order=start)
        x, y, _, _ = turn_box((x, y, x, y), turns, self.width, self.height)
        left, _, right, _ = turn_box(last, turns, self.width, self.height)
        if right - left > 0.95 * size and text[-1].isascii():
            # Founder's fonts call every letter an em wide, and draw it in the middle.
            x, right = self._ink(start, turns)[0], self._ink(end - 1, turns)[2]
        weight, top = 2 if style.outlined else style.font.weight, y - ASCENT * size
        return Run(text, x, top, max(right, x), top + size, size, weight, style.font.face, order=start)

    def _ink(self, index: int, turns: int) -> Box:
        left, bottom, right, top = self._text_page.get_charbox(index)
        ink = (left - self._left, self._top - top, right - self._left, self._top - bottom)
        return turn_box(ink, turns, self.width, self.height)

    def _is_spaced(self, previous_end: int, start: int) -> bool:
        """PDFium makes up a space at each small gap, such as typesetters leave between Han and Latin."""
        if previous_end in (0, start) or self._text[previous_end] == "\r":
            return False
        if _UNSPACED.match(self._text, start) or _UNSPACED.match(self._text, previous_end - 1):
            return not pdfium.FPDFText_IsGenerated(self._handle, previous_end)
        return True


def spell(text: str, font: Font) -> str:
    if font.signs:
        text = text.translate(font.signs)
    if _UNUSUAL.search(text):
        text = text.translate(_LINE_END_HYPHENS).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        return _UNUSUAL.sub(UNKNOWN, text)
    return text
