"""A hash table that takes an array of keys at a time."""

import numpy as np

from corpusmill.profile.spans import Array

_MIX = np.uint64(0x9E3779B97F4A7C15)


def spread(keys: Array, bits: int) -> Array:
    """Each key as a number of so many bits, all of which are about as likely."""
    mixed: Array = keys * _MIX
    mixed >>= np.uint64(64 - bits)
    return mixed.view(np.int64)


class Table:
    """Gives each key a slot below `size`, where callers keep its values in arrays of their own. No key may be 0."""

    def __init__(self, capacity: int) -> None:
        """More than `capacity` different keys must not be placed."""
        self.size = 2 << capacity.bit_length()
        self.keys = np.zeros(self.size, np.uint64)
        self._empty = True

    def place(self, keys: Array) -> Array:
        return self._probe(keys, claim=True)

    def find(self, keys: Array) -> Array:
        """Each key's slot, or an empty one."""
        return self._probe(keys, claim=False)

    def _probe(self, keys: Array, claim: bool) -> Array:
        slots = spread(keys, self.size.bit_length() - 1)
        if claim and self._empty:  # every slot is free, which spares the first and costliest round its checks
            self.keys[slots], self._empty = keys, False
        pending = np.flatnonzero(self.keys.take(slots) != keys)
        tried, keys = slots.take(pending), keys.take(pending)
        while len(pending):
            if claim:
                free = (self.keys.take(tried) == 0).nonzero()[0]
                self.keys[tried.take(free)] = keys.take(free)
            held = self.keys.take(tried)
            lost = ((held != keys) & (held != 0)).nonzero()[0]
            pending, keys, tried = pending.take(lost), keys.take(lost), tried.take(lost) + 1 & self.size - 1
            slots[pending] = tried
        return slots


def group(keys: Array) -> tuple[Array, Array]:
    """For each key, a number from 0 up that equal keys share; and for each number, the place of its first key."""
    table = Table(len(keys))
    slots, used = table.place(keys), np.flatnonzero(table.keys != 0)
    numbers = np.empty(table.size, np.intp)
    numbers[used] = np.arange(len(used))
    groups, firsts = numbers.take(slots), np.full(len(used), len(keys))
    np.minimum.at(firsts, groups, np.arange(len(keys)))
    return groups, firsts
