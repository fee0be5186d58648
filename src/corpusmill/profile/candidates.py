"""Runs of tokens that may be one word, with the characters seen on either side of them."""

from collections.abc import Iterator

import numpy as np

from corpusmill.profile.counts import counted, pack
from corpusmill.profile.neighbours import SAMPLE_SIZE, evenly
from corpusmill.profile.prose import HAN, NEVER_INSIDE, Prose
from corpusmill.profile.spans import Array
from corpusmill.profile.table import group
from corpusmill.profile.tally import Counted, Packed

_MAX_CHARS = 6
_MAX_TOKENS = 4


def find_candidates(prose: Prose) -> tuple[Counted, Packed]:
    """Runs that a shard has at least twice, and a sample of the neighbours of each."""
    starts, ends = prose.starts[prose.chinese], prose.ends[prose.chinese]
    traits = prose.shared_traits
    usable = (traits & HAN > 0) & ((prose.spelling_lengths > 1) | (traits & NEVER_INSIDE == 0))
    # From here on a token is known by the place of its first use.
    tokens = np.where(usable, prose.first_uses, -1).take(prose.spellings[prose.chinese])

    places, counts, lengths = map(np.concatenate, zip(*_repeated_runs(tokens, starts, ends), strict=True))
    offsets = np.cumsum(counts) - counts
    firsts = places.take(offsets)
    word_starts, word_ends = starts.take(firsts), ends.take(firsts + lengths - 1)
    kept = _one_cut_each(prose.keys(word_starts, word_ends), tokens, firsts, lengths)
    word_starts, word_ends, counts, offsets = (each.take(kept) for each in (word_starts, word_ends, counts, offsets))

    sizes = np.minimum(counts, SAMPLE_SIZE)
    sampled = starts.take(places.take(evenly(offsets, counts, sizes)))
    sides = prose.codes.take(sampled - 1), prose.codes.take(sampled + np.repeat(word_ends - word_starts, sizes))
    return counted(prose, word_starts, word_ends, counts), pack(np.column_stack(sides))


def _repeated_runs(tokens: Array, starts: Array, ends: Array) -> Iterator[tuple[Array, Array, Array]]:
    """For each length: where the runs start, each run's places together and in order; their counts; their lengths."""
    places = np.flatnonzero((tokens[:-1] >= 0) & (tokens[1:] >= 0))
    runs = tokens.take(places)
    for length in range(2, _MAX_TOKENS + 1):
        # Only a run that repeats can be the start of a longer one that does.
        last = tokens.take(places + length - 1)
        goes_on = np.flatnonzero((last >= 0) & (ends.take(places + length - 1) - starts.take(places) <= _MAX_CHARS))
        runs, _ = group((runs + 1 << 32 | last).take(goes_on).view(np.uint64))
        counts = np.bincount(runs)
        repeats = np.flatnonzero(counts.take(runs) > 1)
        places, runs, counts = places.take(goes_on.take(repeats)), runs.take(repeats), counts.compress(counts > 1)
        order = np.argsort(runs.astype(np.min_scalar_type(runs.max(initial=0))), kind="stable")  # by radix, if small
        yield places.take(order), counts, np.full(len(counts), length)


def _one_cut_each(keys: Array, tokens: Array, places: Array, lengths: Array) -> Array:
    """Of runs that spell one word, the one with the fewest tokens stands, and then the one whose tokens came first."""
    words, kept = group(keys)
    rivals = np.flatnonzero(np.bincount(words).take(words) > 1).tolist()
    rivals.sort(key=lambda run: (lengths[run], *tokens[places[run] : places[run] + lengths[run]]), reverse=True)
    for run in rivals:
        kept[words[run]] = run
    return kept
