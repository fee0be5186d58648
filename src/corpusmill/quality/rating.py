"""A rating from 0 to 5 of how much there is to learn from a passage."""

import numpy as np

from corpusmill.quality.repeats import repeat_counts
from corpusmill.quality.tokens import Array, Batch, ratio


def rating(batch: Batch) -> Array:
    """Up to 1.5 points each for length and term density, and 1 each for freedom from boilerplate and repetition."""
    prose, words = batch.prose, batch.words
    boilerplate = ratio(batch.total("navigation") + batch.total("courtesy"), words)
    repeated = ratio(repeat_counts(prose, prose.flag("word"), 5)[0], words)
    points = [
        np.interp(words, (20, 220), (0, 1.5)),
        np.interp(ratio(batch.total("term"), words), (0.12, 0.42), (0, 1.5)),
        np.interp(boilerplate, (0.03, 0.15), (1, 0)),
        np.interp(repeated, (0.1, 0.4), (1, 0)),
    ]
    total: Array = np.sum(points, axis=0)
    return total
