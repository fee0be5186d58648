"""Counts by name: as a shard stores them, and added up in bounded memory."""

import numpy as np

from corpusmill.profile.lines import gather, line_spans
from corpusmill.profile.spans import Array, Text
from corpusmill.profile.table import Table
from corpusmill.profile.tally import Counted, Packed


def pack(values: Array) -> Packed:
    """Whole numbers from 0 up, in the smallest type that holds them."""
    values = values.astype(np.min_scalar_type(values.max(initial=0)))
    return values.dtype.str, values.tobytes()


def unpack(packed: Packed) -> Array:
    return np.frombuffer(packed[1], packed[0])


def counted(text: Text, starts: Array, ends: Array, keys: Array, counts: Array) -> Counted:
    """The spans must all read differently."""
    names = text.lines(starts, ends).encode()
    return Counted(names, pack(line_spans(names)[1]), pack(keys), pack(counts))


class Counts:
    """Past twice `capacity` names, the rarest are forgotten, down to `capacity`.

    Names stay in UTF-8, which sorts as the text does. Each gets a serial number, and a new one if it comes back.
    Their rows are in the order in which they came, after row 0, which is that of every name that is not counted.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._admitted = 0
        self._names = bytearray()  # one to a line
        self.size = 1  # in rows
        self.keys: Array = np.zeros(1, np.uint64)
        self.counts, self._serials, self._line_ends = np.zeros((3, 1), np.int64)
        self._make_room(0)

    def add(self, other: Counted) -> Array:
        """Returns the serial number of each name."""
        keys = unpack(other.keys).astype(np.uint64, copy=False)
        if self.size + len(keys) > len(self.keys):
            self._make_room(len(keys))
        slots = self._table.place(keys)
        rows = self._rows_by_slot.take(slots).astype(np.intp)
        if len(new := np.flatnonzero(rows == 0)):
            lengths = unpack(other.lengths).astype(np.intp)
            starts = np.cumsum(lengths) - lengths
            rows[new] = self._rows_by_slot[slots.take(new)] = np.arange(self.size, self.size + len(new))
            self._admit(keys.take(new), other.names, starts.take(new), lengths.take(new))
        np.add.at(self.counts, rows, unpack(other.counts).astype(np.int64))
        serials = self._serials.take(rows)
        if self.size - 1 > 2 * self._capacity:
            self._keep(np.sort(self._largest(self._capacity)))
            self._make_room(self._capacity + len(keys))
        return serials

    def rows(self, least: int = 1) -> Array:
        """Those of the names that were counted at least so often."""
        return np.flatnonzero(self.counts[: self.size] >= least)

    def find(self, keys: Array) -> Array:
        """Each key's row."""
        return self._rows_by_slot.take(self._table.find(keys))

    def count(self, keys: Array) -> Array:
        return self.counts.take(self.find(keys))

    def serials(self, rows: Array) -> Array:
        return self._serials.take(rows)

    def names(self, rows: Array) -> list[str]:
        return self.lines(rows).decode().split("\n")[:-1]

    def lines(self, rows: Array) -> bytes:
        return gather(self._names, *self._spans(rows))

    def is_ascii(self) -> Array:
        """By row."""
        highest = np.maximum.reduceat(np.frombuffer(self._names, np.uint8), self._line_ends[: self.size - 1])
        return np.append(True, highest < 0x80)

    def most_common(self, limit: int) -> list[tuple[str, int]]:
        rows = self._largest(limit)
        return by_count(dict(zip(self.names(rows), self.counts.take(rows).tolist(), strict=True)))

    def _spans(self, rows: Array) -> tuple[Array, Array]:
        starts = self._line_ends.take(rows - 1)
        return starts, self._line_ends.take(rows) - starts

    def _admit(self, keys: Array, names: bytes, starts: Array, lengths: Array) -> None:
        rows = slice(self.size, self.size + len(keys))
        self.keys[rows], self.counts[rows] = keys, 0
        self._serials[rows] = np.arange(self._admitted, self._admitted + len(keys))
        self._line_ends[rows] = np.cumsum(lengths) + len(self._names)
        self._names += gather(names, starts, lengths)
        self.size += len(keys)
        self._admitted += len(keys)

    def _largest(self, limit: int) -> Array:
        counts = self.counts[: self.size]
        if not 0 < limit < self.size - 1:
            return self.rows()[:limit]
        least = np.partition(counts, -limit)[-limit]
        above, tied = np.flatnonzero(counts > least), np.flatnonzero(counts == least)
        by_name = sorted(range(len(tied)), key=self.lines(tied).split(b"\n").__getitem__)
        return np.append(above, tied.take(by_name[: limit - len(above)]))

    def _keep(self, rows: Array) -> None:
        starts, lengths = self._spans(rows)
        self._names, self.size = bytearray(gather(self._names, starts, lengths)), len(rows) + 1
        self._line_ends[1 : self.size] = np.cumsum(lengths)
        for column in (self.keys, self.counts, self._serials):
            column[1 : self.size] = column.take(rows)

    def _make_room(self, more: int) -> None:
        """Index the rows in a new table, which has room for so many more."""
        self._table = Table(self.size + more)
        self._rows_by_slot = np.zeros(self._table.size, np.int32)
        self._rows_by_slot[self._table.place(self.keys[1 : self.size])] = np.arange(1, self.size)
        room = self._table.size // 2
        self.keys = _lengthened(self.keys[: self.size], room)
        self.counts, self._serials, self._line_ends = (
            _lengthened(column[: self.size], room) for column in (self.counts, self._serials, self._line_ends)
        )


def _lengthened(values: Array, length: int) -> Array:
    longer = np.empty(length, values.dtype)
    longer[: len(values)] = values
    return longer


def by_count(counts: dict[str, int]) -> list[tuple[str, int]]:
    """The largest first. Ties are in the order of the names, not of the shards."""
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
