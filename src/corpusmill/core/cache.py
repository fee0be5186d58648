"""The side cache: one compressed, checksummed file for each finished job."""

import math
import os
from contextlib import suppress
from pathlib import Path

import zstandard

from corpusmill.core.errors import UsageError

_DEFAULT_GB = "50"
_LEVEL = -15  # finds repeated keys and copied text; twice as fast as -1, whose files are a third smaller
_SIZE = ".size"  # each stage notes its own, so that none has to list the others' entries


def cache_limit() -> float:
    """In bytes."""
    setting = os.environ.get("CORPUSMILL_CACHE_GB") or _DEFAULT_GB
    if not setting.replace(".", "", 1).isdecimal():
        raise UsageError(f"CORPUSMILL_CACHE_GB must be a number of gigabytes, not {setting!r}")
    return float(setting) * 1e9


def write_by_rename(path: Path, data: bytes) -> None:
    """Write so that a reader, or a run after a crash, sees the whole file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(16).hex()}.partial")
    try:
        partial.write_bytes(data)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def pack(data: bytes) -> bytes:
    return zstandard.ZstdCompressor(level=_LEVEL, write_checksum=True).compress(data)


def load_entry(path: Path) -> bytes | None:
    """An entry's content, or None if it is missing or damaged."""
    try:
        stream = zstandard.ZstdDecompressor().decompressobj()
        data = stream.decompress(path.read_bytes())
    except (FileNotFoundError, zstandard.ZstdError):
        return None
    return data if stream.eof else None


class Cache:
    """One stage's entries. Only those that its last complete run used are kept."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._used: set[str] = set()

    def entry(self, key: str) -> Path:
        """Where `key` is stored. Asking marks it as in use."""
        self._used.add(key)
        return self.folder / key

    def prune(self, limit: float = math.inf) -> bool:
        """Delete the unused entries, then the newest until all stages' fit in `limit` bytes. True if that took any."""
        kept = []
        for entry in list(os.scandir(self.folder)) if self.folder.is_dir() else ():
            if entry.name in self._used:
                status = entry.stat()
                kept.append((status.st_mtime_ns, status.st_size, entry.path))
            else:
                with suppress(FileNotFoundError):
                    os.unlink(entry)
        room = limit - sum(map(_noted_size, self.folder.parent.glob(f"*/{_SIZE}")))
        size = wanted = sum(entry_size for _, entry_size, _ in kept)
        kept.sort()
        while kept and size > room:
            _, entry_size, path = kept.pop()
            os.unlink(path)
            size -= entry_size
        if size:
            write_by_rename(self.folder / _SIZE, b"%d" % size)
        return size < wanted


def note_freed(folder: Path, size: int) -> None:
    """For entries that are deleted between two of their stage's runs."""
    if size:
        write_by_rename(folder / _SIZE, b"%d" % max(_noted_size(folder / _SIZE) - size, 0))


def _noted_size(note: Path) -> int:
    try:
        return int(note.read_bytes())
    except (FileNotFoundError, ValueError):
        return 0
