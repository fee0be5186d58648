"""Word order: which classes of word follow which, learnt from good text."""

from itertools import pairwise

import numpy as np

from corpusmill.quality.lexicon import CLASS_INDEX, CLASSES, GROUP_OF_CLASS, GROUPS
from corpusmill.quality.repeats import phrase_repeats, repeat_counts
from corpusmill.quality.tokens import Array, Batch, ratio

SCALE = 100  # affinities are whole hundredths of a nat, so sums are the same on every processor
SENTENCE_WORDS = 5
_PRIOR_PAIRS = 2.0
_PRIOR_REPEATS = 10
_GROUP = np.array(GROUP_OF_CLASS)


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
        self.classes = classes.compress(counted).astype(np.intp)
        self.table = batch.chinese.astype(np.intp)  # the two languages share marks and numbers, but no grammar
        self.owner = prose.owner.compress(counted)
        self.size = prose.size
        self.words = prose.total(counted & word & ~foreign)
        # Text that is heavy with nouns shows little grammar, but its words come back with the same neighbours.
        pairs_again, words_again = phrase_repeats(prose, 2)[0], repeat_counts(prose, word)[0]
        self.cohesion = pairs_again / (words_again + _PRIOR_REPEATS)
        size = len(CLASSES)
        counts = np.bincount(self.owner * size + self.classes, minlength=self.size * size)
        used = np.flatnonzero(counts > 0)
        kinds, times = used % size, counts.take(used)
        ends = np.searchsorted(used, np.arange(self.size + 1) * size).tolist()
        self.bags = [(kinds[start:end], times[start:end]) for start, end in pairwise(ends)]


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
    classes, owner, size = sentences.classes, sentences.owner, len(CLASSES)
    rows = (sentences.table.take(owner) * size + classes) * size
    within = owner[1:] == owner[:-1]
    found = np.bincount(owner[1:], affinities.take(rows[:-1] + classes[1:]) * within, sentences.size)
    lengths = np.bincount(owner, minlength=sentences.size)
    # Bag by bag, in integers: as one product of matrices it wakes BLAS, whose idle threads cost more than the work.
    tables = list(affinities.astype(np.int16))
    all_pairs = [
        tables[table].take(used, 0).take(used, 1).dot(times).dot(times)
        for table, (used, times) in zip(sentences.table.tolist(), sentences.bags, strict=True)
    ]
    by_chance = np.array(all_pairs) - np.bincount(owner, affinities.take(rows + classes), sentences.size)
    gain: Array = (ratio(found, lengths - 1) - ratio(by_chance, lengths * (lengths - 1))) / SCALE
    return gain
