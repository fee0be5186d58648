"""The few numbers about each encoded line that mixing and splitting need, for the whole corpus."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from corpusmill.dataset.messages import INDEX_COLUMNS, Label, Place, ShardIndex

_INDEX = np.dtype([(name, f"<{code}") for name, code in INDEX_COLUMNS.items()])


class Catalogue:
    def __init__(self, index_files: Iterable[Path]) -> None:
        numbers: dict[Label, int] = {}
        rows, labels = bytearray(), [np.empty(0, np.uint32)]
        for file in index_files:
            own = msgpack.decode(file.read_bytes(), type=ShardIndex)
            renumbered = np.array([numbers.setdefault(label, len(numbers)) for label in own.labels], np.uint32)
            labels.append(renumbered[np.frombuffer(own.rows, _INDEX)["label"]])
            rows += own.rows
        self.labels, self.index = list(numbers), np.frombuffer(rows, _INDEX)
        self.index["label"] = self.row_labels = np.concatenate(labels)  # quicker to pick from than a column
        self.firsts = np.cumsum([len(own) for own in labels])  # each shard's first row, and then the end

    def by_shard(self, rows: NDArray[np.int64]) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """Each shard that holds any of the ascending `rows`, with those rows."""
        bounds = enumerate(pairwise(rows.searchsorted(self.firsts).tolist()))
        return ((shard, rows[start:end]) for shard, (start, end) in bounds if start < end)

    def place(self, row: int) -> Place:
        shard = int(self.firsts.searchsorted(row, "right")) - 1
        return Place(shard, row - int(self.firsts[shard]))
