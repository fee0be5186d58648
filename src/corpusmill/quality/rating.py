"""A rating from 0 to 5 of how much there is to learn from a passage."""

import numpy as np

from corpusmill.quality.repeats import phrase_repeats
from corpusmill.quality.stretches import Array
from corpusmill.quality.tokens import Batch, ramp, ratio


def rating(batch: Batch, linked: Array) -> Array:
    """Up to 1.5 points each for length and term density, and 1 each for freedom from boilerplate and repetition.

    `linked` is the share of each passage that is the words of links, which only point at what there is to learn.
    """
    prose, words = batch.prose, batch.words
    boilerplate = ratio(batch.total("navigation") + batch.total("courtesy"), words)
    repeated = ratio(phrase_repeats(prose, 5)[0], words)
    # Nor do the rules of a table drawn in characters teach anything.
    lettered = ratio(batch.total("letters"), np.array(list(map(len, batch.texts))))
    own = np.minimum(ramp(linked, 0.9, 0.4), ramp(lettered, 0.1, 0.3))
    points = [
        1.5 * ramp(words, 20, 220),
        1.5 * ramp(ratio(batch.total("term"), words), 0.12, 0.42) * own,
        ramp(boilerplate, 0.15, 0.03) * own,
        ramp(repeated, 0.4, 0.1),
    ]
    total: Array = np.sum(points, axis=0)
    return total
