"""The smallest parts of a document that a chunk may begin with, and what cutting there would cost the reader."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from corpusmill.chunk.citations import count_citations, link_words
from corpusmill.chunk.paths import HeadingPath, heading_paths
from corpusmill.chunk.reshape import Measure, demote_headings, fit_block
from corpusmill.core import Block, Markers
from corpusmill.core.blocks import Kind
from corpusmill.core.text import ARTICLE_START, split_sentences

# On a scale where a half-empty chunk costs 0.5.
_INSIDE = {"table": 0.7, "code": 1.2, "formula": 1.2}
_BETWEEN_SENTENCES = 0.8
_INSIDE_A_SENTENCE = 3.0
_FROM_ITS_SPEAKER = 10.0  # a message that is all code follows an empty turn
_AFTER_A_COLON = 1.5
_FROM_ITS_LEAD_IN = 0.6
_INSIDE_A_FUNCTION = 0.6  # on top of the cost of cutting code
_INSIDE_AN_ARTICLE = 0.4
_BETWEEN_ITEMS = 0.15

_SEPARATOR = 2
_LABEL_CHARS = 40
_STOPS = tuple("。.！!；;…")
_CLAUSE = re.compile(r"[^；;，,、：]*[；;，,、：] *|[^；;，,、：]+")
_WORD = re.compile(r"\S*\s+|\S+")
_LINE = re.compile(r"[^\n]*\n+|[^\n]+")


class Atom(Struct, gc=False):
    block: int
    start: int
    end: int
    size: int  # with its block's markers, if it is the block's first
    lead: int  # what a chunk that begins here needs besides: its path, and a cut block's markers or header
    cut_cost: float
    citations: int


class Budget(Struct, frozen=True):
    """How large a chunk may be, in characters or in tokens, and the room that stamps take."""

    limit: int
    measure: Measure
    id_stamp: int = 0
    ref_stamp: int = 0
    max_refs: int = 0  # that room is kept for

    def size(self, lead: int, body: int, citations: int) -> int:
        return lead + body + self.id_stamp + (min(citations, self.max_refs) * self.ref_stamp if citations else 0)


class Cutter:
    """A document as atoms, and runs of atoms as blocks again."""

    def __init__(self, blocks: list[Block], title: str, markers: Markers, budget: Budget, fine: bool = False) -> None:
        """`fine` makes every sentence, row and line an atom, whatever the size of its block."""
        self.budget, self._markers, self._fine = budget, markers, fine
        blocks = demote_headings(blocks, budget.limit / 4, budget.measure)
        self.blocks: list[Block] = []
        self.paths: list[HeadingPath] = []
        self.openings: dict[HeadingPath, str] = {}
        self.atoms: list[Atom] = []
        self._has_articles = any(ARTICLE_START.match(block.text) for block in blocks if "第" in block.text)
        headings = lead = 0
        for block, path in zip(blocks, heading_paths(blocks, title), strict=True):
            if not self.paths or path is not self.paths[-1]:
                self.openings[path] = path.line(markers, budget.limit // 8)
                lead = budget.measure(self.openings[path])
            citations = count_citations(block.text) + len(block.links) if budget.ref_stamp else 0
            room = budget.limit - budget.size(lead, headings + _SEPARATOR, citations)
            for part in fit_block(block, room, budget.measure):
                self._add(part, lead, room, citations)
                self.paths.append(path)
            leads_in = block.kind == "heading" or (block.kind == "turn" and not block.text)
            headings = headings + self.atoms[-1].size if leads_in else 0

    def _add(self, block: Block, lead: int, room: int, citations: int) -> None:
        measure, number = self.budget.measure, len(self.blocks)
        markup = _markup_size(self._markers, measure, block.kind, block.level, block.label)
        cost = self._cost_before(block)
        self.blocks.append(block)
        size = measure(block.text)
        whole_up_to = 0 if self._fine else room - markup if block.kind in _INSIDE else room // 2 - markup
        if block.kind == "heading" or size <= max(whole_up_to, 0):
            self.atoms.append(Atom(number, 0, len(block.text), size + markup, lead, cost, citations))
            return
        reopening = markup + (measure(_table_head(block)) if block.kind == "table" else 0)
        start, linked = 0, list(map(link_words, block.links))
        for text, inner_cost in _parts(block, max(room - markup, 1), measure):
            own = count_citations(text) + sum(map(text.__contains__, linked)) if citations else 0
            if start:
                atom = Atom(number, start, start + len(text), measure(text), lead + reopening, inner_cost, own)
            else:
                atom = Atom(number, 0, len(text), measure(text) + markup, lead, cost, own)
            self.atoms.append(atom)
            start = atom.end

    def _cost_before(self, block: Block) -> float:
        if not self.blocks:
            return 0
        if (previous := self.blocks[-1]).kind == "heading":
            return inf
        if previous.kind == "turn" and not previous.text and block.kind != "turn":
            return _FROM_ITS_SPEAKER
        if block.kind == "heading" or (block.text[:1] == "第" and ARTICLE_START.match(block.text)):
            return 0
        if previous.kind not in _INSIDE and previous.text.endswith((":", "：")):
            return _AFTER_A_COLON
        if previous.text.endswith(("?", "？")) or block.role == "assistant" or block.kind in _INSIDE:
            return _FROM_ITS_LEAD_IN
        if _is_label(previous) and not (previous.kind == block.kind == "item"):
            return _FROM_ITS_LEAD_IN
        if block.kind == "item":
            return _FROM_ITS_LEAD_IN if block.level else _BETWEEN_ITEMS + _INSIDE_AN_ARTICLE * self._has_articles
        return _INSIDE_AN_ARTICLE * self._has_articles

    def assemble(self, atoms: Sequence[Atom]) -> list[Block]:
        first, last = atoms[0], atoms[-1]
        blocks = self.blocks[first.block : last.block + 1]
        if len(blocks) == 1:
            blocks[0] = _slice(blocks[0], first.start, last.end)
        else:
            blocks[0], blocks[-1] = _slice(blocks[0], first.start, len(blocks[0].text)), _slice(blocks[-1], 0, last.end)
        return [block for block in blocks if block.text.strip() or block.kind == "turn"]


@lru_cache(1024)
def _markup_size(markers: Markers, measure: Measure, kind: Kind, level: int, label: str) -> int:
    return measure("".join(markers.syntax(Block(kind, "", level, label)))) + _SEPARATOR


def _is_label(block: Block) -> bool:
    """A line such as "Option 1 (recommended)" introduces what follows, though it has no colon."""
    is_short = block.kind in ("paragraph", "item") and len(block.text) <= _LABEL_CHARS
    return is_short and not block.text.rstrip('”"）)').endswith(_STOPS)


def _table_head(table: Block) -> str:
    return "\n".join(table.text.split("\n", 2)[:2]) + "\n"


def _parts(block: Block, room: int, measure: Measure) -> Iterator[tuple[str, float]]:
    """Texts that join back into the block's, each with the cost of a cut before it."""
    if block.kind in _INSIDE:
        texts = _LINE.findall(block.text)
        if block.kind == "table":
            texts[:3] = ["".join(texts[:3])]
    else:
        texts = split_sentences(block.text)
    for text in texts:
        cost = _INSIDE.get(block.kind, _BETWEEN_SENTENCES)
        if block.kind == "code" and text.startswith((" ", "\t", "}", ")")):
            cost += _INSIDE_A_FUNCTION
        is_whole = block.kind == "table" or measure(text) <= room
        for part in (text,) if is_whole else _within(text, room, measure, (_CLAUSE, _WORD)):
            yield part, cost
            cost = _INSIDE_A_SENTENCE


def _within(text: str, room: int, measure: Measure, splitters: tuple[re.Pattern[str], ...]) -> Iterator[str]:
    if len(text) == 1 or measure(text) <= room:
        yield text
        return
    parts = splitters[0].findall(text) if splitters else [text[: len(text) // 2], text[len(text) // 2 :]]
    for part in parts:
        yield from _within(part, room, measure, splitters[1:])


def _slice(block: Block, start: int, end: int) -> Block:
    if end - start == len(block.text):
        return block
    text = block.text[start:end].strip("\n" if block.kind in _INSIDE else None)
    links = tuple(link for link in block.links if link_words(link) in text)
    if start and block.kind == "table":
        text = _table_head(block) + text
    elif start and block.kind == "item":  # a second marker would make two items of one
        return Block("paragraph", text, page=block.page, links=links)
    return replace(block, text=text, links=links)
