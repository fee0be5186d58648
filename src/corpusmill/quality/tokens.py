"""Many passages as flat arrays of tokens, so that each measure is a few array operations for a whole shard."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusmill.core import Block
from corpusmill.core.markers import MASK
from corpusmill.core.text import HAN
from corpusmill.quality.lexicon import CLASS_INDEX, LINE_END, Token, packed

Array = NDArray[Any]

_LATIN_TOKEN = re.compile(r" ?(\w+(?:'t\b|[./]\w+(?:[./]\w+)*)?|'(?:s|re|m|ve|ll|d)\b|[^ \t])")
_CODE_WORD = re.compile(r"\w+|\n")
_LITERAL = re.compile(rf"`[^`\n]{{1,200}}`|https?://[!-~]+|{MASK.pattern}")
_HAN = re.compile(f"[{HAN}]")
_FIELD = re.compile(rf"([{HAN} ]{{2,8}}|[A-Z][A-Za-z -]{{1,20}})(?:：|: )[^。！？!?|]{{1,80}}(?<![.…])")


class Passage(NamedTuple):
    """A chunk's content or a label's, in three parts, since only prose can be held to grammar."""

    language: str
    prose: str
    cells: str  # tables, headings and the fields of a form
    code: str

    @classmethod
    def from_blocks(cls, blocks: Sequence[Block], language: str = "") -> "Passage":
        prose, cells, code = [], [], []
        only_headings = 2 * sum(block.kind == "heading" for block in blocks) > len(blocks) + 2
        for block in blocks:
            if block.kind in ("code", "formula"):
                code.append(block.text)
            elif block.kind == "table" or (block.kind == "heading" and not only_headings):
                cells.append(block.text)
            else:
                prose.append(block.text)
        sentences, fields = _without_fields("\n".join(prose))
        return cls.from_parts(sentences, "\n".join(cells + fields), "\n".join(code), language)

    @classmethod
    def from_parts(cls, prose: str, cells: str = "", code: str = "", language: str = "") -> "Passage":
        """Chinese and English are told by the passage's own script. Any other `language` is taken as given."""
        text = prose or cells
        han = (len(text.encode(errors="replace")) - len(text)) // 2 if _HAN.search(text) else 0
        if language in ("", "zh", "en"):
            language = "zh" if han * 10 > len(text) else "en"
        return cls(language, prose, cells, code)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self[1:]))


def _without_fields(prose: str) -> tuple[str, list[str]]:
    """Lines such as "Chair: Ann" are a table in all but looks. A label that comes back is a speaker's name."""
    lines = prose.split("\n")
    labels = [field[1] if (field := _FIELD.fullmatch(line)) else "" for line in lines]
    once = {label for label, uses in Counter(labels).items() if label and uses == 1}
    if len(once) < 2:
        return prose, []
    rest = (line for line, label in zip(lines, labels, strict=True) if label not in once)
    return "\n".join(rest), [line for line, label in zip(lines, labels, strict=True) if label in once]


@cache
def simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


def _stand_in(literal: re.Match[str]) -> str:
    """One of a thousand identifiers: enough to tell a repeat, and few enough to describe once."""
    return f" x{zlib.crc32(literal[0].encode()) % 1000} "


def split_tokens(text: str, language: str) -> list[str]:
    """Words and marks. Inline code, an address or a mask is one token, and the last line ends like the others."""
    if not text:
        return []
    text = _LITERAL.sub(_stand_in, text) + LINE_END
    if language not in ("zh", "ja") and not _HAN.search(text):
        return _LATIN_TOKEN.findall(text.replace("’", "'"))
    import rjieba

    # Without its guesser the segmenter leaves what is no word as single characters, which shows garbling.
    tokens: list[str] = rjieba.cut(simplifier()(text), False)
    return tokens


def split_code(text: str) -> list[str]:
    return _CODE_WORD.findall(text + LINE_END) if text else []


class Tokens:
    """The tokens of several passages end to end. `tokens["term"]` is that field of `Token` for each of them."""

    def __init__(self, passages: Sequence[list[str]]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        arrays = [np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens)) for tokens in passages]
        table = np.frombuffer(b"".join(map(packed, numbers)), np.uint32).reshape(-1, len(Token._fields))
        self._fields: dict[str, Array] = dict(zip(Token._fields, table.T.astype(np.int64, "C"), strict=True))
        self._numbers = np.concatenate([np.zeros(0, np.intp), *arrays])
        self.size = len(passages)
        self.owner = np.repeat(np.arange(self.size), list(map(len, passages)))
        self._drop_spaces()

    def _drop_spaces(self) -> None:
        """Keep only a space between two Chinese words, where it does a comma's work or a menu's."""
        han = self.flag("han")
        keep = ~self.is_class("gap") | (np.roll(han, 1) & np.roll(han, -1))
        self._numbers, self.owner = self._numbers[keep], self.owner[keep]
        self._ends = np.searchsorted(self.owner, np.arange(self.size + 1))

    def __getitem__(self, field: str) -> Array:
        return self._fields[field].take(self._numbers)

    def flag(self, field: str) -> Array:
        return (self._fields[field] > 0).take(self._numbers)

    def is_class(self, *names: str) -> Array:
        return np.isin(self._fields["word_class"], [CLASS_INDEX[name] for name in names]).take(self._numbers)

    def look_up(self, by_key: Mapping[int, int]) -> Array:
        """Each token's value in a table of keys, or 0."""
        return np.array([by_key.get(key, 0) for key in self._fields["key"].tolist()], np.int64).take(self._numbers)

    def total(self, values: Array | str) -> Array:
        """For each passage, the sum of a field or of one whole number for each token."""
        sums = np.zeros(self.size, np.int64)
        filled = np.diff(self._ends) > 0
        per_token = self[values] if isinstance(values, str) else values
        sums[filled] = np.add.reduceat(per_token, self._ends[:-1][filled], dtype=np.int64)
        return sums

    def line_total(self, flags: Array) -> Array:
        """For each token, how many on its line are flagged."""
        return self.stretch_total(flags, self.is_class("line"))

    def stretch_total(self, flags: Array, closes: Array) -> Array:
        """For each token, how many are flagged in its stretch. `closes` marks the ends, and every line's end."""
        ends = np.flatnonzero(closes)
        return np.repeat(np.diff(np.cumsum(flags)[ends], prepend=0), np.diff(ends, prepend=-1))


class Batch:
    """Passages with the tokens of each of their parts."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.languages = np.array([passage.language for passage in passages], str)
        self.prose = Tokens([split_tokens(passage.prose, passage.language) for passage in passages])
        self.cells = Tokens([split_tokens(passage.cells.replace(" | ", "|"), passage.language) for passage in passages])
        self.code = Tokens([split_code(passage.code) for passage in passages])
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
