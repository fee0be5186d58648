"""Runs of tokens that may be one word, with the characters seen on either side of them."""

from collections.abc import Iterator

import numpy as np

from corpusmill.profile.counts import counted, pack
from corpusmill.profile.neighbours import SAMPLE_SIZE, evenly
from corpusmill.profile.prose import Prose
from corpusmill.profile.spans import Array, ranges
from corpusmill.profile.tally import Counted, Packed
from corpusmill.profile.traits import HAN, NEVER_INSIDE

_MAX_CHARS = 6
_MAX_TOKENS = 4
_PAIR_BITS = 63


def find_candidates(prose: Prose) -> tuple[Counted, Packed]:
    """Runs that a shard has at least twice, and a sample of the neighbours of each."""
    starts, ends = prose.starts[prose.chinese], prose.ends[prose.chinese]
    traits = prose.shared_traits
    usable = (traits & HAN > 0) & ((prose.spelling_lengths > 1) | (traits & NEVER_INSIDE == 0))
    spellings = prose.spellings[prose.chinese]
    runs = _repeated_runs(np.where(usable, np.arange(len(usable)), -1).take(spellings), starts, ends)

    places, counts, lengths = map(np.concatenate, zip(*runs, strict=True))
    offsets = np.cumsum(counts) - counts
    firsts = places.take(offsets)
    word_starts, word_ends = starts.take(firsts), ends.take(firsts + lengths - 1)
    keys = prose.keys(word_starts, word_ends)
    is_kept = _one_cut_each(keys, prose, firsts, lengths)

    is_sampled = np.repeat(is_kept & (counts <= SAMPLE_SIZE), counts)
    common = np.flatnonzero(is_kept & (counts > SAMPLE_SIZE))
    is_sampled[evenly(offsets.take(common), counts.take(common), np.full(len(common), SAMPLE_SIZE))] = True
    word_starts, word_ends, keys, counts = (each[is_kept] for each in (word_starts, word_ends, keys, counts))
    sampled, widths = starts.take(places[is_sampled]), np.repeat(word_ends - word_starts, counts.clip(max=SAMPLE_SIZE))
    sides = prose.codes.take(sampled - 1), prose.codes.take(sampled + widths)
    return counted(prose, word_starts, word_ends, keys, counts), pack(np.column_stack(sides))


def _repeated_runs(tokens: Array, starts: Array, ends: Array) -> Iterator[tuple[Array, Array, Array]]:
    """For each length: where the runs start, each run's places together and in order; their counts; their lengths."""
    is_usable, kinds = tokens >= 0, tokens.max(initial=0) + 1
    places = np.flatnonzero(is_usable[:-1] & is_usable[1:])
    runs = tokens.take(places)
    for length in range(2, _MAX_TOKENS + 1):
        # Only a run that repeats can be the start of a longer one that does.
        runs, places = _sort_pairs(runs * kinds + tokens[length - 1 :].take(places), places)
        is_first = np.ones(len(runs) + 1, bool)
        is_first[1:-1] = runs[1:] != runs[:-1]
        offsets = np.flatnonzero(is_first[:-1] & ~is_first[1:])
        counts = np.flatnonzero(~is_first[:-1] & is_first[1:]) + 1 - offsets
        firsts = places.take(offsets)
        short = np.flatnonzero(ends[length - 1 :].take(firsts) - starts.take(firsts) <= _MAX_CHARS)
        counts = counts.take(short)
        places = places.take(ranges(offsets.take(short), counts))
        yield places, counts, np.full(len(counts), length)
        if length < _MAX_TOKENS:
            goes_on = np.flatnonzero(is_usable[length:].take(places))
            places, runs = places.take(goes_on), np.repeat(np.arange(len(counts)), counts).take(goes_on)


def _sort_pairs(major: Array, minor: Array) -> tuple[Array, Array]:
    """Whole numbers from 0 up. Where a pair fits in one number, that is sorted, which is many times as quick."""
    bits = int(minor.max(initial=0)).bit_length()
    if int(major.max(initial=0)).bit_length() + bits > _PAIR_BITS:
        order = np.lexsort((minor, major))
        return major.take(order), minor.take(order)
    pairs = major << bits | minor
    pairs.sort()
    return pairs >> bits, pairs & (1 << bits) - 1


def _one_cut_each(keys: Array, prose: Prose, places: Array, lengths: Array) -> Array:
    """Of runs that spell one word, the one with the fewest tokens stands, and then the one whose tokens came first."""

    def rank(run: int) -> tuple[int, ...]:
        return lengths[run], *prose.first_uses.take(prose.spellings[places[run] : places[run] + lengths[run]])

    ordered = np.sort(keys)
    is_kept = np.ones(len(keys), bool)
    if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
        rivals = np.flatnonzero(shared.take(np.searchsorted(shared, keys), mode="clip") == keys)
        best = {keys[run]: run for run in sorted(rivals.tolist(), key=rank, reverse=True)}
        is_kept[rivals] = False
        is_kept[list(best.values())] = True
    return is_kept
