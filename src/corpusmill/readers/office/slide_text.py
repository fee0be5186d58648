"""The paragraphs, lists and tables in a slide's shapes."""

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from corpusmill.core import Block
from corpusmill.readers.fonts import describe_font
from corpusmill.readers.grid import Covered
from corpusmill.readers.office.equations import tex
from corpusmill.readers.office.numerals import numeral
from corpusmill.readers.office.parts import Part, is_on, value, whole
from corpusmill.readers.office.tables import merged_table, one_line
from corpusmill.readers.text_lines import is_code

_BULLETS = ("buNone", "buChar", "buBlip", "buAutoNum")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}
_INDEX = re.compile(r"[-+−]?\d{1,3}[-+]?")


def text_blocks(body: Element, part: Part, inherited: Sequence[Element] = ()) -> list[Block]:
    """`inherited` holds the list styles of the layout and the master, nearest first."""
    paragraphs = body.findall("p")
    if code := _code(paragraphs):
        return [Block("code", code)]
    styles = [*body.iterfind("lstStyle"), *inherited]
    blocks = []
    counts: dict[int, tuple[dict[str, str], int]] = {}  # of the open levels: how each is numbered, and how far it is
    for paragraph in paragraphs:
        text = "\n".join(filter(None, (" ".join(line.split()) for line in _text(paragraph).split("\n"))))
        if not text:
            continue
        level = whole(value(paragraph, "pPr", attribute="lvl"))
        bullet = _bullet(paragraph, level, styles)
        scheme, count = counts.get(level, ({}, 0))
        counts = {outer: state for outer, state in counts.items() if outer < level}
        links = tuple(_links(paragraph, part))
        if bullet is None:
            is_formula = paragraph.find("m") is not None and not paragraph.findtext("r/t", "").strip()
            blocks.append(Block("formula", text.strip("$")) if is_formula else Block("paragraph", text, links=links))
            continue
        count = count + 1 if scheme == bullet.attrib else whole(bullet.get("startAt"), 1)
        label = _label(count, bullet.get("type", "")) if bullet.tag == "buAutoNum" else ""
        blocks.append(Block("item", text.replace("\n", " "), len(counts), label, links=links))
        counts[level] = bullet.attrib, count
    return blocks


def _text(paragraph: Element) -> str:
    parts: list[str] = []
    for child in paragraph:
        if child.tag == "br":
            parts.append("\n")
        elif child.tag == "m":
            parts.append(f"${tex(child).strip()}$")
        elif child.get("type") != "slidenum" and (text := child.findtext("t")):
            shift = whole(value(child, "rPr", attribute="baseline"))
            is_index = shift and parts and parts[-1][-1].isalnum() and _INDEX.fullmatch(text)
            parts.append(f"{'^' if shift > 0 else '_'}{text}" if is_index else text)
    return "".join(parts)


def _code(paragraphs: list[Element]) -> str:
    fonts = {value(run, "rPr/latin", attribute="typeface") for line in paragraphs for run in line.iterfind("r")}
    if any(describe_font(font.encode()).face != "mono" for font in fonts):
        return ""
    text = "\n".join(map(_text, paragraphs)).replace("\xa0", " ").strip("\n").rstrip()
    return text if any(is_code(line.strip()) for line in text.split("\n")) else ""


def _links(paragraph: Element, part: Part) -> Iterator[str]:
    for run in paragraph.iterfind("r"):
        link = run.find("rPr/hlinkClick")
        if link is not None and not link.get("action") and (target := part.address(link.get("r:id", ""))):
            yield f"[{run.findtext('t', '').strip()}]({target})"


def _bullet(paragraph: Element, level: int, styles: list[Element]) -> Element | None:
    settings = (*paragraph.iterfind("pPr/*"), *(entry for s in styles for entry in s.iterfind(f"lvl{level + 1}pPr/*")))
    bullet = next((entry for entry in settings if entry.tag in _BULLETS), None)
    return None if bullet is None or bullet.tag == "buNone" else bullet


def _label(count: int, scheme: str) -> str:
    style = next((style for start, style in _NUMERALS.items() if scheme.startswith(start)), "decimal")
    form = next((form for end, form in _PUNCTUATION.items() if scheme.endswith(end)), "{}.")
    return form.format(numeral(count, style))


def table_blocks(table: Element, part: Part) -> list[Block]:
    grid: list[list[str]] = []
    for row in table.iterfind("tr"):
        cells: list[str] = []
        for column, cell in enumerate(row.iterfind("tc")):
            if is_on(cell.get("hMerge")) and cells:
                cells.append(Covered(cells[-1]))
            elif is_on(cell.get("vMerge")) and grid:
                cells.append("".join(grid[-1][column : column + 1]))
            else:
                cells.append(one_line([block for body in cell.iterfind("txBody") for block in text_blocks(body, part)]))
        grid.append(cells)
    return merged_table(grid)
