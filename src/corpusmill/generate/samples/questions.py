"""Finds the questions that were asked before, in nearly the same words."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from corpusmill.generate.words import content_words

_DECISIVE = re.compile(r"\d|[一二三四五六七八九十百]{2}|^(?:第|不|没|无|未|not?$)")
_QUOTED = re.compile(r'《[^《》]*》|“[^“”]*”|"[^"]*"')
_BANDS, _ROWS = 16, 4
_FEW = 50  # so few are compared one by one, which spares most runs the second that datasketch takes to import


@dataclass(slots=True)
class _Group:
    """Long questions with the same figures, negations and quoted names."""

    words: dict[str, frozenset[str]] = field(default_factory=dict)
    index: Any = None


class QuestionIndex:
    def __init__(self, similarity: float) -> None:
        self._similarity = similarity
        self._exact: dict[str, str] = {}
        self._groups: defaultdict[frozenset[str], _Group] = defaultdict(_Group)
        self._blank: Any = None

    def twin(self, sample_id: str, question: str) -> str | None:
        """The id of an earlier sample that asks the same. If there is none, this one is remembered."""
        ordered = content_words(question) or [question]
        if (first := self._exact.setdefault(" ".join(ordered), sample_id)) != sample_id:
            return first
        words = frozenset(ordered)
        if len(words) / (len(words) + 1) < self._similarity:  # one word more or less is already too different
            return None
        group = self._groups[frozenset([*filter(_DECISIVE.search, words), *_QUOTED.findall(question)])]
        if group.index is None and len(group.words) > _FEW:
            group.index = self._new_index(group.words)
        signature = None if group.index is None else self._signature(words)
        for other in sorted(group.words if signature is None else group.index.query(signature)):
            if len(words & group.words[other]) >= self._similarity * len(words | group.words[other]):
                self._exact[" ".join(ordered)] = other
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
