"""Counts by name: as a shard stores them, and added up in bounded memory."""

import numpy as np

from corpusmill.profile.spans import LINE_END, Array, Text, ranges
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
        self._size = self._admitted = 0
        self._names = bytearray()  # one to a line
        self.table = Table(0)
        # By slot. A name is known by where its line starts and how long it is.
        self.counts, self._serials, self._starts, self._lengths = np.zeros((4, self.table.size), np.int64)

    def add(self, other: Counted) -> Array:
        """Returns the serial number of each name."""
        keys = unpack(other.keys).astype(np.uint64, copy=False)
        if 2 * (self._size + len(keys)) > self.table.size:
            self._keep(self.slots(), len(keys))
        slots = self.table.place(keys)
        before = self.counts.take(slots)
        self.counts[slots] = before + unpack(other.counts)
        if len(new := np.flatnonzero(before == 0)):
            starts, lengths = _line_spans(other.names)
            self._admit(slots.take(new), _gather(other.names, starts.take(new), lengths.take(new)))
            self._serials[slots.take(new)] = np.arange(len(new)) + self._admitted
            self._admitted += len(new)
        serials = self._serials.take(slots)
        if self._size > 2 * self._capacity:
            self._keep(self._largest(self._capacity), self._capacity + len(keys))
        return serials

    def slots(self, least: int = 1) -> Array:
        """Those of the names that were counted at least so often."""
        return np.flatnonzero(self.counts >= least)

    def names(self, slots: Array) -> list[str]:
        return self._lines(slots).decode().split("\n")[:-1]

    def serials(self, slots: Array) -> Array:
        return self._serials.take(slots)

    def count(self, keys: Array) -> Array:
        return self.counts.take(self.table.find(keys))

    def most_common(self, limit: int) -> list[tuple[str, int]]:
        slots = self._largest(limit)
        return by_count(dict(zip(self.names(slots), self.counts.take(slots).tolist(), strict=True)))

    def _lines(self, slots: Array) -> bytes:
        return _gather(self._names, self._starts.take(slots), self._lengths.take(slots))

    def _admit(self, slots: Array, lines: bytes) -> None:
        starts, self._lengths[slots] = _line_spans(lines)
        self._starts[slots] = starts + len(self._names)
        self._names += lines
        self._size += len(slots)

    def _largest(self, limit: int) -> Array:
        slots = self.slots()
        if not 0 < limit < len(slots):
            return slots[:limit]
        counts = self.counts.take(slots)
        least = np.partition(counts, -limit)[-limit]
        above, tied = slots.compress(counts > least), slots.compress(counts == least)
        by_name = sorted(range(len(tied)), key=self._lines(tied).split(b"\n").__getitem__)
        return np.append(above, tied.take(by_name[: limit - len(above)]))

    def _keep(self, slots: Array, room: int) -> None:
        """Move these into a new table with `room` for more."""
        keys, counts, serials = (values.take(slots) for values in (self.table.keys, self.counts, self._serials))
        lines = self._lines(slots)
        self.table, self._names, self._size = Table(len(slots) + room), bytearray(), 0
        self.counts, self._serials, self._starts, self._lengths = np.zeros((4, self.table.size), np.int64)
        slots = self.table.place(keys)
        self.counts[slots], self._serials[slots] = counts, serials
        self._admit(slots, lines)


def by_count(counts: dict[str, int]) -> list[tuple[str, int]]:
    """The largest first. Ties are in the order of the names, not of the shards."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def _line_spans(text: bytes) -> tuple[Array, Array]:
    """Where each line starts, and its length with the line break."""
    ends = np.flatnonzero(np.frombuffer(text, np.uint8) == LINE_END) + 1
    lengths = np.diff(ends, prepend=0)
    return ends - lengths, lengths


def _gather(text: bytes | bytearray, starts: Array, lengths: Array) -> bytes:
    return np.frombuffer(text, np.uint8).take(ranges(starts, lengths)).tobytes()
