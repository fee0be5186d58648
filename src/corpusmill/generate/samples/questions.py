"""Finds the questions that were asked before, in nearly the same words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from math import ceil
from typing import Any

from msgspec import Struct
from xxhash import xxh3_64_intdigest

from corpusmill.generate.words import content_words

_DECISIVE = re.compile(r"\d|[一二三四五六七八九十百]{2}|^(?:第|不|没|无|未|not?$)")
_QUOTED = re.compile(r'《[^《》]*》|“[^“”]*”|"[^"]*"')
_SLACK = 1e-6  # against rounding
_BANDS, _ROWS = 16, 4
FEW = 50  # so few are compared one by one, which spares most runs the second that datasketch takes to import


class Question(Struct, gc=False):
    """A short question can only have exact twins, so it has no `words`, and its `group` is 0."""

    wording: int  # a hash of its words in their order
    group: int  # a hash of its figures, negations and quoted names, which a near twin must share
    words: list[str]


def read_question(text: str, similarity: float) -> Question:
    ordered = content_words(text) or [text]
    wording, words = xxh3_64_intdigest(" ".join(ordered).encode()), dict.fromkeys(ordered)
    if len(words) / (len(words) + 1) < similarity:  # one word more or less is already too different
        return Question(wording, 0, [])
    decisive = sorted({*filter(_is_decisive, words), *_QUOTED.findall(text)})
    return Question(wording, xxh3_64_intdigest("\0".join(decisive).encode()) | 1, list(words))


@lru_cache(8192)
def _is_decisive(word: str) -> bool:
    return _DECISIVE.search(word) is not None


def part_hashes(question: Question, similarity: float) -> list[int]:
    """Near twins share one of these: words are dealt into more parts than they can differ in, so one part is equal."""
    hashes: list[int] = []
    words = list(map(xxh3_64_intdigest, map(str.encode, question.words)))
    for count in _part_counts(len(words), similarity):
        first = (question.group + count) % (2**64 - count)
        parts = list(range(first, first + count))
        for word in words:
            parts[word % count] ^= word
        hashes += parts
    return hashes


@lru_cache(256)
def _part_counts(size: int, similarity: float) -> tuple[int, ...]:
    """The shorter of two questions decides how many, rounded up to a power of two so that few counts are possible."""
    sizes = ceil(size * similarity - _SLACK), size
    fewest, most = (int(shorter * (1 - similarity) / similarity + _SLACK).bit_length() for shorter in sizes)
    return tuple(2**power for power in range(fewest, most + 1))


@dataclass(slots=True)
class _Group:
    words: dict[str, frozenset[str]] = field(default_factory=dict)
    index: Any = None


class QuestionIndex:
    """Each method gives the id of an earlier sample that asks the same. If there is none, this one is remembered."""

    def __init__(self, similarity: float) -> None:
        self._similarity = similarity
        self._exact: dict[int, str] = {}
        self._groups: defaultdict[int, _Group] = defaultdict(_Group)
        self._blank: Any = None

    def twin(self, sample_id: str, text: str) -> str | None:
        question = read_question(text, self._similarity)
        if (first := self._exact.setdefault(question.wording, sample_id)) != sample_id:
            return first
        if question.group and (other := self.near_twin(sample_id, question.group, question.words)):
            self._exact[question.wording] = other
            return other
        return None

    def near_twin(self, sample_id: str, group_hash: int, own_words: Iterable[str]) -> str | None:
        group, words = self._groups[group_hash], frozenset(own_words)
        if group.index is None and len(group.words) > FEW:
            group.index = self._new_index(group.words)
        signature = None if group.index is None else self._signature(words)
        for other in sorted(group.words if signature is None else group.index.query(signature)):
            if len(words & group.words[other]) >= self._similarity * len(words | group.words[other]):
                return str(other)
        if signature is not None:
            group.index.insert(sample_id, signature)
        group.words[sample_id] = words
        return None

    def _new_index(self, known: dict[str, frozenset[str]]) -> Any:
        from datasketch import MinHashLSH  # type: ignore[import-untyped]

        index = MinHashLSH(num_perm=_BANDS * _ROWS, params=(_BANDS, _ROWS))
        for sample_id, words in known.items():
            index.insert(sample_id, self._signature(words))
        return index

    def _signature(self, words: frozenset[str]) -> Any:
        from datasketch import MinHash

        if self._blank is None:
            self._blank = MinHash(num_perm=_BANDS * _ROWS)
        signature = self._blank.copy()
        signature.update_batch([word.encode() for word in words])
        return signature
