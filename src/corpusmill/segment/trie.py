"""The dictionary as a trie in one hash table, which is walked from every place of a text at once."""

from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from corpusmill.segment.dictionary import PLANE, Array, Words, read_dictionary

# An entry is one number, so that a step costs one read from memory: its key, two flags, and its word's number.
_WORD_BITS = 19
_KEY_SHIFT = _WORD_BITS + 2
_GOES_ON = 1 << _WORD_BITS  # the node has children
_CROWDED = 2 << _WORD_BITS  # some key found this slot taken, and went on to the next
_SLOT_BITS = 21
_NODES = PLANE + (1 << _SLOT_BITS) + 1000  # with room for the keys that go on from the last slots
_MIX = np.uint64(0x9E3779B97F4A7C15)
_GAIN_PER_NAT = 1 << 15

WORDS = 1 << _WORD_BITS  # a lone character's number is its code, and a longer word's is `PLANE` plus its line
UNRATED = (1 << 23) - 1


class Matches(NamedTuple):
    """Words of two characters or more in a text, in order of their starts."""

    starts: Array
    ends: Array
    words: Array
    gains: Array  # how much likelier each is than its characters one by one, as a rounded logarithm


class Trie:
    """A first character's node is its code. Any other's is the slot of its parent and its character."""

    def __init__(self, words: Words, counts: Array) -> None:
        codes, starts, ends = words
        assert PLANE + len(counts) <= WORDS
        self._entries, self._gains = np.zeros(_NODES, np.int64), np.zeros(WORDS, np.int32)
        nodes, lengths, log_total = codes.take(starts).astype(np.intp), ends - starts, np.log(counts.sum())
        lone, rows = np.flatnonzero(lengths == 1), np.flatnonzero(lengths > 1)
        alone = np.zeros(PLANE)
        alone[nodes.take(lone)] = counts.take(lone)
        costs = log_total - np.log(np.maximum(alone, 1))
        # jieba never leaves an unlisted character alone where a word starts, which no gain can say.
        gains = np.where(alone > 0, costs - log_total, np.inf).take(nodes)
        gains += np.log(counts)
        nodes = nodes.take(rows)
        self._opens_word = np.zeros(PLANE, bool)
        self._opens_word[nodes] = True
        for length in count(2):
            characters = codes[length - 1 :].take(starts.take(rows))
            nodes = self._insert(nodes << 16 | characters)
            gains[rows] += costs.take(characters)
            goes_on = lengths.take(rows) > length
            whole, longer = np.flatnonzero(~goes_on), np.flatnonzero(goes_on)
            self._entries[nodes.take(whole)] |= rows.take(whole) + PLANE
            if not len(longer):
                break
            nodes, rows = nodes.take(longer), rows.take(longer)
            self._entries[nodes] |= _GOES_ON
        gains *= _GAIN_PER_NAT
        self._gains[PLANE : PLANE + len(gains)] = np.ceil(gains, out=gains).clip(0, UNRATED, out=gains)

    def match(self, codes: Array) -> Matches:
        """`codes` must be below `PLANE`, and end in one that is in no word."""
        found = []
        starts = np.flatnonzero(self._opens_word.take(codes))
        nodes = codes.take(starts)
        for length in count(2):
            nodes <<= 16
            nodes |= codes[length - 1 :].take(starts)
            nodes, entries = self._find(nodes)
            words = entries & WORDS - 1
            here = np.flatnonzero(self._gains.take(words) > 0)
            # One number for each match, which sorts by its start and then by its length.
            found.append(starts.take(here) << 32 | length << 24 | words.take(here))
            if not len(longer := np.flatnonzero(entries & _GOES_ON > 0)):
                break
            starts, nodes = starts.take(longer), nodes.take(longer)
        matches = np.concatenate(found)
        matches.sort(kind="stable")  # which merges the sorted runs
        starts, words = matches >> 32, matches & WORDS - 1
        return Matches(starts, starts + (matches >> 24 & 0xFF), words, self._gains.take(words))

    def _insert(self, keys: Array) -> Array:
        slots, pending = _home_slots(keys), np.arange(len(keys))
        tried = slots.copy()
        while len(pending):
            free = np.flatnonzero(self._entries.take(tried) == 0)
            self._entries[tried.take(free)] = keys.take(free) << _KEY_SHIFT
            lost = np.flatnonzero(self._entries.take(tried) >> _KEY_SHIFT != keys)
            pending, keys, tried = pending.take(lost), keys.take(lost), tried.take(lost)
            self._entries[tried] |= _CROWDED
            slots[pending] = tried = tried + 1
        return slots

    def _find(self, keys: Array) -> tuple[Array, Array]:
        """Each key's slot and its entry, which is 0 if it has none."""
        slots = _home_slots(keys)
        entries = self._entries.take(slots)
        found = entries >> _KEY_SHIFT == keys
        pending = np.flatnonzero((entries & _CROWDED > 0) & ~found)
        while len(pending):
            slots[pending] = tried = slots.take(pending) + 1
            entries[pending] = held = self._entries.take(tried)
            found[pending] = here = held >> _KEY_SHIFT == keys.take(pending)
            pending = pending.compress((held & _CROWDED > 0) & ~here)
        entries *= found
        return slots, entries


def _home_slots(keys: Array) -> Array:
    slots: Array = keys.view(np.uint64) * _MIX
    slots >>= np.uint64(64 - _SLOT_BITS)
    slots += np.uint64(PLANE)
    return slots.view(np.int64)


@cache
def jieba_trie() -> Trie:
    return Trie(*read_dictionary())
