"""Word order: which classes of word follow which, learnt from good text."""

import numpy as np

from corpusmill.quality.lexicon import CLASS_INDEX, CLASSES, GROUP_OF_CLASS, GROUPS
from corpusmill.quality.repeats import repeat_counts
from corpusmill.quality.tokens import Array, Batch, ratio

SCALE = 100  # affinities are whole hundredths of a nat, so sums are the same on every processor
SENTENCE_WORDS = 5
_PRIOR_PAIRS = 2.0
_PRIOR_REPEATS = 10
_GROUP = np.array(GROUP_OF_CLASS)


class Sentences:
    """The word classes of a batch's prose, in the lines that are long enough to show grammar."""

    def __init__(self, batch: Batch) -> None:
        prose, word = batch.prose, batch.prose.flag("word")
        # To Chinese grammar, a run of English words, numbers and symbols is one name.
        foreign = (word & ~prose.flag("han") | prose.is_class("symbol")) & batch.chinese[prose.owner]
        named = foreign & ~prose.is_class("number")
        counted = (prose.line_total(word & ~foreign) >= SENTENCE_WORDS) & ~(foreign & np.roll(foreign, 1))
        classes = np.where(named, CLASS_INDEX["code"], prose["word_class"])
        counted &= word | prose.is_class("comma") | (classes != np.roll(classes, 1))  # "......" and "?!" are one mark
        self.classes = classes[counted]
        self.table = batch.chinese.astype(np.intp)  # the two languages share marks and numbers, but no grammar
        self.owner = prose.owner[counted]
        self.size = prose.size
        self.words = prose.total(counted & word & ~foreign)
        # Text that is heavy with nouns shows little grammar, but its words come back with the same neighbours.
        pairs_again, words_again = (repeat_counts(prose, word, length)[0] for length in (2, 1))
        self.cohesion = pairs_again / (words_again + _PRIOR_REPEATS)
        size = len(CLASSES)
        counts = np.bincount(self.owner * size + self.classes, minlength=self.size * size).reshape(-1, size)
        self.bags = [(used := row.nonzero()[0], row[used]) for row in counts]


def count_pairs(sentences: Sentences, chosen: Array) -> Array:
    """For each language, how often each class follows each in the passages that `chosen` marks."""
    classes, owner, size = sentences.classes, sentences.owner, len(CLASSES)
    within = (owner[1:] == owner[:-1]) & chosen[owner[1:]]
    cells = (sentences.table[owner[1:]] * size + classes[:-1]) * size + classes[1:]
    return np.bincount(cells[within], minlength=2 * size * size).reshape(2, size, size)


def learn_affinities(pairs: Array) -> Array:
    """Pointwise mutual information of each pair of classes. A pair with few sightings leans on its groups'."""
    group_pairs = np.zeros((len(GROUPS), len(GROUPS)), np.int64)
    np.add.at(group_pairs, (_GROUP[:, None], _GROUP[None, :]), pairs)
    prior = _lift(group_pairs, 1.0)[_GROUP[:, None], _GROUP[None, :]]
    affinities: Array = np.rint(SCALE * np.log(_lift(pairs, prior))).astype(np.int64)
    return affinities


def _lift(pairs: Array, prior: Array | float) -> Array:
    expected = np.outer(pairs.sum(1), pairs.sum(0)) / max(pairs.sum(), 1)
    lift: Array = prior * (pairs + _PRIOR_PAIRS) / (expected * prior + _PRIOR_PAIRS)
    return lift


def order_gain(sentences: Sentences, affinities: Array) -> Array:
    """How much likelier the tokens are in their order than in a random one, in nats a token.

    A passage is held against a shuffle of its own words, so an unfamiliar style costs it nothing.
    """
    classes, owner, tables = sentences.classes, sentences.owner, sentences.table[sentences.owner]
    within = owner[1:] == owner[:-1]
    found = np.bincount(owner[1:], affinities[tables[1:], classes[:-1], classes[1:]] * within, sentences.size)
    lengths = np.bincount(owner, minlength=sentences.size)
    # Bag by bag, in integers: as one product of matrices it wakes BLAS, whose idle threads cost more than the work.
    all_pairs = [
        times @ affinities[table].take(used, 0).take(used, 1) @ times
        for table, (used, times) in zip(sentences.table, sentences.bags, strict=True)
    ]
    by_chance = np.array(all_pairs) - np.bincount(owner, affinities[tables, classes, classes], sentences.size)
    gain: Array = (ratio(found, lengths - 1) - ratio(by_chance, lengths * (lengths - 1))) / SCALE
    return gain
