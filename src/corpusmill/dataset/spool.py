"""Every encoded line, read back in any order by a small index."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise, repeat
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from zstandard import decompress

from corpusmill.dataset.encode import INDEX, Encoded, Label

_BLOCK_BYTES = 1_000_000


class Shard(NamedTuple):
    name: str
    lines: Path  # compressed
    encoded: Encoded


class Spool:
    """The cache holds the lines compressed, so they are unpacked into `scratch` when the first is read."""

    def __init__(self, shards: Iterable[Shard], scratch: IO[bytes]) -> None:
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
        self.index["label"] = self.row_labels = np.concatenate(labels)  # quicker to pick from than a column
        self.firsts = np.cumsum([len(own) for own in labels])  # each shard's first row, and then the end
        self._scratch, self._starts = scratch, np.cumsum(self.index["bytes"], dtype=np.int64) - self.index["bytes"]

    @cached_property
    def _unpacked(self) -> int:
        for path in self.paths:
            self._scratch.write(decompress(path.read_bytes()))
        self._scratch.flush()
        return self._scratch.fileno()

    def by_shard(self, rows: NDArray[np.int64]) -> Iterator[tuple[int, slice]]:
        """Each shard that holds any of the ascending `rows`, and where among them its own stand."""
        bounds = enumerate(pairwise(rows.searchsorted(self.firsts).tolist()))
        return ((shard, slice(start, end)) for shard, (start, end) in bounds if start < end)

    def blocks(self, rows: NDArray[np.int64]) -> Iterator[list[bytes]]:
        """The lines of `rows`, in that order, a block at a time."""
        sizes, starts = self.index["bytes"][rows], self._starts[rows]
        cuts = np.flatnonzero(np.diff(np.cumsum(sizes, dtype=np.int64) // _BLOCK_BYTES)) + 1
        for own_sizes, own_starts in zip(np.split(sizes, cuts), np.split(starts, cuts), strict=True):
            yield list(map(os.pread, repeat(self._unpacked), own_sizes.tolist(), own_starts.tolist()))
