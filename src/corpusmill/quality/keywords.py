"""The user's keywords, and how densely a text uses them."""

import re
from collections.abc import Sequence
from pathlib import Path

from corpusmill.core import CorpusmillError
from corpusmill.quality.vocabulary import simplifier
from corpusmill.readers import UnreadableError
from corpusmill.readers.decoding import decode_text
from corpusmill.segment.rarity import UNKNOWN_IDF, idfs

_SEPARATOR = re.compile("[,;，；、\t]")
_DICTIONARY_COLUMNS = re.compile(r"\s+\d+\s+[a-z]{1,3}$|(?<=[^\0-~])\s+\d+$")  # jieba's: word, frequency, tag
_LATIN = re.compile("[a-z0-9_]{2}")
_HALF_WEIGHT = UNKNOWN_IDF / 50  # one rare keyword in fifty words


def _folded(text: str) -> str:
    return " ".join((text if text.isascii() else simplifier()(text)).lower().split())


def read_keywords(path: Path) -> list[str]:
    try:
        lines = decode_text(path.read_bytes()).removeprefix("\ufeff").splitlines()
    except UnreadableError as error:
        raise CorpusmillError(f"{path}: {error}") from None
    entries = (_DICTIONARY_COLUMNS.sub("", line.partition(" #")[0].strip()) for line in lines)
    words = (word for entry in entries if not entry.startswith("#") for word in _SEPARATOR.split(entry))
    return sorted({_folded(word).strip('"') for word in words} - {""})


class Keywords:
    def __init__(self, words: Sequence[str]) -> None:
        from ahocorasick_rs import AhoCorasick

        self._idfs = idfs(words)
        self._matcher = AhoCorasick(words)

    def weight(self, text: str, word_count: int) -> float:
        """The keywords' TF-IDF per word, brought into 0 to 1. Of overlapping ones, the first and longest counts."""
        text, total, reached = _folded(text), 0.0, 0
        found = self._matcher.find_matches_as_indexes(text, overlapping=True)
        for index, start, end in sorted(found, key=lambda match: (match[1], -match[2])):
            inside_word = any(_LATIN.match(text, edge - 1) for edge in (start, end) if edge)
            if start >= reached and not inside_word:
                total, reached = total + self._idfs[index], end
        density = total / max(word_count, 1)
        return density / (density + _HALF_WEIGHT)
