"""Hashes: ids of records, seeded choices and digests of files."""

from hashlib import blake2b
from pathlib import Path

import xxhash

ID_DIGITS = 20
_BLOCK_BYTES = 120_000
_new_id = blake2b(digest_size=ID_DIGITS // 2).copy  # quicker than to set one up each time


def make_id(*parts: object) -> str:
    """An id that depends on nothing but its parts."""
    digest = _new_id()
    digest.update("\0".join(map(str, parts)).encode("utf-8", "surrogatepass"))
    return digest.hexdigest()


def id_fraction(*parts: object) -> float:
    """A number in [0, 1) that stands in for a random draw: pass an id, a seed and the draw's purpose."""
    return int(make_id(*parts)[:13], 16) / 16**13


def digest_bytes(data: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def digest_file(path: Path | str) -> str:
    digest = xxhash.xxh3_128()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(_BLOCK_BYTES):  # hashlib.file_digest clears a large buffer for each small file
            digest.update(block)
    return digest.hexdigest()


def digest_model(path: Path) -> str:
    """Of a model's file, or of the files directly in its folder."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return make_id(*(digest_file(file) for file in files if file.is_file()))
