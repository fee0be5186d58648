"""Files as streams of bytes, unpacked on the way if they are compressed."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import zstandard

from corpusmill.readers.base import ReadParams, UnreadableError, require_size

BUFFER_BYTES = 1 << 20
OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstandard.open,
}


@contextmanager
def open_unpacked(path: Path, params: ReadParams) -> Iterator[io.BufferedReader]:
    suffix = path.suffix.lower()
    if suffix not in OPENERS:
        with path.open("rb", BUFFER_BYTES) as plain:
            yield plain
        return
    with OPENERS[suffix](path) as packed:
        yield io.BufferedReader(_Unpacking(packed, params.max_unpacked_mb), BUFFER_BYTES)


class _Unpacking(io.RawIOBase):
    def __init__(self, packed: io.BufferedIOBase, limit_mb: int) -> None:
        self._packed, self._limit_mb, self._size = packed, limit_mb, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._packed.readinto(buffer)
        except EOFError:
            raise UnreadableError("truncated", "the compressed data ends early: copy or download it again") from None
        self._size += count
        require_size(self._size, self._limit_mb, "max_unpacked_mb")
        return count
