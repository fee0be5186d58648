"""Bulky results that one job leaves in the cache for another, so that the stage's own process handles only names."""

from pathlib import Path

from corpusmill.core import CorpusmillError
from corpusmill.core.cache import load_entry, pack, write_by_rename
from corpusmill.core.ids import digest_bytes


class LostEntryError(CorpusmillError):
    """An entry is missing or damaged."""


def save(store: str, content: bytes) -> str:
    """Returns its name, which is a digest: a job that is given the name has the content in its key."""
    packed = pack(content)
    path = Path(store, digest_bytes(packed))
    if not is_intact(path):
        write_by_rename(path, packed)
    return path.name


def is_intact(path: Path) -> bool:
    try:
        return digest_bytes(path.read_bytes()) == path.name
    except FileNotFoundError:
        return False


def load(store: str, name: str) -> bytes:
    path = Path(store, name)
    if not is_intact(path) or (content := load_entry(path)) is None:
        raise LostEntryError("the read cache changed during the run: run `dvc repro` again")
    return content
