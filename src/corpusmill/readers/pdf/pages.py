"""One page of a PDF, as its own text or as a picture."""

from typing import TYPE_CHECKING, Any, NamedTuple

from corpusmill.readers.ocr import SIDE_PIXELS
from corpusmill.readers.pdf import repair
from corpusmill.readers.pdf.drawings import read_drawings
from corpusmill.readers.pdf.geometry import Box, Run, Sheet, turn_box
from corpusmill.readers.pdf.lines import gather_runs
from corpusmill.readers.pdf.plumber import Plumber
from corpusmill.readers.pdf.ruled_tables import take_ruled_tables
from corpusmill.readers.pdf.words import WordReader

if TYPE_CHECKING:
    from PIL.Image import Image

_SECOND_OPINION = 0.01  # glyphs with no character, for each that has one
_UNUSABLE = 0.1
_STAMP_LENGTH = 60  # a scanner's name, a date or a page number may be real text on a scan
_MAX_STRIPS = 20  # of a page as long as a scroll
_OUTLINED_TEXT = 20  # shapes


class PageText(NamedTuple):
    sheets: list[Sheet]
    length: int  # of the usable text
    needs_ocr: bool
    slanted: int = 0  # characters of watermarks and stamps, which were left out


def read_page(page: Any, number: int, plumber: Plumber) -> PageText:
    reader, drawings = WordReader(page), read_drawings(page)
    width, height = reader.width, reader.height
    directions = reader.words()
    length, unknown = repair.count_glyphs(directions)
    if unknown > _SECOND_OPINION * length or drawings.has_skipped_text:
        second = plumber.words(number)
        if repair.count_certain(second) - repair.count_certain(directions) > unknown / 2:
            directions = second
            length, unknown = repair.count_glyphs(directions)
    if unknown > _UNUSABLE * length:
        return PageText([], 0, needs_ocr=True)
    if repair.runs_downwards(directions[0]):
        repair.lay_columns_flat(directions[0], width, height)
        directions[3] += directions.pop(0)

    sheets: list[Sheet] = []
    for turns, found in sorted(directions.items(), key=lambda direction: -len(direction[1])):
        rules = [turn_box(rule, turns, width, height) for rule in drawings.rules]
        if found and (runs := _runs(found, rules)):
            sheets.append(Sheet(number, width if turns % 2 else height, runs, turned=bool(sheets)))
    if length:
        pictured = length < _STAMP_LENGTH and drawings.picture_area > 0.5 * width * height
    else:
        pictured = drawings.picture_area > 0 or drawings.curved_shapes > _OUTLINED_TEXT
    return PageText(sheets, length, pictured, reader.slanted)


def _runs(words: list[Run], rules: list[Box]) -> list[Run]:
    tables, rest = take_ruled_tables(repair.without_overprint(repair.without_unknown(words)), rules)
    return tables + gather_runs(rest)


def render_page(page: Any) -> "Image":
    short, long = sorted(page.get_size())
    picture: Image = page.render(scale=(SIDE_PIXELS - 1) / max(min(long, 2 * short), long / _MAX_STRIPS)).to_pil()
    return picture
