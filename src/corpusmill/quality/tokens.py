"""Many passages as flat arrays of tokens, so that each measure is a few array operations for a whole shard."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from corpusmill.core import Block
from corpusmill.core.text import HAN, has_han
from corpusmill.quality.clumps import Numbered
from corpusmill.quality.lexicon import CLASS_INDEX, FLAG_BITS
from corpusmill.quality.stretches import Array, Stretches
from corpusmill.quality.vocabulary import VOCABULARY
from corpusmill.segment.heads import MIX

_FIELD = re.compile(  # a whole line, with the break before it, which lets the search skip from line to line
    rf"\n([{HAN} ]{{2,8}}+|[A-Z][A-Za-z -]{{1,20}}+)(?:：|: )[^\n。！？!?|]{{1,80}}+(?<![.…])(?![^\n])"
)


class Passage(NamedTuple):
    """A chunk's content or a label's, in three parts, since only prose can be held to grammar."""

    language: str
    prose: str
    cells: str  # tables, headings and the fields of a form
    code: str

    @classmethod
    def from_blocks(cls, blocks: Sequence[Block], language: str = "") -> "Passage":
        return cls.from_kinds([block.kind for block in blocks], [block.text for block in blocks], language)

    @classmethod
    def from_kinds(cls, kinds: Sequence[str], texts: Sequence[str], language: str) -> "Passage":
        """By each block's kind and its text."""
        prose, cells, code = [], [], []
        only_headings = 2 * kinds.count("heading") > len(kinds) + 2
        for kind, text in zip(kinds, texts, strict=True):
            if kind in ("code", "formula"):
                code.append(text)
            elif kind == "table" or (kind == "heading" and not only_headings):
                cells.append(text)
            else:
                prose.append(text)
        sentences, fields = _without_fields("\n".join(prose))
        return cls.from_parts(sentences, "\n".join(cells + fields), "\n".join(code), language)

    @classmethod
    def from_parts(cls, prose: str, cells: str = "", code: str = "", language: str = "") -> "Passage":
        """Chinese and English are told by the passage's own script. Any other `language` is taken as given."""
        if language in ("", "zh", "en"):
            text = prose or cells
            han = 0 if text.isascii() else (len(text.encode(errors="replace")) - len(text)) // 2
            language = "zh" if han * 10 > len(text) and has_han(text) else "en"
        return cls(language, prose, cells, code)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self[1:]))


def _without_fields(prose: str) -> tuple[str, list[str]]:
    """Lines such as "Chair: Ann" are a table in all but looks. A label that comes back is a speaker's name."""
    if "\n" not in prose or (":" not in prose and "：" not in prose):
        return prose, []
    labels = _FIELD.findall(lines := f"\n{prose}")
    if len(labels) < 2 or len(once := {label for label, uses in Counter(labels).items() if uses == 1}) < 2:
        return prose, []
    fields = [field[0][1:] for field in _FIELD.finditer(lines) if field[1] in once]
    return _FIELD.sub(lambda field: "" if field[1] in once else field[0], lines)[1:], fields


def first_places(keys: Array) -> Array:
    """For each 64-bit key, the place of the first that equals it. A hash table, as sorting costs five times more."""
    bits = len(keys).bit_length()
    keys = keys * MIX  # one to one, and new slots in each round for the keys that lost theirs
    slots = (keys >> np.uint64(64 - bits)).view(np.int64)
    table = np.full(1 << bits, len(keys), np.int32)
    np.minimum.at(table, slots, np.arange(len(keys), dtype=np.int32))
    firsts = table.take(slots).astype(np.intp)
    if len(lost := np.flatnonzero(keys.take(firsts) != keys)):
        firsts[lost] = lost.take(first_places(keys.take(lost)))
    return firsts


class Tokens:
    """The tokens of several passages end to end. `tokens["key"]` is that field, or flag, for each of them."""

    def __init__(self, numbers: Array, passages: Stretches, rows: Mapping[str, Array]) -> None:
        """A token's number is its place in each column of `rows`."""
        self._numbers, self._passages, self._rows = numbers, passages, rows
        self._columns: dict[str, Array] = {}
        self._totals: dict[str, Array] = {}
        self._uses: dict[str, Array] = {}
        self.size = len(passages.lengths)

    @classmethod
    def of(cls, passages: Numbered, rows: Mapping[str, Array]) -> "Tokens":
        numbers, bounds = passages.numbers, np.append(0, passages.counts.cumsum())
        # Keep only a space between two Chinese words, where it does a comma's work or a menu's.
        gaps = np.flatnonzero(rows["word_class"].take(numbers) == CLASS_INDEX["gap"])
        before, after = (rows["flags"].take(numbers.take(gaps + side, mode="wrap")) for side in (-1, 1))
        idle = gaps.compress(before & after & FLAG_BITS["han"] == 0)
        return cls(np.delete(numbers, idle), Stretches(bounds - np.searchsorted(idle, bounds)), rows)

    def select(self, chosen: Array) -> "Tokens":
        """Those of the passages that `chosen` marks."""
        passages, inside = self._passages.select(chosen)
        return Tokens(self._numbers[inside], passages, self._rows)

    def __getitem__(self, field: str) -> Array:
        if field not in self._columns:
            if field in FLAG_BITS:
                self._columns[field] = self["flags"] & FLAG_BITS[field] > 0
            else:
                self._columns[field] = self._rows[field].take(self._numbers)
            self._columns[field].flags.writeable = False
        return self._columns[field]

    def is_class(self, *names: str) -> Array:
        found: Array = reduce(or_, (self["word_class"] == CLASS_INDEX[name] for name in names))
        return found

    def look_up(self, by_key: Mapping[int, int]) -> Array:
        """Each token's value in a table of keys, or 0. The values must fit in a byte."""
        used, values = self._used, np.zeros(len(self._rows["key"]), np.int8)
        keys = self._rows["key"].take(used)
        # The low bits rule out most keys before they are looked up one by one.
        listed = np.zeros(1 << 16, bool)
        listed[np.fromiter(by_key, np.int64, len(by_key)) & 0xFFFF] = True
        likely = listed.take(keys & 0xFFFF)
        values[used[likely]] = [by_key.get(key, 0) for key in keys[likely].tolist()]
        return values.take(self._numbers)

    @cached_property
    def _used(self) -> Array:
        used = np.zeros(len(self._rows["key"]), bool)
        used[self._numbers] = True
        return np.flatnonzero(used)

    @cached_property
    def owner(self) -> Array:
        """For each token, the number of its passage."""
        return self.spread(np.arange(self.size))

    @cached_property
    def first_use(self) -> Array:
        """For each token, the place of the first in its passage that has the same key."""
        return first_places((self.owner << 32 | self["key"]).view(np.uint64))

    def uses(self, flag: str) -> Array:
        """At each key's first use in a passage, how many tokens have both it and the flag."""
        if flag not in self._uses:
            self._uses[flag] = np.bincount(self.first_use.compress(self[flag]), minlength=len(self._numbers))
        return self._uses[flag]

    def firsts(self, chosen: Array) -> Array:
        """Marks the first use in a passage of each key that a chosen token there has."""
        marks = np.zeros(len(chosen), bool)
        marks[self.first_use.compress(chosen)] = True
        return marks

    @cached_property
    def words(self) -> "Words":
        places = np.flatnonzero(self["word"])
        reused = (self.uses("word") > 1).take(self.first_use.take(places))
        return Words(self["key"].take(places), self.owner.take(places), reused)

    def spread(self, values: Array) -> Array:
        """For each token, the value of its passage."""
        return self._passages.spread(values)

    def total(self, values: Array | str) -> Array:
        """For each passage, the sum of a field or of one whole number for each token."""
        if not isinstance(values, str):
            return self._passages.total(values)
        if values not in self._totals:
            self._totals[values] = self._passages.total(self[values])
            self._totals[values].flags.writeable = False
        return self._totals[values]

    def largest(self, values: Array) -> Array:
        """For each passage, the largest of its tokens' values, or 0 if it has none."""
        return self._passages.reduce(np.maximum, values)

    @cached_property
    def lines(self) -> Stretches:
        return Stretches.closed_by(self.is_class("line"))


class Words(NamedTuple):
    """The tokens that are words."""

    key: Array
    owner: Array
    reused: Array  # whether its passage uses it more than once


class Batch:
    """Passages with the tokens of each of their parts."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.texts = [passage.text for passage in passages]
        self.codes = np.frombuffer("\n".join([*self.texts, ""]).encode("utf-32-le", "replace"), "<u4")
        self.characters = Stretches(np.cumsum([0, *(len(text) + 1 for text in self.texts)]))  # with the line breaks
        self.languages = np.array([passage.language for passage in passages], str)
        VOCABULARY.forget_if_full()
        texts = [(one.prose, one.language) for one in passages]
        texts += [(one.cells.replace(" | ", "|"), one.language) for one in passages]
        prose, cells = VOCABULARY.number_texts(texts).split(len(passages))
        code = VOCABULARY.number_code(passage.code for passage in passages)
        self.prose, self.cells, self.code = (Tokens.of(part, VOCABULARY.rows()) for part in (prose, cells, code))
        self.words = self.total("word")
        self.chinese = self.languages == "zh"
        # What is measured on prose counts for less where a table or code is most of the passage.
        self.prose_weight = ramp(ratio(self.prose.total("word"), self.words), 0.1, 0.8)

    def total(self, field: str) -> Array:
        sums: Array = self.prose.total(field) + self.cells.total(field) + self.code.total(field)
        return sums


def ramp(values: Array, zero_at: Array | float, one_at: float) -> Array:
    """A straight line from 0 to 1. Not `np.interp`, whose last digit depends on the processor."""
    return np.clip((values - zero_at) / (one_at - zero_at), 0, 1)


def ratio(part: Array, whole: Array) -> Array:
    shares: Array = part / np.maximum(whole, 1)
    return shares
