"""Which of Word's paragraphs are headings, list items and code."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from corpusmill.core import Block
from corpusmill.core.text import has_han, is_chinese
from corpusmill.readers.headings import Look, mark_headings
from corpusmill.readers.labels import BULLET
from corpusmill.readers.office.parts import whole
from corpusmill.readers.office.word_runs import Content
from corpusmill.readers.office.word_styles import Number
from corpusmill.readers.text_lines import columns, is_code

_HEADING_STYLE = re.compile(r"(?:heading|标题|標題) ?([1-9])")
_CODE_STYLE = re.compile(r"(?<![a-z])code(?![a-z])|sourcecode|codeblock|preformatted|verbatim|代码|程式碼")
_CONTENTS_STYLE = re.compile(r"(?:toc|目录) ?(?:\d|heading|标题)|contents (?:\d|heading)")
_TYPED_NUMBER = re.compile(r"(\d{1,3}[.)])(?:\s+|(?=[^\x00-\x7f]))")
_GAP = re.compile(r"[ \t\xa0]+")
_MAX_HEADING_COLUMNS = 200
_BODY_TEXT = 9  # as an outline level


@dataclass
class Piece:
    """A block, and for a paragraph what is needed to settle its kind once the whole document is known."""

    block: Block
    content: Content = field(default_factory=lambda: Content({}, all_bold=False, all_mono=False))
    number: Number | None = None
    is_aside: bool = False  # of a note or a text box, so it heads no section by its looks

    @property
    def style(self) -> str:
        return self.content.settings.get("name", "")


def settle(pieces: list[Piece], *, find_headings: bool) -> list[Block]:
    pieces = list(_with_code([piece for piece in pieces if not _CONTENTS_STYLE.fullmatch(piece.style)]))
    for piece in pieces:
        if piece.block.kind == "paragraph":
            _finish_paragraph(piece)
    if find_headings:
        _mark_headings(pieces)
    _mark_items(pieces)
    return [piece.block for piece in pieces]


def _with_code(pieces: list[Piece]) -> Iterator[Piece]:
    """Word has a paragraph for each line of code. Other empty paragraphs only make space."""
    was_code = False

    def may_be_code(piece: Piece) -> bool:
        nonlocal was_code
        if piece.block.text.strip():
            is_plain = piece.block.kind == "paragraph" and piece.number is None and not _styled_level(piece)
            was_code = is_plain and (piece.content.all_mono or bool(_CODE_STYLE.search(piece.style)))
        return was_code

    for is_candidate, group in groupby(pieces, may_be_code):
        run = list(group)
        text = "\n".join(piece.block.text for piece in run).replace("\xa0", " ").strip("\n").rstrip()
        if is_candidate and (_CODE_STYLE.search(run[0].style) or _reads_as_code(text)):
            yield Piece(Block("code", text))
        else:
            yield from (piece for piece in run if piece.block.text.strip())


def _reads_as_code(text: str) -> bool:
    """Whole letters are set in Courier too, and so is the Latin in Chinese plain text."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return not is_chinese(text) and sum(map(is_code, lines)) * 4 >= len(lines)


def _finish_paragraph(piece: Piece) -> None:
    lines = (_GAP.sub(" ", line).strip() for line in piece.block.text.split("\n"))
    piece.block.text = "\n".join(filter(None, lines))
    if piece.number and (label := piece.number.label):
        piece.block.text = f"{label}{'' if label[-1] in '、）．，' else ' '}{piece.block.text}"


def _styled_level(piece: Piece) -> int:
    named = _HEADING_STYLE.fullmatch(piece.style)
    outline = whole(piece.content.settings.get("outlineLvl"), int(named[1]) - 1 if named else _BODY_TEXT)
    return outline + 1 if outline in range(_BODY_TEXT) else 0


def _mark_headings(pieces: list[Piece]) -> None:
    """By style, below the title. By their looks where the writer used no heading styles."""
    short = [p for p in pieces if p.block.kind == "paragraph" and columns(p.block.text) <= _MAX_HEADING_COLUMNS]
    titles = [piece for piece in short if piece.style in ("title", "标题")]
    styled = [piece for piece in short if _styled_level(piece) and not piece.block.text.endswith(("。", "；"))]
    levels = sorted(set(map(_styled_level, styled)))
    if len(styled) < 2:
        _mark_by_looks([piece for piece in pieces if not piece.is_aside], below_title=bool(titles or styled))
    for piece in styled:
        piece.block.kind, piece.block.level = "heading", min(levels.index(_styled_level(piece)) + 1 + bool(titles), 6)
    for piece in titles:
        piece.block.kind, piece.block.level = "heading", 1
    for piece in pieces:
        if piece.block.kind == "heading":
            piece.block.text = piece.block.text.replace("\n", " ")


def _mark_by_looks(pieces: list[Piece], *, below_title: bool) -> None:
    sizes: Counter[float] = Counter()
    for piece in pieces:
        sizes.update(piece.content.sizes)
    if not sizes:
        return
    bold_chars = sum(piece.content.sizes.total() for piece in pieces if piece.content.all_bold)
    bold_tells = bold_chars * 2 < sizes.total()
    pieces = [p for p in pieces if p.style not in ("title", "标题") and not (p.number and not p.number.label)]
    looks = [Look(_commonest(piece.content.sizes), piece.content.all_bold and bold_tells) for piece in pieces]
    mark_headings([piece.block for piece in pieces], looks, _commonest(sizes))
    for piece in pieces:
        if piece.block.kind == "heading":
            piece.block.level = min(piece.block.level + below_title, 6)


def _commonest(sizes: Counter[float]) -> float:
    return max(sizes, key=sizes.__getitem__, default=0)


def _mark_items(pieces: list[Piece]) -> None:
    """A number in words, such as 第三条 or 一、, stays part of its paragraph, as in the other formats."""
    open_depths: list[tuple[int, int]] = []
    for piece in pieces:
        block, number = piece.block, piece.number
        if block.kind == "paragraph" and number and not has_han(number.label):
            block.text = block.text.removeprefix(number.label).lstrip()
        elif block.kind == "paragraph" and not number and (typed := _typed_start(block.text)):
            number, block.text = Number(typed[1] if typed.lastindex else "", (0, 0)), block.text[typed.end() :]
        else:
            open_depths = open_depths if piece.is_aside else []
            continue
        open_depths = [*(depth for depth in open_depths if depth < number.depth), number.depth]
        block.kind, block.level, block.label = "item", len(open_depths) - 1, number.label
        block.text = block.text.replace("\n", " ")


def _typed_start(text: str) -> re.Match[str] | None:
    found = BULLET.match(text) or _TYPED_NUMBER.match(text)
    return found if found and "\n" not in text and found.end() < len(text) else None
