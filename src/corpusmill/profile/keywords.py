"""The words that set a text apart from the language at large, by TF-IDF."""

from collections.abc import Container, Iterator
from itertools import islice

import numpy as np

from corpusmill.profile.counts import Counts
from corpusmill.profile.lexicon import STOP_WORDS, part_of_speech
from corpusmill.profile.spans import Array
from corpusmill.segment.rarity import UNKNOWN_IDF, idfs

_ENGLISH_IDF = 7.0  # that of a common Chinese noun: the table has no English
_TOPIC_TAGS = ("n", "vn", "j", "l")
_BLOCK = 100  # different scores


class Keywords:
    def __init__(self, corpus: Counts, own_words: tuple[str, ...], stop_words: Container[str]) -> None:
        self._corpus, self._own_words, self._stop_words = corpus, own_words, stop_words
        names = corpus.names(np.arange(1, corpus.size))
        listed = np.array([0, *idfs(names, np.nan)])  # row 0 is of the words that it has forgotten
        self._weights = np.where(np.isnan(listed), np.where(corpus.is_ascii(), _ENGLISH_IDF, UNKNOWN_IDF), listed)

    def top(self, words: Counts, limit: int) -> list[dict[str, object]]:
        rows = words.rows()
        counts = words.counts.take(rows)
        scores = counts * self._weights.take(self._corpus.find(words.keys.take(rows))) / counts.sum()
        ranked = _ranked(words, rows, scores)
        best = islice((entry for entry in ranked if entry[0] and self._names_a_topic(entry[1])), limit)
        return [{"word": word, "count": count, "weight": -score} for score, word, count in best]

    def _names_a_topic(self, word: str) -> bool:
        if len(word) < 2 or word in self._stop_words or word in STOP_WORDS:
            return False
        return part_of_speech(word, self._own_words).startswith(_TOPIC_TAGS)


def _ranked(words: Counts, rows: Array, scores: Array) -> Iterator[tuple[float, str, int]]:
    """Best first: minus the score, the word and its count. Few are ever read, so they are named a block at a time."""
    order = np.argsort(-scores)
    steps = np.flatnonzero(np.diff(scores.take(order))) + 1
    for block in np.split(order, steps[_BLOCK::_BLOCK]):
        own = rows.take(block)
        yield from sorted(zip((-scores[block]).tolist(), words.names(own), words.counts[own].tolist(), strict=True))
