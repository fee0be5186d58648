"""The smallest parts of a document that a chunk may begin with, and what cutting there would cost the reader."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from corpusmill.chunk.citations import count_citations, link_words
from corpusmill.chunk.paths import HeadingPath, blocks_by_path
from corpusmill.chunk.reshape import Measure, demote_headings, fit_block, room_to_stay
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
        refs = citations if citations < self.max_refs else self.max_refs
        return lead + body + self.id_stamp + refs * self.ref_stamp


class Cutter:
    """A document as atoms, and runs of atoms as blocks again."""

    def __init__(self, blocks: list[Block], title: str, markers: Markers, budget: Budget, fine: bool = False) -> None:
        """`fine` makes every sentence, row and line an atom, whatever the size of its block."""
        self.budget, self._fine = budget, fine
        self._needs = _needs_under(markers, budget.measure)
        blocks = demote_headings(blocks, budget.limit / 4, budget.measure)
        self.blocks: list[Block] = []
        self.paths: list[tuple[HeadingPath, str]] = []  # each block's, with the line that opens a chunk there
        self.atoms: list[Atom] = []
        self.headings: list[int] = []  # their places among the atoms
        has_articles = any(map(ARTICLE_START.match, [block.text for block in blocks if "条" in block.text]))
        self._plain_cost = _INSIDE_AN_ARTICLE * has_articles
        self._leading = 0  # the size of the headings and empty turns that the next block must stay with
        for path, own in blocks_by_path(blocks, title):
            opening = path.line(markers, budget.limit // 8)
            self._add_all(own, budget.measure(opening))
            self.paths += [(path, opening)] * (len(self.blocks) - len(self.paths))

    def _add_all(self, blocks: list[Block], lead: int) -> None:
        """A heading is one atom, and so is a block that is small for its room, as most are. `_add` takes the rest."""
        budget, needs, atoms, added, fine = self.budget, self._needs, self.atoms, self.blocks, self._fine
        measure, leading, plain_cost = budget.measure, self._leading, self._plain_cost
        most_room = budget.limit - budget.size(lead, _SEPARATOR, 0)
        paragraph_needs = needs("paragraph", 0, "")
        for block in blocks:
            kind, text, room, citations = block.kind, block.text, most_room - leading, 0
            if (block.links or "第" in text or "《" in text) and budget.ref_stamp:
                citations = count_citations(text) + len(block.links)
                room = budget.limit - budget.size(lead, leading + _SEPARATOR, citations)
            if kind == "heading":
                self.headings.append(len(atoms))
                size = measure(text) + needs(kind, block.level, "")[0]  # its label is an anchor, and is not shown
                leading += size
            else:
                is_plain = kind == "paragraph" and not block.label
                markup, least_room = paragraph_needs if is_plain else needs(kind, block.level, block.label)
                if fine or room < least_room or (size := measure(text) + markup) > room // 2:
                    for part in fit_block(block, room, measure):
                        self._add(part, lead, room, citations)
                    leading = leading + atoms[-1].size if kind == "turn" and not text else 0
                    continue
                leading = leading + size if kind == "turn" and not text else 0
            cost = _cost_between(added[-1], block, plain_cost) if added else 0
            atoms.append(Atom(len(added), 0, len(text), size, lead, cost, citations))
            added.append(block)
        self._leading = leading

    def _add(self, block: Block, lead: int, room: int, citations: int) -> None:
        measure, number = self.budget.measure, len(self.blocks)
        markup, _ = self._needs(block.kind, block.level, block.label)
        cost = _cost_between(self.blocks[-1], block, self._plain_cost) if number else 0
        self.blocks.append(block)
        size = measure(block.text)
        whole_up_to = 0 if self._fine else room - markup if block.kind in _INSIDE else room // 2 - markup
        if size <= max(whole_up_to, 0):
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

    def assemble(self, atoms: Sequence[Atom]) -> list[Block]:
        first, last = atoms[0], atoms[-1]
        blocks = self.blocks[first.block : last.block + 1]
        if len(blocks) == 1:
            blocks[0] = _slice(blocks[0], first.start, last.end)
        elif first.start or last.end < len(blocks[-1].text):
            blocks[0], blocks[-1] = _slice(blocks[0], first.start, len(blocks[0].text)), _slice(blocks[-1], 0, last.end)
        return [block for block in blocks if block.text.strip() or block.kind == "turn"]


@lru_cache(16)  # apart from the inner cache, since markers are slow to hash
def _needs_under(markers: Markers, measure: Measure) -> Callable[[Kind, int, str], tuple[int, float]]:
    return lru_cache(1024)(partial(_needs, markers, measure))


def _needs(markers: Markers, measure: Measure, kind: Kind, level: int, label: str) -> tuple[int, float]:
    """The size of such a block's markup, and the room in which it keeps its shape."""
    markup = measure("".join(markers.syntax(Block(kind, "", level, label)))) + _SEPARATOR
    return markup, room_to_stay(kind, level, label, measure)


def _cost_between(previous: Block, block: Block, plain_cost: float) -> float:
    kind, kind_before, before = block.kind, previous.kind, previous.text
    if kind_before == "heading":
        return inf
    if not before and kind_before == "turn" and kind != "turn":
        return _FROM_ITS_SPEAKER
    if kind == "heading" or ("第" in block.text and ARTICLE_START.match(block.text)):
        return 0
    if before and (last := before[-1]) in ":：?？":
        if last in "?？":
            return _FROM_ITS_LEAD_IN
        if kind_before not in _INSIDE:
            return _AFTER_A_COLON
    if kind in _INSIDE or block.role == "assistant":
        return _FROM_ITS_LEAD_IN
    # A line such as "Option 1 (recommended)" introduces what follows, though it has no colon.
    may_be_label = len(before) <= _LABEL_CHARS and (kind_before == "paragraph" or kind_before == "item" != kind)
    if may_be_label and not before.rstrip('”"）)').endswith(_STOPS):
        return _FROM_ITS_LEAD_IN
    if kind == "item":
        return _FROM_ITS_LEAD_IN if block.level else _BETWEEN_ITEMS + plain_cost
    return plain_cost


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
    usual_cost = _INSIDE.get(block.kind, _BETWEEN_SENTENCES)
    for text in texts:
        cost = usual_cost
        if block.kind == "code" and text.startswith((" ", "\t", "}", ")")):
            cost += _INSIDE_A_FUNCTION
        if block.kind == "table" or measure(text) <= room:
            yield text, cost
            continue
        for part in _within(text, room, measure, (_CLAUSE, _WORD)):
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
