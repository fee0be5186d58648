"""Files as streams of bytes, unpacked on the way if they are compressed."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from corpusmill.readers.base import ReadParams, UnreadableError, require_unpackable

BUFFER_BYTES = 1 << 20
_STEP_BYTES = 1 << 12  # the most that is lost before the place where a file is damaged


def _open_zstd(file: IO[bytes]) -> Any:
    import pyarrow  # type: ignore[import-untyped]  # zstandard's reader takes a truncated file for a whole one

    return pyarrow.input_stream(file, compression="zstd")


OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}


@contextmanager
def open_unpacked(path: Path, params: ReadParams) -> Iterator["io.BufferedReader[Any]"]:
    suffix = path.suffix.lower()
    if suffix not in OPENERS:
        with io.BufferedReader(io.FileIO(path), BUFFER_BYTES) as plain:
            yield plain
        return
    with path.open("rb") as file, OPENERS[suffix](file) as packed:
        yield io.BufferedReader(_Unpacking(packed, file, params), BUFFER_BYTES)


class _Unpacking(io.RawIOBase):
    """Gives all that comes before a fault, and then names the fault."""

    def __init__(self, packed: io.BufferedIOBase, file: IO[bytes], params: ReadParams) -> None:
        self._packed, self._file, self._params = packed, file, params
        self._size, self._broken = 0, False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = 0
        try:
            while not self._broken and (part := self._packed.read1(min(_STEP_BYTES, len(buffer) - count))):
                buffer[count : count + len(part)] = part
                count += len(part)
        except (EOFError, OSError, zlib.error, lzma.LZMAError):
            self._broken = True
        if self._broken and not count:
            raise UnreadableError("truncated", "the compressed data is cut short or damaged: copy or download it again")
        self._size += count
        require_unpackable(self._size, self._file.tell(), self._params)
        return count
