"""Every encoded line, read back from its shard's file in any order by a small index."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpusmill.dataset.encode import INDEX, Encoded, Label

_BLOCK_BYTES = 32_000_000  # read at once, so that a file is opened for many of its lines


class Spool:
    def __init__(self, shards: Iterable[tuple[Path, Encoded]]) -> None:
        """`shards` are the files of lines, each with what its job said of it."""
        numbers: dict[Label, int] = {}
        self.paths: list[Path] = []
        indexes, labels = bytearray(), [np.empty(0, np.uint32)]
        for path, encoded in shards:
            renumbered = np.array([numbers.setdefault(label, len(numbers)) for label in encoded.labels], np.uint32)
            labels.append(renumbered[np.frombuffer(encoded.index, INDEX)["label"]])
            indexes += encoded.index
            self.paths.append(path)
        self.labels, self.index = list(numbers), np.frombuffer(indexes, INDEX)
        self.index["label"] = np.concatenate(labels)
        self._firsts = np.cumsum([len(own) for own in labels])  # each shard's first row, and then the end

    def by_shard(self, rows: NDArray[np.int64]) -> Iterator[tuple[Path, NDArray[np.int64], NDArray[np.int64]]]:
        """Ascending `rows` in runs: a file, the rows that it holds, and their line numbers in it."""
        ends = rows.searchsorted(self._firsts)
        for shard in np.flatnonzero(np.diff(ends)).tolist():
            own = rows[ends[shard] : ends[shard + 1]]
            yield self.paths[shard], own, own - self._firsts[shard]

    def blocks(self, rows: NDArray[np.int64]) -> Iterator[list[bytes]]:
        """The lines of `rows`, in that order, a block at a time."""
        numbers = np.cumsum(self.index["bytes"][rows], dtype=np.int64) // _BLOCK_BYTES
        for start, end in pairwise([0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist(), len(rows)]):
            order = np.argsort(rows[start:end])
            lines = list(
                chain.from_iterable(self._read(path, own) for path, own, _ in self.by_shard(rows[start:end][order]))
            )
            yield list(map(lines.__getitem__, np.argsort(order).tolist()))

    def _read(self, path: Path, rows: NDArray[np.int64]) -> list[bytes]:
        sizes, starts = self.index["bytes"][rows].tolist(), self.index["start"][rows].tolist()
        with path.open("rb", buffering=0) as file:
            return list(map(os.pread, repeat(file.fileno()), sizes, starts))
