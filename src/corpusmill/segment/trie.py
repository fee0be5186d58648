"""The dictionary as a trie in one hash table, which is walked from every place of a text at once."""

from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from corpusmill.segment.dictionary import PLANE, Array, Words, read_dictionary

# An entry is one number, so that a step costs one read from memory: its key, two flags, and its word's gain.
_GAIN_BITS = 23
_KEY_SHIFT = _GAIN_BITS + 2
_GOES_ON = 1 << _GAIN_BITS  # the node has children
_CROWDED = 2 << _GAIN_BITS  # some key found this slot taken, and went on to the next
_SLOT_BITS = 21
_MIX = np.uint64(0x9E3779B97F4A7C15)
_GAIN_PER_NAT = 1 << 15

NODES = PLANE + (1 << _SLOT_BITS) + 1000  # with room for the keys that go on from the last slots
UNRATED = _GOES_ON - 1


class Matches(NamedTuple):
    """Words of two characters or more in a text, in order of their starts."""

    starts: Array
    ends: Array
    nodes: Array
    gains: Array  # how much likelier each is than its characters one by one, as a rounded logarithm


class Trie:
    """A first character's node is its code. Any other's is the slot of its parent and its character."""

    def __init__(self, words: Words, counts: Array) -> None:
        codes, starts, ends = words
        self._entries = np.zeros(NODES, np.int64)
        nodes, lengths, log_total = codes.take(starts).astype(np.intp), ends - starts, np.log(counts.sum())
        alone = np.zeros(PLANE)
        alone[nodes[lengths == 1]] = counts[lengths == 1]
        costs = log_total - np.log(np.maximum(alone, 1))
        gains = np.log(counts) - log_total + costs.take(nodes)
        # jieba never leaves an unlisted character alone where a word starts, which no gain can say.
        gains[alone.take(nodes) == 0] = np.inf
        for length in count(1):
            if not len(longer := np.flatnonzero(lengths > length)):
                break
            nodes, starts, lengths, gains = (values.take(longer) for values in (nodes, starts, lengths, gains))
            self._entries[nodes] |= _GOES_ON
            characters = codes[length:].take(starts)
            nodes = self._insert(nodes << 16 | characters)
            gains += costs.take(characters)
            useful = np.flatnonzero((lengths == length + 1) & (gains > 0))
            rounded = np.minimum(np.ceil(gains.take(useful) * _GAIN_PER_NAT), UNRATED)
            self._entries[nodes.take(useful)] |= rounded.astype(np.int64)

    def match(self, codes: Array) -> Matches:
        """`codes` must be below `PLANE`, and end in one that is in no word."""
        found = []
        starts = np.flatnonzero((self._entries[:PLANE] > 0).take(codes))
        nodes = codes.take(starts)
        for length in count(2):
            nodes <<= 16
            nodes |= codes[length - 1 :].take(starts)
            nodes, entries = self._find(nodes)
            gains = entries & UNRATED
            words = np.flatnonzero(gains > 0)
            found.append((starts.take(words), np.full(len(words), length), nodes.take(words), gains.take(words)))
            if not len(longer := np.flatnonzero(entries & _GOES_ON > 0)):
                break
            starts, nodes = starts.take(longer), nodes.take(longer)
        columns = list(map(np.concatenate, zip(*found, strict=True)))
        order = np.argsort(columns[0], kind="stable")
        starts, lengths, nodes, gains = (column.take(order) for column in columns)
        return Matches(starts, starts + lengths, nodes, gains)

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
