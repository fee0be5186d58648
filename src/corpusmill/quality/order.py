"""Word order: which classes of word follow which, learnt from good text."""

from typing import NamedTuple

import numpy as np

from corpusmill.quality.lexicon import CLASS_INDEX, CLASSES, GROUP_OF_CLASS, GROUPS
from corpusmill.quality.repeats import phrase_repeats, repeat_counts
from corpusmill.quality.stretches import Array, Stretches
from corpusmill.quality.tokens import Batch, ratio

SCALE = 100  # affinities are whole hundredths of a nat, so sums are the same on every processor
SENTENCE_WORDS = 5
_PRIOR_PAIRS = 2.0
_PRIOR_REPEATS = 10
_GROUP_PAIR = np.add.outer(np.array(GROUP_OF_CLASS) * len(GROUPS), GROUP_OF_CLASS)


class Sentences:
    """The word classes of a batch's prose, in the lines that are long enough to show grammar."""

    def __init__(self, batch: Batch) -> None:
        prose, word = batch.prose, batch.prose["word"]
        # To Chinese grammar, a run of English words, numbers and symbols is one name.
        foreign = (word & ~prose["han"] | prose.is_class("symbol")) & prose.spread(batch.chinese)
        named = foreign & ~prose.is_class("number")
        counted = prose.lines.spread(prose.lines.total(word & ~foreign) >= SENTENCE_WORDS)
        counted &= ~(foreign & np.roll(foreign, 1))
        classes = np.where(named, CLASS_INDEX["code"], prose["word_class"])
        counted &= word | prose.is_class("comma") | (classes != np.roll(classes, 1))  # "......" and "?!" are one mark
        classes = classes.compress(counted).astype(np.intp)
        self.table = batch.chinese.astype(np.intp)  # the two languages share marks and numbers, but no grammar
        self.passages = Stretches(np.append(0, np.cumsum(prose.total(counted))))
        self.words = prose.total(counted & word & ~foreign)
        # Text that is heavy with nouns shows little grammar, but its words come back with the same neighbours.
        pairs_again, words_again = phrase_repeats(prose, 2)[0], repeat_counts(prose, "word")[0]
        self.cohesion = pairs_again / (words_again + _PRIOR_REPEATS)
        size, owner = len(CLASSES), self.passages.spread(np.arange(prose.size))
        # Each token with the next, as a place in the table of affinities. A passage's last token has no next.
        self.pairs = (self.passages.spread(self.table * size) + classes) * size + np.roll(classes, -1)
        self.has_next = np.append(owner[1:] == owner[:-1], False)[: len(owner)]
        counts = np.bincount(owner * size + classes, minlength=prose.size * size).reshape(-1, size)
        self.bags = [_Bags.of(counts, np.flatnonzero(self.table == table)) for table in (0, 1)]


class _Bags(NamedTuple):
    """How often each passage of one language has each of the classes that any of them has."""

    passages: Array
    classes: Array
    counts: Array

    @classmethod
    def of(cls, counts: Array, passages: Array) -> "_Bags":
        counts = counts.take(passages, 0)
        classes = np.flatnonzero(counts.any(0))
        return cls(passages, classes, counts.take(classes, 1).astype(float))


def count_pairs(sentences: Sentences, chosen: Array) -> Array:
    """For each language, how often each class follows each in the passages that `chosen` marks."""
    pairs, size = sentences.pairs.compress(sentences.has_next & sentences.passages.spread(chosen)), len(CLASSES)
    return np.bincount(pairs, minlength=2 * size * size).reshape(2, size, size)


def learn_affinities(pairs: Array) -> Array:
    """Pointwise mutual information of each pair of classes. A pair with few sightings leans on its groups'."""
    group_pairs = np.bincount(_GROUP_PAIR.ravel(), pairs.ravel()).astype(np.int64).reshape(len(GROUPS), -1)
    prior = _lift(group_pairs, 1.0).take(_GROUP_PAIR)
    affinities: Array = np.rint(SCALE * np.log(_lift(pairs, prior))).astype(np.int16)
    return affinities


def _lift(pairs: Array, prior: Array | float) -> Array:
    expected = np.outer(pairs.sum(1), pairs.sum(0)) / max(pairs.sum(), 1)
    lift: Array = prior * (pairs + _PRIOR_PAIRS) / (expected * prior + _PRIOR_PAIRS)
    return lift


def order_gain(sentences: Sentences, affinities: Array) -> Array:
    """How much likelier the tokens are in their order than in a random one, in nats a token.

    A passage is held against a shuffle of its own words, so an unfamiliar style costs it nothing.
    """
    found = sentences.passages.total(affinities.take(sentences.pairs) * sentences.has_next)
    lengths = sentences.passages.lengths
    by_chance = np.zeros(len(lengths))
    for table, (passages, classes, counts) in zip(affinities, sentences.bags, strict=True):
        # Floats for the sake of BLAS. All are whole numbers, so the sums are exact in whatever order it takes them.
        used = table.take(classes, 0).take(classes, 1).astype(float)
        by_chance[passages] = np.einsum("ij,ij->i", counts @ used - used.diagonal(), counts)
    gain: Array = (ratio(found, lengths - 1) - ratio(by_chance, lengths * (lengths - 1))) / SCALE
    return gain
