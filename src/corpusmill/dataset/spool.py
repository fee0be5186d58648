"""Every encoded line, read back from its shard's file in any order by a small index."""

import os
from collections.abc import Iterable, Iterator
from itertools import pairwise, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpusmill.dataset.encode import INDEX, Encoded, Label

_BLOCK_BYTES = 64_000_000  # read at once, so that a file is opened for many of its lines


class Shard(NamedTuple):
    name: str
    lines: Path
    encoded: Encoded


class Spool:
    def __init__(self, shards: Iterable[Shard]) -> None:
        numbers: dict[Label, int] = {}
        self.names: list[str] = []
        self.paths: list[Path] = []
        indexes, labels = bytearray(), [np.empty(0, np.uint32)]
        for name, path, encoded in shards:
            renumbered = np.array([numbers.setdefault(label, len(numbers)) for label in encoded.labels], np.uint32)
            labels.append(renumbered[np.frombuffer(encoded.index, INDEX)["label"]])
            indexes += encoded.index
            self.names.append(name)
            self.paths.append(path)
        self.labels, self.index = list(numbers), np.frombuffer(indexes, INDEX)
        self.index["label"] = np.concatenate(labels)
        self.firsts = np.cumsum([len(own) for own in labels])  # each shard's first row, and then the end

    def by_shard(self, rows: NDArray[np.int64]) -> Iterator[tuple[int, slice]]:
        """Each shard that holds any of the ascending `rows`, and where among them its own stand."""
        bounds = enumerate(pairwise(rows.searchsorted(self.firsts).tolist()))
        return ((shard, slice(start, end)) for shard, (start, end) in bounds if start < end)

    def blocks(self, rows: NDArray[np.int64]) -> Iterator[list[bytes]]:
        """The lines of `rows`, in that order, a block at a time."""
        numbers = np.cumsum(self.index["bytes"][rows], dtype=np.int64) // _BLOCK_BYTES
        for block in np.split(rows, np.flatnonzero(np.diff(numbers)) + 1):
            order = np.argsort(block)
            yield list(map(self._read(block[order]).__getitem__, np.argsort(order).tolist()))

    def _read(self, rows: NDArray[np.int64]) -> list[bytes]:
        sizes, starts = self.index["bytes"][rows].tolist(), self.index["start"][rows].tolist()
        lines: list[bytes] = []
        for shard, own in self.by_shard(rows):
            descriptor = os.open(self.paths[shard], os.O_RDONLY)
            try:
                lines += map(os.pread, repeat(descriptor), sizes[own], starts[own])
            finally:
                os.close(descriptor)
        return lines
