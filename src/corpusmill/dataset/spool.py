"""Every encoded line, by its number."""

from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from zstandard import decompress


class Spool:
    """The cache holds the lines compressed, so those that are asked for are unpacked into `scratch`."""

    def __init__(self, drafts: list[Path], sizes: Path, scratch: IO[bytes]) -> None:
        self.sizes, self.scratch = np.fromfile(sizes, "<u4"), scratch
        self._packed = dict(enumerate(drafts))

    def unpack(self, rows: NDArray[np.int64], firsts: list[int]) -> NDArray[np.int64]:
        """Where each of `rows` starts in `scratch`. `firsts` has each draft's first row, and then the end."""
        starts = np.cumsum(self.sizes, dtype=np.int64) - self.sizes
        for shard in np.flatnonzero(np.diff(np.sort(rows).searchsorted(firsts))).tolist():
            if draft := self._packed.pop(shard, None):
                self.scratch.seek(starts[firsts[shard]])
                self.scratch.write(decompress(draft.read_bytes()))
        self.scratch.flush()
        return np.asarray(starts[rows])
