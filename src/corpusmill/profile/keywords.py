"""The words that set a text apart from the language at large, by TF-IDF."""

from collections.abc import Container
from itertools import islice

import numpy as np

from corpusmill.profile.counts import Counts
from corpusmill.profile.lexicon import STOP_WORDS, IdfTable, part_of_speech

_UNLISTED_IDF = 11.95  # the median of jieba's table
_ENGLISH_IDF = 7.0  # that of a common Chinese noun: the table has no English
_TOPIC_TAGS = ("n", "vn", "j", "l")


class Keywords:
    def __init__(self, corpus: Counts, idf: IdfTable, own_words: tuple[str, ...], stop_words: Container[str]) -> None:
        self._table, self._own_words, self._stop_words = corpus.table, own_words, stop_words
        self._weights = np.zeros(corpus.table.size)
        slots = corpus.slots()
        self._weights[slots] = [_ENGLISH_IDF if word.isascii() else _UNLISTED_IDF for word in corpus.names(slots)]
        slots = corpus.table.find(np.frombuffer(idf.keys, "<u8"))
        listed = corpus.counts.take(slots) > 0
        self._weights[slots[listed]] = np.frombuffer(idf.values, "<f8")[listed]

    def top(self, words: Counts, limit: int) -> list[dict[str, object]]:
        slots = words.slots()
        counts = words.counts.take(slots)
        scores = counts * self._weights.take(self._table.find(words.table.keys.take(slots))) / counts.sum()
        ranked = sorted(zip((-scores).tolist(), words.names(slots), counts.tolist(), strict=True))
        best = islice((entry for entry in ranked if entry[0] and self._names_a_topic(entry[1])), limit)
        return [{"word": word, "count": count, "weight": -score} for score, word, count in best]

    def _names_a_topic(self, word: str) -> bool:
        if len(word) < 2 or word in self._stop_words or word in STOP_WORDS:
            return False
        return part_of_speech(word, self._own_words).startswith(_TOPIC_TAGS)
