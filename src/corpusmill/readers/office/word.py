"""Word documents."""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from corpusmill.core import Block
from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.formats import parse
from corpusmill.readers.grid import Covered
from corpusmill.readers.members import Member, read_member
from corpusmill.readers.office.parts import Part, main_part, value, whole
from corpusmill.readers.office.tables import graphic_blocks, merged_table, one_line
from corpusmill.readers.office.word_outline import Piece, settle
from corpusmill.readers.office.word_runs import Content, RunReader, is_placeholder
from corpusmill.readers.office.word_styles import Numbering, Styles
from corpusmill.readers.zips import Package, open_zip

_REMOVED = ("del", "moveFrom")
_MAX_SPAN = 64  # Word's tables have at most 63 columns
_INSERTED_SUFFIXES = (".htm", ".html", ".xhtml", ".mht", ".mhtml", ".txt", ".rtf")


def read_word(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with open_zip(path) as archive:
        part = main_part(Package(archive, params), "document")
        document = _Document(part, params)
        blocks = settle(list(document.pieces(part.root, RunReader(part, document.styles))), find_headings=True)
        if not blocks and not document.left_out and part.related("image"):
            raise UnreadableError("empty", "it holds only pictures: save it as PDF, so that OCR reads them")
    if blocks:
        yield Raw(blocks, title=blocks[0].text if blocks[0].kind == "heading" and blocks[0].level == 1 else "")
    yield from document.left_out


class _Document:
    def __init__(self, part: Part, params: ReadParams) -> None:
        self.styles = Styles(part.related("styles"))
        self.left_out: list[Refusal] = []
        self._params = params
        self._numbering = Numbering(part.related("numbering"))
        self._notes = {
            (f"{kind}Reference", note.get("id")): (note, notes)
            for kind in ("footnote", "endnote")
            if (notes := part.related(f"{kind}s"))
            for note in notes.root
        }

    def pieces(self, parent: Element, runs: RunReader) -> Iterator[Piece]:
        content = None
        for element in _within(parent, "p", "tbl", "altChunk"):
            if element.tag == "p":
                content = content or Content({})
                content.settings = self.styles.of_paragraph(element)
                runs.gather(element, content)
                if any(element.find(f"pPr/rPr/{change}") is not None for change in _REMOVED):
                    continue  # its end was deleted, so it runs into the next
            if content:
                yield from self._paragraph(content, runs)
                content = None
            if element.tag == "tbl":
                yield from self._table(element, runs)
            elif element.tag == "altChunk":
                yield from map(Piece, self._inserted(runs.part.follow(element.get("r:id", ""))))
        if content and content.parts:
            yield from self._paragraph(content, runs)

    def _paragraph(self, content: Content, runs: RunReader) -> Iterator[Piece]:
        text, number = "".join(content.parts), self._numbering.advance(content.settings)
        if len(content.formulas) == 1 and text.strip() == f"${content.formulas[0]}$" and number is None:
            yield Piece(Block("formula", content.formulas[0]))
        else:
            yield Piece(Block("paragraph", text, links=tuple(content.links)), content, number)
        for aside in content.asides:
            for piece in self._aside(aside, runs.part):
                piece.is_aside = True
                yield piece

    def _aside(self, element: Element, part: Part) -> Iterable[Piece]:
        if element.tag in ("chart", "relIds"):
            return map(Piece, graphic_blocks(element, part))
        if element.tag != "txbxContent":
            element, part = self._notes.pop((element.tag, element.get("id")), (Element("note"), part))
        return self.pieces(element, RunReader(part, self.styles))

    def _table(self, table: Element, runs: RunReader) -> Iterator[Piece]:
        lines = [line for line in _within(table, "tr") if line.find("trPr/del") is None]
        rows = [[cell for cell in _within(line, "tc") if cell.find("tcPr/cellDel") is None] for line in lines]
        if len(rows) < 2 or max(map(len, rows)) < 2:  # a frame, or columns of text
            yield from (piece for row in rows for cell in row for piece in self.pieces(cell, runs))
            return
        grid: list[list[str]] = []
        links: list[str] = []
        for line, row in zip(lines, rows, strict=True):
            cells = [""] * min(whole(value(line, "trPr/gridBefore")), _MAX_SPAN)
            for cell in row:
                blocks = settle(list(self.pieces(cell, runs)), find_headings=False)
                links += (link for block in blocks for link in block.links)
                text = one_line(blocks)
                if _continues(cell, "vMerge") and grid:
                    text = "".join(grid[-1][len(cells) : len(cells) + 1]) or text
                elif _continues(cell, "hMerge") and cells:
                    text = Covered(cells[-1])
                cells += [text, *[Covered(text)] * (min(whole(value(cell, "tcPr/gridSpan")), _MAX_SPAN) - 1)]
            grid.append(cells)
        for block in merged_table(grid):
            block.links = tuple(links) if block.kind == "table" else ()
            yield Piece(block)

    def _inserted(self, part: Part | None) -> Iterator[Block]:
        """Web systems export Word files whose whole text is a page that Word converts on opening."""
        if part is None:
            return
        if not part.name.lower().endswith(_INSERTED_SUFFIXES):
            self.left_out.append(Refusal("unsupported", "an inserted file is not read: save it in Word", part.name))
            return
        data = part.package.read(part.name)
        for item in read_member(Member(part.name, len(data), partial(io.BytesIO, data)), self._params):
            if isinstance(item, Refusal):
                item.member = part.name
                self.left_out.append(item)
            else:
                item.syntax = "html_fragment" if item.syntax == "html" else item.syntax
                yield from parse(item).blocks


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, through content controls and tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _REMOVED and not is_placeholder(child):
            yield from _within(child, *tags)


def _continues(cell: Element, merge: str) -> bool:
    return cell.find(f"tcPr/{merge}") is not None and value(cell, f"tcPr/{merge}") != "restart"
