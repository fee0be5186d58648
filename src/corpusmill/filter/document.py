"""A record as the rules see it, and what a rule answers."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from corpusmill.core import Record
from corpusmill.filter.characters import Census, take_census
from corpusmill.filter.identify import identify, language_shares
from corpusmill.filter.kind import document_kind
from corpusmill.filter.lists import Lists
from corpusmill.filter.prose import PROSE_KINDS, only_words, spread_sample

_SAMPLE_CHARS = 900
_MIN_PROSE_SHARE = 0.25


class Finding(NamedTuple):
    """Why a rule drops a document: what it measured, and the limit and param that this runs against."""

    value: float
    limit: float
    param: str
    more: Mapping[str, object] = {}


def above(value: float, limit: float, param: str) -> Finding | None:
    return Finding(value, limit, param) if value > limit else None


def below(value: float, limit: float, param: str) -> Finding | None:
    return Finding(value, limit, param) if value < limit else None


class Document:
    """Measures that several rules need are taken once."""

    def __init__(self, record: Record, lists: Lists) -> None:
        self.record = record
        self.lists = lists
        self.kind = document_kind(record)
        self.removed: dict[str, int] = {}  # lines, by rule

    @cached_property
    def paragraphs(self) -> list[str]:
        text = self.record.text
        return [text[span.start : span.end] for span in self.record.spans if span.kind in PROSE_KINDS]

    @cached_property
    def words(self) -> str:
        """All the prose, a block a line, however little there is."""
        return only_words("\n".join(self.paragraphs))

    @cached_property
    def prose(self) -> str:
        """What rules for prose judge. A few captions must not condemn a document of tables or code."""
        return self.words if len(self.words) >= _MIN_PROSE_SHARE * len(self.record.text) else ""

    @cached_property
    def tables(self) -> str:
        text = self.record.text
        cells = "\n".join(text[span.start : span.end] for span in self.record.spans if span.kind == "table")
        return only_words(cells.replace("| ---", "").replace("|", ""))

    @cached_property
    def sample(self) -> str:
        return "\n".join(spread_sample(self.prose, _SAMPLE_CHARS))

    @cached_property
    def lower_sample(self) -> str:
        return self.sample.lower()

    @cached_property
    def census(self) -> Census:
        return take_census(self.words)

    @cached_property
    def languages(self) -> dict[str, float]:
        if self.prose or not self.tables:
            return language_shares(self.words, self.census)
        return {identify(f"{self.words}\n{self.tables}"): 1.0}

    @cached_property
    def has_data(self) -> bool:
        return len(self.paragraphs) < len(self.record.spans)

    def edit(self, texts: Mapping[int, str]) -> None:
        """Give the blocks at these positions a new text; an empty one removes its block."""
        blocks = self.record.blocks()
        for index, text in texts.items():
            blocks[index].text = text
        kept = (block for index, block in enumerate(blocks) if texts.get(index) != "")
        self.record = Record.from_blocks(self.record.id, kept, self.record.metadata)
        for name, attribute in vars(Document).items():
            if isinstance(attribute, cached_property):
                vars(self).pop(name, None)
