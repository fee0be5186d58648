"""Every encoded line in one scratch file, so that they can be read back in any order from a small index."""

import os
from collections.abc import Iterable
from typing import IO

import msgspec
import numpy as np

from corpusmill.dataset.encode import INDEX, Encoded, Label
from corpusmill.dataset.rows import Labelled


class Spool:
    def __init__(self, scratch: IO[bytes], shards: Iterable[tuple[str, Encoded]]) -> None:
        self._scratch = scratch
        numbers: dict[Label, int] = {}
        indexes, self._names = [np.empty(0, INDEX)], []
        for name, encoded in shards:
            scratch.write(encoded.lines)
            index = np.frombuffer(encoded.index, INDEX).copy()
            renumbered = np.array([numbers.setdefault(label, len(numbers)) for label in encoded.labels], np.uint32)
            index["label"] = renumbered[index["label"]]
            indexes.append(index)
            self._names.append(name)
        scratch.flush()
        self.labels, self.index = list(numbers), np.concatenate(indexes)
        self._shard_ends = np.cumsum([len(index) for index in indexes[1:]])
        self._starts = np.concatenate([[0], np.cumsum(self.index["bytes"], dtype=np.int64)])

    def line(self, row: int) -> bytes:
        start = self._starts.item(row)
        return os.pread(self._scratch.fileno(), self._starts.item(row + 1) - start, start)

    def row(self, row: int) -> Labelled:
        return msgspec.json.decode(self.line(row), type=Labelled)

    def shard_of(self, row: int) -> str:
        return self._names[self._shard_ends.searchsorted(row, "right")]
