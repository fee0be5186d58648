"""A long record as parts that a model can handle, and their articles as one."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from corpusmill.core import Block, render_markdown
from corpusmill.core.text import split_sentences
from corpusmill.generate.dialogue import leans
from corpusmill.generate.markdown import anchor, as_link, shift_headings, split_title
from corpusmill.generate.wording import Wording


def split_parts(blocks: Sequence[Block], limit: int) -> list[list[Block]]:
    """Parts of about equal size, cut between paragraphs or exchanges, and inside one only if it is too long."""
    pieces = [piece for block in blocks for piece in _pieces(block, limit)]
    total = sum(len(piece.text) for piece in pieces)
    aim = total / max(1, -(-total // limit))
    parts: list[list[Block]] = [[]]
    size = 0
    for piece in pieces:
        grown = size + len(piece.text)
        # An answer stays with its question and a heading with its text, up to half as much again as the limit.
        if size and (grown > 1.5 * limit or ((size >= aim or grown > limit) and _may_open(piece, parts[-1][-1]))):
            parts.append([])
            size = 0
        parts[-1].append(piece)
        size += len(piece.text)
    return parts


def _may_open(piece: Block, previous: Block) -> bool:
    follows_on = piece.kind == "turn" and (piece.role == "assistant" or leans(piece.text))
    return previous.kind != "heading" and not follows_on


def _pieces(block: Block, limit: int) -> Iterator[Block]:
    if len(block.text) <= limit:
        yield block
        return
    by_line = block.kind in ("code", "table", "formula")
    units = block.text.splitlines(keepends=True) if by_line else split_sentences(block.text)
    header, units = ("".join(units[:2]), units[2:]) if block.kind == "table" else ("", units)
    text = ""
    for unit in (whole[start : start + limit] for whole in units for start in range(0, len(whole), limit)):
        if text and len(text) + len(unit) > limit:
            yield replace(block, text=(header + text).rstrip())
            text = ""
        text += unit
    yield replace(block, text=(header + text).rstrip())


def part_text(title: str, blocks: Sequence[Block]) -> str:
    return (f"# {title}\n\n" if title else "") + render_markdown(blocks)


def join_parts(title: str, articles: Sequence[str], words: Wording) -> str:
    """Each part becomes a section, under one title and an index."""
    if len(articles) == 1:
        return articles[0]
    names: list[str] = []
    sections = []
    for number, (name, body) in enumerate(map(split_title, articles), 1):
        names.append(f"{number}. {name}")
        sections.append(f"## {names[-1]}\n\n{shift_headings(body, 1)}")
    index = "\n".join(f"- {as_link(name, '#' + anchor(name))}" for name in names)
    return "\n\n".join([f"# {title}", f"## {words.contents}", index, *sections])
