"""A page's glyphs from pdfplumber, for the pages that PDFium misreads.

It is slower, but it reads the character table inside an embedded font, and needs no font on the machine.
"""

import logging
import math
from collections import defaultdict
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from corpusmill.readers.fonts import describe_font
from corpusmill.readers.pdf.geometry import Run, turn_box, upright_turns
from corpusmill.readers.pdf.words import UNKNOWN, spell


class Plumber(ExitStack):
    """Opens the file only if a page is asked for."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    @cached_property
    def _pages(self) -> Any:
        import pdfplumber

        logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
        return pdfplumber.open(self.enter_context(self._path.open("rb"))).pages

    def words(self, number: int) -> dict[int, list[Run]]:
        """As `WordReader.words`, but each word is one glyph."""
        try:
            page = self._pages[number - 1]
            glyphs = page.chars
        except Exception as error:  # pdfminer is stricter than PDFium, whose reading then stands
            if any(isinstance(cause, MemoryError) for cause in (error, *error.args)):  # pdfplumber wraps most errors
                raise MemoryError from None
            return {}
        page.close()
        left, top, right, bottom = page.cropbox
        found: dict[int, list[Run]] = defaultdict(list)
        spaced = False
        for order, glyph in enumerate(glyphs):
            turns = upright_turns(math.atan2(glyph["matrix"][1], glyph["matrix"][0]))
            if turns is not None and glyph["text"].strip():
                box = (glyph["x0"] - left, glyph["top"] - top, glyph["x1"] - left, glyph["bottom"] - top)
                box = turn_box(box, turns, right - left, bottom - top)
                font, size = describe_font(str(glyph["fontname"]).encode()), max(round(box[3] - box[1], 1), 1.0)
                text = UNKNOWN if glyph["text"].startswith("(cid:") else spell(glyph["text"], font)
                found[(turns + page.rotation // 90) % 4].append(
                    Run(text, *box, size, font.weight, font.face, spaced, order)
                )
            spaced = glyph["text"].isspace()
        return found
