"""Every encoded line, found by a small index."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from zstandard import decompress

from corpusmill.dataset.encode import INDEX, Encoded, Label


class Shard(NamedTuple):
    name: str
    lines: Path  # compressed
    encoded: Encoded


class Spool:
    """The cache holds the lines compressed, so those that are asked for are unpacked into `scratch`."""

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
        self.scratch, self._unpacked = scratch, np.zeros(len(self.paths), np.bool_)

    def by_shard(self, rows: NDArray[np.int64]) -> Iterator[tuple[int, slice]]:
        """Each shard that holds any of the ascending `rows`, and where among them its own stand."""
        bounds = enumerate(pairwise(rows.searchsorted(self.firsts).tolist()))
        return ((shard, slice(start, end)) for shard, (start, end) in bounds if start < end)

    def unpack(self, rows: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where each of `rows` starts in `scratch`."""
        starts = np.cumsum(self.index["bytes"], dtype=np.int64) - self.index["bytes"]
        for shard, _ in self.by_shard(np.sort(rows)):
            if not self._unpacked[shard]:
                self.scratch.seek(starts[self.firsts[shard]])
                self.scratch.write(decompress(self.paths[shard].read_bytes()))
                self._unpacked[shard] = True
        self.scratch.flush()
        return np.asarray(starts[rows])
