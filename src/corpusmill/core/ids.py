"""Hashes: ids of records, seeded choices and digests of files."""

from hashlib import blake2b, file_digest
from pathlib import Path

import xxhash

ID_DIGITS = 20


def make_id(*parts: object) -> str:
    """An id that depends on nothing but its parts."""
    joined = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return blake2b(joined, digest_size=ID_DIGITS // 2).hexdigest()


def id_fraction(*parts: object) -> float:
    """A number in [0, 1) that stands in for a random draw: pass an id, a seed and the draw's purpose."""
    return int(make_id(*parts)[:13], 16) / 16**13


def digest_bytes(data: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, xxhash.xxh3_128).hexdigest()
