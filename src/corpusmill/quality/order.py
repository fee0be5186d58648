"""Word order: which classes of word follow which, learnt from good text."""

from dataclasses import dataclass
from functools import cached_property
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
_EXACT_IN_FLOAT32 = 1 << 24
_GROUP_PAIR = np.add.outer(np.array(GROUP_OF_CLASS) * len(GROUPS), GROUP_OF_CLASS)


@dataclass
class Sentences:
    """The word classes of a batch's prose, in the lines that are long enough to show grammar."""

    classes: Array
    passages: Stretches
    # For each passage:
    chinese: Array
    words: Array
    share: Array  # of all its words
    cohesion: Array

    @classmethod
    def of(cls, batch: Batch) -> "Sentences":
        prose, word = batch.prose, batch.prose["word"]
        # To Chinese grammar, a run of English words, numbers and symbols is one name.
        foreign = (word & ~prose["han"] | prose.is_class("symbol")) & prose.spread(batch.chinese)
        named = foreign & ~prose.is_class("number")
        counted = prose.lines.spread(prose.lines.total(word & ~foreign) >= SENTENCE_WORDS)
        counted &= ~(foreign & np.roll(foreign, 1))
        classes = np.where(named, CLASS_INDEX["code"], prose["word_class"])
        counted &= word | prose.is_class("comma") | (classes != np.roll(classes, 1))  # "......" and "?!" are one mark
        passages = Stretches(np.append(0, np.cumsum(prose.total(counted))))
        words = prose.total(counted & word & ~foreign)
        # Text that is heavy with nouns shows little grammar, but its words come back with the same neighbours.
        pairs_again, words_again = phrase_repeats(prose, 2)[0], repeat_counts(prose, "word")[0]
        cohesion = pairs_again / (words_again + _PRIOR_REPEATS)
        return cls(classes.compress(counted), passages, batch.chinese, words, ratio(words, batch.words), cohesion)

    def select(self, chosen: Array) -> "Sentences":
        """Those of the passages that `chosen` marks."""
        passages, inside = self.passages.select(chosen)
        facts = (values[chosen] for values in (self.chinese, self.words, self.share, self.cohesion))
        return Sentences(self.classes[inside], passages, *facts)

    @cached_property
    def pairs(self) -> Array:
        """Each token with the next, as a place in the table of affinities. The two languages share no grammar."""
        size = len(CLASSES)
        pairs: Array = (self.passages.spread(self.chinese * size) + self.classes) * size + np.roll(self.classes, -1)
        return pairs

    @cached_property
    def has_next(self) -> Array:
        """All tokens but each passage's last."""
        is_first = np.zeros(len(self.classes) + 1, bool)
        is_first[self.passages.bounds] = True
        return ~is_first[1:]

    @cached_property
    def bags(self) -> list["_Bags"]:
        return [_Bags.of(self, self.chinese == chinese) for chinese in (False, True)]


class _Bags(NamedTuple):
    """How often each passage of one language has each of the classes that any of them has."""

    passages: Array
    classes: Array
    counts: Array

    @classmethod
    def of(cls, sentences: Sentences, chosen: Array) -> "_Bags":
        passages, inside = sentences.passages.select(chosen)
        classes = sentences.classes[inside].astype(np.intp)
        used = np.zeros(len(CLASSES), bool)
        used[classes] = True
        height, width = len(passages.lengths), np.count_nonzero(used)
        places = passages.spread(np.arange(height) * width - 1) + np.cumsum(used).take(classes)
        counts = np.bincount(places, minlength=height * width).reshape(height, width)
        return cls(np.flatnonzero(chosen), np.flatnonzero(used), counts)


def count_pairs(sentences: Sentences, chosen: Array) -> Array:
    """For each language, how often each class follows each in the passages that `chosen` marks."""
    pairs, size = sentences.pairs.compress(sentences.has_next & sentences.passages.spread(chosen)), len(CLASSES)
    return np.bincount(pairs, minlength=2 * size * size).reshape(2, size, size)


def learn_affinities(pairs: Array) -> Array:
    """Pointwise mutual information of each pair of classes. A pair with few sightings leans on its groups'."""
    seen = np.ix_(pairs.any(1), pairs.any(0))
    pairs, groups = pairs[seen], _GROUP_PAIR[seen]
    group_pairs = np.bincount(groups.ravel(), pairs.ravel(), len(GROUPS) ** 2).astype(np.int64).reshape(len(GROUPS), -1)
    prior = _lift(group_pairs, 1.0)
    affinities: Array = _affinities(prior).take(_GROUP_PAIR)  # a class that was never seen has nothing but its group
    affinities[seen] = _affinities(_lift(pairs, prior.take(groups)))
    return affinities


def _affinities(lifts: Array) -> Array:
    affinities: Array = np.rint(SCALE * np.log(lifts)).astype(np.int16)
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
        used = table.take(classes, 0).take(classes, 1)
        largest_sum = (lengths.max(initial=0) + 1) * max(int(used.max(initial=0)), -int(used.min(initial=0)))
        precision = np.float32 if largest_sum < _EXACT_IN_FLOAT32 else np.float64
        bags, used = counts.astype(precision), used.astype(precision)
        by_chance[passages] = np.einsum("ij,ij->i", (bags @ used - used.diagonal()).astype(np.int64), counts)
    gain: Array = (ratio(found, lengths - 1) - ratio(by_chance, lengths * (lengths - 1))) / SCALE
    return gain
