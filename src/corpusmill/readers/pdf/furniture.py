"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from corpusmill.readers.labels import CAPTION, NAMED_RANKS, ends_sentence, section_rank
from corpusmill.readers.pdf.geometry import Body, Run, Sheet, group_rows

_MARGIN = 0.2  # of the page's height: furniture lies within it, and apart from the body
_EDGE = 0.07  # this near the edge it may touch the body
_MAX_ROWS = 4
_DRIFT = 8.0  # points by which scanned pages differ
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"[-–—·•\[(（]*(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})|[Ⅰ-Ⅻ])[-–—·•\])）]*"
    r"|(?:page|p\.)\d+(?:(?:of|/)\d+)?|\d{1,4}(?:of|/)\d{1,4}|(?:[,，/(（]?[第共]\d+[页頁][)）]?){1,2}",
    re.I,
)


class MarginRow(NamedTuple):
    sheet: int
    page: int
    place: float  # its distance from the top, or less than zero from the bottom
    outermost: bool
    runs: list[Run]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs).replace(" ", "")


def remove_furniture(sheets: list[Sheet], body: Body) -> int:
    """Returns the number of characters that went."""
    rows = [row for index, sheet in enumerate(sheets) for row in _margin_rows(index, sheet)]
    page_count = len({sheet.page for sheet in sheets})

    def is_title(row: MarginRow) -> bool:
        return any(run.size > 1.15 * body.size and not run.text.isdigit() for run in row.runs)

    doomed = [row for row in rows if _holds_page_number(row, page_count) and not is_title(row)]
    for group in _recurring(rows):
        same_words = len({row.text for row in group}) == 1
        if not same_words and _is_section_title(group[0], body.weight):
            continue
        if not any(map(is_title, group)):
            doomed += group
        elif same_words and len(group) > page_count / 2:
            doomed += group[1:]  # a title that heads every page stays once
    doomed += [row for row in _in_furniture_places(rows, doomed, page_count) if not is_title(row)]
    if page_count == 1 and doomed:  # a numbered page on its own: small type above it is its book's header
        doomed += [row for row in rows if row.outermost and row.place > 0 and row.runs[0].size < 0.9 * body.size]
    gone = {id(run): len(run.text) for row in doomed for run in row.runs}
    for sheet in sheets:
        sheet.runs = [run for run in sheet.runs if id(run) not in gone]
    return sum(gone.values())


def _margin_rows(index: int, sheet: Sheet) -> Iterator[MarginRow]:
    rows = group_rows(sheet.runs)
    from_top = [(row[0].top, row[0].bottom) for row in rows]
    from_bottom = [(sheet.height - bottom, sheet.height - top) for top, bottom in reversed(from_top)]
    for side, ordered, depths in ((1, rows, from_top), (-1, rows[::-1], from_bottom)):
        count = 0
        for n, (row, (near, far)) in enumerate(zip(ordered[:_MAX_ROWS], depths, strict=False), 1):
            if row[0].cells or far > _MARGIN * sheet.height:
                break
            if far < _EDGE * sheet.height or n == len(rows) or depths[n][0] - far > 0.9 * (far - near):
                count = n
            elif n == 1 and len(row) == 1 and row[0].text.isdigit() and row[0].size < ordered[1][0].size:
                count = n  # a page number under a crowded page
        for n in range(count):
            yield MarginRow(index, sheet.page, side * depths[n][1], n == 0, ordered[n])


def _holds_page_number(row: MarginRow, page_count: int) -> bool:
    """A page number alone; or, where too few pages show what recurs, one set far from a header."""
    if _PAGE_NUMBER.fullmatch(row.text):
        return not (row.text.isdigit() and int(row.text) > page_count + 1500)  # a year on a cover
    if len(row.runs) != 2 or not row.outermost or row.place < 0 or page_count > 2:
        return False
    first, second = row.runs
    numbered = any(run.text.isdigit() and len(run.text) < 4 for run in row.runs)
    return numbered and second.left - first.right > 3 * first.size


def _is_section_title(row: MarginRow, body_weight: int) -> bool:
    """Where each page opens a section, the sections' numbers keep step with the pages'."""
    if len(row.runs) > 1 and row.runs[-1].text.isdigit():
        return False
    rank = section_rank(row.runs[0].text)
    bold = rank is not None and row.runs[0].weight > body_weight
    return row.place > 0 and (bold or (rank is not None and rank < NAMED_RANKS) or row.text.startswith("第"))


def _recurring(rows: list[MarginRow]) -> Iterator[list[MarginRow]]:
    """Rows that come again at one height, the same but for a number that keeps step with the pages."""
    groups: dict[Hashable, list[MarginRow]] = defaultdict(list)
    for row in rows:
        if not CAPTION.match(row.text):
            for key in _keys(row):
                groups[key].append(row)
    for group in groups.values():
        for level in _at_one_height(group):
            if len({row.page for row in level}) > 1 and not _is_body_text(level, rows[-1].page):
                yield level


def _is_body_text(group: list[MarginRow], last_page: int) -> bool:
    """A sentence or a field such as 单位：元 may open a few pages by chance."""
    text = group[0].text
    return len(group) < last_page / 2 and (ends_sentence(text) or "：" in text or not group[0].outermost)


def _keys(row: MarginRow) -> Iterator[Hashable]:
    text = row.text
    yield text
    for number in _NUMBER.finditer(text):
        yield text[: number.start()], int(number[0]) - row.page, text[number.end() :]
    for end in (row.runs[0], row.runs[-1]):
        if row.outermost and len(row.runs) > 1 and _NUMBER.fullmatch(end.text):
            yield int(end.text) - row.page


def _at_one_height(rows: list[MarginRow]) -> list[list[MarginRow]]:
    levels: list[list[MarginRow]] = []
    for row in sorted(rows, key=lambda row: row.place):
        if not levels or row.place - levels[-1][-1].place > _DRIFT:
            levels.append([])
        levels[-1].append(row)
    return [sorted(level, key=lambda row: row.sheet) for level in levels]


def _in_furniture_places(rows: list[MarginRow], doomed: list[MarginRow], page_count: int) -> Iterator[MarginRow]:
    """A header that names a one-page chapter never recurs, but it stands where the other headers do."""
    known = {id(row) for row in doomed}
    for level in _at_one_height([row for row in rows if row.outermost]):
        furniture = [row for row in level if id(row) in known]
        if len(furniture) >= max(3, page_count / 2):
            model = furniture[len(furniture) // 2]
            alike = (row for row in level if abs(row.runs[0].size - model.runs[0].size) < 0.3)
            yield from (row for row in alike if abs(row.place - model.place) < 2)
