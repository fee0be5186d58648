"""The side cache: one compressed, checksummed file for each finished job."""

import os
import uuid
from pathlib import Path

import zstandard


def write_by_rename(path: Path, data: bytes) -> None:
    """Write so that a reader, or a run after a crash, sees the whole file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def pack(data: bytes) -> bytes:
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(data)


def load_entry(path: Path) -> bytes | None:
    """An entry's content, or None if it is missing or damaged."""
    try:
        stream = zstandard.ZstdDecompressor().decompressobj()
        data = stream.decompress(path.read_bytes())
    except (FileNotFoundError, zstandard.ZstdError):
        return None
    return data if stream.eof else None


class Cache:
    """One stage's entries. Only those that its last complete run used are kept, which bounds the size."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._used: set[str] = set()

    def entry(self, key: str) -> Path:
        """Where `key` is stored. Asking marks it as in use."""
        self._used.add(key)
        return self.folder / key

    def prune(self) -> None:
        for path in self.folder.glob("*"):
            if path.name not in self._used:
                path.unlink()
