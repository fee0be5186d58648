"""The headings, lists, log entries and turns that lines of plain text show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from corpusmill.core import Block
from corpusmill.readers.text_lines import Line, columns, is_finished, unwrap
from corpusmill.readers.transcripts import find_turns

_NUMERAL = "[一二三四五六七八九十百千零〇两]{1,8}"
_HEADINGS = re.compile(  # from the highest rank down
    rf"(第(?:{_NUMERAL}|\d+)(?:编|篇|卷|部分)(?=\s|$|[：:])|Part [\dIVX]+\b)"
    rf"|(第(?:{_NUMERAL}|\d+)[章回]|Chapter [\dIVX]+\b|CHAPTER [\dIVX]+\b)"
    rf"|(第(?:{_NUMERAL}|\d+)[节節](?=\s|$|[：:]))"
    rf"|({_NUMERAL}、)"
    rf"|([（(]{_NUMERAL}[）)])"
    r"|(\d\d?\.\d\d?\s+[^\d\sa-z])"
    r"|(\d\d?\.\d\d?\.\d\d?\s+[^\d\sa-z])"
)
_MARKED_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_RULE = re.compile(r"[-=*_~—─━]{3,}")
_ITEM = re.compile(
    r"(?:[-*+] +|[•·●○■▪◆]\s*|(?P<number>\d{1,3})(?:[.)] +|[、．）]\s*(?!\d)|[.)](?=[^\x00-\x7f])))(?=\S)"
)
_CLAUSE = re.compile(rf"第(?:{_NUMERAL}|\d+)[条條]\s|[（(](?:{_NUMERAL}|\d\d?)[）)]|{_NUMERAL}、|[①-⑳]")
_IN_SENTENCE = re.compile(r"[，。；！？;]|[,.：:]$")
_MAX_HEADING_COLUMNS = 70
# Narrower lines are verse or labels. A record's lines are seldom wrapped, so there it takes more to believe it.
_MIN_FILE_MARGIN, _MIN_FIELD_MARGIN = 24, 56
_NUMBERED = 10  # added to the rank of a numbered heading, until all ranks in the document are known


def line_blocks(lines: list[Line], is_file: bool) -> Iterator[Block]:
    for block, body in _group(lines):
        kept = unwrap([text for text in body if text], _MIN_FILE_MARGIN if is_file else _MIN_FIELD_MARGIN)
        if not kept:
            continue
        if block.kind in ("heading", "item"):
            yield replace(block, text=kept[0])
            block, kept = Block("paragraph", ""), kept[1:]
        paragraphs = _paragraphs(kept) if is_file and block.kind == "paragraph" else [kept]
        yield from (replace(block, text="\n".join(paragraph)) for paragraph in paragraphs if paragraph)


def _group(lines: list[Line]) -> list[tuple[Block, list[str]]]:
    """Each block without its text, and its lines."""
    turns = find_turns(lines)
    last_turn = max(turns, default=0)
    groups: list[tuple[Block, list[str]]] = []
    indents: list[int] = []
    is_open = in_turn = False
    for position, line in enumerate(lines):
        if turn := turns.get(position):
            groups.append((turn, [turn.text]))
            is_open = in_turn = True
        elif not line.text or _RULE.fullmatch(line.text):
            in_turn &= position < last_turn or not groups or not any(groups[-1][1])
            is_open = False
        elif in_turn and not _MARKED_HEADING.match(line.text):
            groups[-1][1].append(line.text)
        elif opened := _heading(lines, position) or _item(line, indents):
            groups.append((opened, [opened.text]))
            is_open, in_turn = opened.kind == "item", False
        elif is_open and not line.stamped and not _CLAUSE.match(line.text) and not _is_indented(line, groups[-1][0]):
            groups[-1][1].append(line.text)
        else:
            groups.append((Block("paragraph", ""), [line.text]))
            is_open, in_turn, indents = True, False, []
    return groups


def _is_indented(line: Line, block: Block) -> bool:
    """Chinese opens a paragraph with two wide spaces."""
    return block.kind == "paragraph" and line.indent.startswith("\u3000")


def _heading(lines: list[Line], position: int) -> Block | None:
    line = lines[position]
    text = line.text
    if line.stamped or len(text) > _MAX_HEADING_COLUMNS:
        return None
    below = lines[position + 1].text if position + 1 < len(lines) else ""
    opens = position == 0 or not lines[position - 1].text
    if (marked := _MARKED_HEADING.fullmatch(text)) and opens and not line.indent:
        return Block("heading", marked[2], len(marked[1]))
    if columns(text) > _MAX_HEADING_COLUMNS or _IN_SENTENCE.search(text):
        return None
    if opens and _UNDERLINE.fullmatch(below):
        return Block("heading", text, 1 if below[0] == "=" else 2)
    if not (found := _HEADINGS.match(text)) or (columns(text) > 40 and below and not _HEADINGS.match(below)):
        return None
    return Block("heading", text, _NUMBERED + (found.lastindex or 0))


def _item(line: Line, indents: list[int]) -> Block | None:
    """`indents` holds those of the items that are open, and is kept up to date."""
    if line.stamped or not (found := _ITEM.match(line.text)):
        return None
    indent = columns(line.indent.expandtabs(4))
    indents[:] = [*(outer for outer in indents if outer < indent), indent]
    return Block("item", line.text[found.end() :], len(indents) - 1, f"{found['number']}." if found["number"] else "")


def _paragraphs(lines: list[str]) -> Iterator[list[str]]:
    paragraph: list[str] = []
    for line in lines:
        paragraph.append(line)
        if is_finished(line) and columns(line) >= _MIN_FILE_MARGIN and line[-1] not in ";:：":
            yield paragraph
            paragraph = []
    yield paragraph


def settle_headings(blocks: list[Block], is_file: bool) -> str:
    """Give numbered headings their levels, and return the title: a file's short first line."""
    for block, following in pairwise([*blocks, None]):
        if block is not None and block.level > _NUMBERED and block.kind == "heading":
            heads_nothing = following is None or (following.kind == "heading" and following.level == block.level)
            if heads_nothing:  # an entry in a list, or in a table of contents
                block.kind = "paragraph"
    for previous, block in pairwise(blocks):
        if block.kind == "heading" and previous.kind == "paragraph" and previous.level == block.level > _NUMBERED:
            block.kind = "paragraph"  # the last entry
    if is_file and len(blocks) > 1 and _is_title(blocks[0]):
        blocks[0].kind, blocks[0].level = "heading", 1
    headings = [block for block in blocks if block.kind == "heading"]
    top = max((block.level for block in headings if block.level < _NUMBERED), default=0)
    ranks = sorted({block.level for block in headings if block.level > _NUMBERED})
    title = headings[0].text if headings and headings[0] is blocks[0] and headings[0].level == 1 else ""
    for block in blocks:
        if block.level > _NUMBERED and block.kind != "item":
            block.level = min(6, top + 1 + ranks.index(block.level)) if block.kind == "heading" else 0
    return title


def _is_title(first: Block) -> bool:
    short = first.kind == "paragraph" and not first.level and columns(first.text) <= _MAX_HEADING_COLUMNS
    return (
        short
        and not re.search(r"[\n：:\[]", first.text)
        and not _IN_SENTENCE.search(first.text)
        and not is_finished(first.text)
    )
