"""The headings, lists, log entries and turns that lines of plain text show."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from textwrap import dedent

from msgspec.structs import replace

from corpusmill.core import Block
from corpusmill.readers.text_lines import Line, columns, is_code, is_finished, unwrap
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
    r"(?:[-*] +|[•·●○■▪◆]\s*|(?P<number>\d{1,3})(?:[.)] +|[、．）]\s*(?!\d)|[.)](?=[^\x00-\x7f])))(?=\S)"
)
_CLAUSE = re.compile(rf"第(?:{_NUMERAL}|\d+)[条條]\s|[（(](?:{_NUMERAL}|\d\d?)[）)]|{_NUMERAL}、|[①-⑳]")
_IN_SENTENCE = re.compile(r"[，。；！？;]|[,.：:]$")
_NO_TITLE = re.compile(r"[\n：:\[，。；！？=]|,$")
_MAX_HEADING_COLUMNS = 70
# Narrower lines are verse or labels. A record's lines are seldom wrapped, so there it takes more to believe it.
_MIN_FILE_MARGIN, _MIN_FIELD_MARGIN = 24, 56
_NUMBERED = 10  # added to the rank of a numbered heading, until all ranks in the document are known


def line_blocks(lines: list[Line], is_file: bool) -> Iterator[Block]:
    for (block, body), (following, _) in pairwise([*_group(lines), (Block("paragraph", ""), [])]):
        says_only_code = block.kind == "turn" and not any(body) and following.kind == "code"
        if block.kind == "code" or says_only_code:
            yield block
            continue
        if block.kind == "paragraph" and _is_listing(body):
            yield Block("code", dedent("\n".join(body)))
            continue
        texts = [text.lstrip() for text in body if text]
        kept = unwrap(texts, _MIN_FILE_MARGIN if is_file else _MIN_FIELD_MARGIN)
        if kept and block.kind in ("heading", "item"):
            yield replace(block, text=kept[0])
            block, kept = Block("paragraph", ""), kept[1:]
        paragraphs = _paragraphs(kept) if is_file and block.kind == "paragraph" else [kept]
        yield from (replace(block, text="\n".join(paragraph)) for paragraph in paragraphs if paragraph)


def _is_listing(lines: list[str]) -> bool:
    """Code without a fence, whose indents must survive."""
    indented = len(lines) > 1 and any(line[0:1] in (" ", "\t") for line in lines)
    return indented and sum(is_code(line.lstrip()) for line in lines) * 2 > len(lines)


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
        elif line.code:
            groups.append((line.code, []))
            is_open = in_turn = False
        elif not line.text or _RULE.fullmatch(line.text):
            in_turn &= position < last_turn or not groups or not any(groups[-1][1])
            is_open = False
        elif in_turn and not _MARKED_HEADING.match(line.text):
            groups[-1][1].append(line.text)
        elif opened := _heading(lines, position) or _item(line, indents):
            groups.append((opened, [opened.text]))
            is_open, in_turn = opened.kind == "item", False
        elif is_open and not line.is_entry and not _CLAUSE.match(line.text) and not _is_indented(line, groups[-1][0]):
            groups[-1][1].append(line.indent + line.text)
        else:
            groups.append((Block("paragraph", ""), [line.indent + line.text]))
            is_open, in_turn, indents = True, False, []
    return groups


def _is_indented(line: Line, block: Block) -> bool:
    """Chinese opens a paragraph with two wide spaces."""
    return block.kind == "paragraph" and line.indent.startswith("\u3000")


def _heading(lines: list[Line], position: int) -> Block | None:
    line = lines[position]
    text = line.text
    if line.is_entry or len(text) > _MAX_HEADING_COLUMNS:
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
    if line.is_entry or not (found := _ITEM.match(line.text)):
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
    """Give numbered headings their levels, and return the title, which in a file may be a short first line."""
    if is_file and len(blocks) > 1 and _is_title(blocks[0]):
        blocks[0].kind, blocks[0].level = "heading", 1
    title = blocks[0].text if blocks and blocks[0].kind == "heading" and blocks[0].level == 1 else ""
    for block in _listed(blocks):
        block.kind, block.level = "paragraph", 0
    headings = [block for block in blocks if block.kind == "heading"]
    top = min((block.level for block in headings if block.level < _NUMBERED), default=0)
    ranks = sorted({block.level for block in headings if block.level > _NUMBERED})
    for block in headings:
        if block.level > _NUMBERED:
            block.level = min(6, top + 1 + ranks.index(block.level))
    return title


def _listed(blocks: list[Block]) -> list[Block]:
    """Numbered lines that head nothing: the entries of a list, or of a table of contents."""
    runs = groupby(blocks, lambda block: block.level if block.kind == "heading" else 0)
    numbered = [list(run) for level, run in runs if level > _NUMBERED]
    listed = [run for run in numbered if len(run) > 1 or run[0] is blocks[-1]]
    # The first chapter follows the contents directly, and repeats an entry.
    return [block for run in listed for block in (run[:-1] if len(run) > 1 and run[-1] == run[0] else run)]


def _is_title(first: Block) -> bool:
    is_short = first.kind == "paragraph" and columns(first.text) <= _MAX_HEADING_COLUMNS
    return is_short and not _NO_TITLE.search(first.text) and not is_finished(first.text)
