"""Counts by name: as a shard stores them, and added up in bounded memory."""

import numpy as np

from corpusmill.profile.spans import LINE_END, Array, Text
from corpusmill.profile.table import Table
from corpusmill.profile.tally import Counted, Packed


def pack(values: Array) -> Packed:
    """Whole numbers from 0 up, in the smallest type that holds them."""
    values = values.astype(np.min_scalar_type(values.max(initial=0)))
    return values.dtype.str, values.tobytes()


def unpack(packed: Packed) -> Array:
    return np.frombuffer(packed[1], packed[0])


def counted(text: Text, starts: Array, ends: Array, counts: Array) -> Counted:
    """The spans must all read differently."""
    return Counted(text.lines(starts, ends).encode(), pack(text.keys(starts, ends)), pack(counts))


class Counts:
    """Past twice `capacity` names, the rarest are forgotten, down to `capacity`.

    Names stay in UTF-8, which sorts as the text does. Each gets a serial number, and a new one if it comes back.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._names: list[bytes] = []
        self._forgotten = 0
        self.table = Table(0)
        self.counts = np.zeros(self.table.size, np.int64)  # by slot, as are the places of the names
        self._places = np.zeros(self.table.size, np.intp)
        self._serials = np.zeros(self.table.size, np.intp)

    def add(self, other: Counted) -> Array:
        """Returns the serial number of each name."""
        keys = unpack(other.keys).astype(np.uint64, copy=False)
        if 2 * (len(self._names) + len(keys)) > self.table.size:
            self._keep(self.slots(), len(keys))
        slots = self.table.place(keys)
        before = self.counts.take(slots)
        self.counts[slots] = before + unpack(other.counts)
        if len(new := np.flatnonzero(before == 0)):
            self._admit(slots.take(new), _lines(other.names, new))
        serials = self._serials.take(slots)
        if len(self._names) > 2 * self._capacity:
            self._keep(self._largest(self._capacity), self._capacity + len(keys))
        return serials

    def slots(self, least: int = 1) -> Array:
        """Those of the names that were counted at least so often."""
        return np.flatnonzero(self.counts >= least)

    def names(self, slots: Array) -> list[str]:
        return list(map(bytes.decode, self._encoded(slots)))

    def serials(self, slots: Array) -> Array:
        return self._serials.take(slots)

    def count(self, keys: Array) -> Array:
        return self.counts.take(self.table.find(keys))

    def most_common(self, limit: int) -> list[tuple[str, int]]:
        slots = self._largest(limit)
        return by_count(dict(zip(self.names(slots), self.counts.take(slots).tolist(), strict=True)))

    def _encoded(self, slots: Array) -> list[bytes]:
        return list(map(self._names.__getitem__, self._places.take(slots).tolist()))

    def _admit(self, slots: Array, names: list[bytes]) -> None:
        self._places[slots] = places = np.arange(len(names)) + len(self._names)
        self._serials[slots] = places + self._forgotten
        self._names += names

    def _largest(self, limit: int) -> Array:
        slots = self.slots()
        if not 0 < limit < len(slots):
            return slots[:limit]
        counts = self.counts.take(slots)
        least = np.partition(counts, -limit)[-limit]
        above, tied = slots.compress(counts > least), slots.compress(counts == least)
        by_name = sorted(range(len(tied)), key=self._encoded(tied).__getitem__)
        return np.append(above, tied.take(by_name[: limit - len(above)]))

    def _keep(self, slots: Array, room: int) -> None:
        """Move these into a new table with `room` for more."""
        keys, counts, serials = (values.take(slots) for values in (self.table.keys, self.counts, self._serials))
        self._forgotten += len(self._names) - len(slots)
        self._names = self._encoded(slots)
        self.table = Table(len(slots) + room)
        slots = self.table.place(keys)
        self.counts, self._places, self._serials = np.zeros((3, self.table.size), np.int64)
        self.counts[slots], self._places[slots], self._serials[slots] = counts, np.arange(len(slots)), serials


def by_count(counts: dict[str, int]) -> list[tuple[str, int]]:
    """The largest first. Ties are in the order of the names, not of the shards."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def _lines(text: bytes, chosen: Array) -> list[bytes]:
    ends = np.append(-1, np.flatnonzero(np.frombuffer(text, np.uint8) == LINE_END))
    spans = zip((ends.take(chosen) + 1).tolist(), ends.take(chosen + 1).tolist(), strict=True)
    return [text[start:end] for start, end in spans]
