"""How hard a passage is to read, as a school grade."""

import numpy as np

from corpusmill.quality.stretches import Array, Stretches
from corpusmill.quality.tokens import Batch, Tokens, ratio

_HIGHEST = 20.0


def _sentences(tokens: Tokens) -> Array:
    """A stop or a line's end closes a sentence, if a word has come since the last one."""
    closes = tokens.is_class("stop", "line")
    return tokens.total(closes & (stretches := Stretches.closed_by(closes)).spread(stretches.total(tokens["word"]) > 0))


def _grade(tokens: Tokens, chinese: Array) -> Array:
    words, sentences = tokens.total("word"), _sentences(tokens)
    coleman_liau = 5.88 * ratio(tokens.total("letters"), words) - 29.6 * ratio(sentences, words) - 15.8
    # The same shape, with a word's rarity in place of its length. An English term counts as a rare word.
    foreign_terms = tokens.total(tokens["term"] & ~tokens["han"])
    rarity = ratio(tokens.total("idf") / 100 + 8 * foreign_terms, words)
    return np.where(chinese, 2.2 * rarity - 29.6 * ratio(sentences, words) + 2.5, coleman_liau)


def difficulty(batch: Batch) -> Array:
    """Measured on the prose; failing that on the table, or else on the code."""
    chinese = batch.chinese
    parts = (batch.prose, batch.cells, batch.code)
    grades = [_grade(batch.prose, chinese), _grade(batch.cells, chinese), _grade(batch.code, np.zeros_like(chinese))]
    enough = [part.total("word") * 5 >= np.maximum(batch.words, 1) for part in parts]
    return np.clip(np.select(enough, grades, 0), 0, _HIGHEST)
