"""Of the words that overlap, the likeliest choice: weighted interval scheduling, for all clusters at once."""

from itertools import count

import numpy as np

from corpusmill.segment.dictionary import Array
from corpusmill.segment.trie import UNRATED, Matches

_MOST_RIVALS = 60  # each takes a round, and 哈哈哈… may have no end
_MARGIN = 2 * _MOST_RIVALS  # more than rounding the gains can add up to


def choose_words(matches: Matches) -> tuple[Array, Array]:
    """The matches that stand; and, in order, the first of each cluster in which that is in doubt.

    jieba settles a tie by how its sums happen to round, so only it can say what comes of one.
    """
    starts, ends, _, gains = matches
    opens = np.ones(len(starts) + 1, bool)
    opens[1:-1] = starts[1:] >= np.maximum.accumulate(ends)[:-1]
    bounds = np.flatnonzero(opens)
    sizes = np.diff(bounds)
    contested = np.flatnonzero((sizes > 1) & (sizes <= _MOST_RIVALS))
    contested = contested.take(np.argsort(sizes.take(contested).astype(np.uint8), kind="stable"))
    firsts, limits = bounds.take(contested), bounds.take(contested + 1)

    # From each cluster's last match backwards: the most that can be gained from here on, and the match that is next.
    best, following = np.zeros(len(opens), np.int64), np.zeros(len(starts), np.intp)
    taken, doubtful = np.ones(len(starts), bool), gains == UNRATED
    doubtful[bounds[:-1][sizes > _MOST_RIVALS]] = True
    first_after = _first_after(starts, ends)
    without = np.zeros(len(limits), np.int64)
    for depth, done in enumerate(np.searchsorted(limits - firsts, range(1, _MOST_RIVALS + 1)).tolist(), 1):
        if done == len(limits):
            break
        places = limits[done:] - depth
        after = first_after.take(places)
        total = gains.take(places) + best.take(after) * (after < limits[done:])
        lead = total - without[done:]
        doubtful[places[abs(lead) <= _MARGIN]] = True
        taken[places] = wins = lead > 0
        following[places] = np.where(wins, after, places + 1)
        best[places] = np.maximum(total, without[done:], out=without[done:])

    # Then forwards, along the best way through each cluster.
    reached, places = opens[:-1].copy(), firsts
    while len(places):
        places = following.take(places)
        places = places.compress(~opens.take(places))
        reached[places] = True
    doubts = bounds.take(np.searchsorted(bounds, np.flatnonzero(doubtful), "right") - 1)
    return np.flatnonzero(reached & taken), doubts


def _first_after(starts: Array, ends: Array) -> Array:
    """For each match, the first that starts at its end or later. Few words can start within another."""
    after, starts = np.arange(1, len(starts) + 1), np.append(starts, ends.max(initial=0))
    pending = np.flatnonzero(starts[1:] < ends)
    for step in count(2):
        if not len(pending):
            break
        after[pending] = pending + step
        pending = pending.compress(starts[step:].take(pending) < ends.take(pending))
    return after
