"""Output files that jobs make, and how an unchanged one gets back into place without being written again.

DVC deletes a stage's outputs before it runs the stage, and hashes every file whose inode is new. So other stages keep a
hard link to each large output, a spare, which costs no disk. Its own stage moves that back: DVC finds the inode that it
knows. A new output has a copy in the cache until it is linked. Nothing here is trusted: a file with the wrong digest
gives way to the copy, then to the one in DVC's cache, and failing both its job runs again.

Only for a job's key does a file's size and time stand for its content, as they do for DVC.
"""

import os
import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import msgspec

from corpusmill.core.cache import Cache, note_freed, write_by_rename
from corpusmill.core.committed import committed_files
from corpusmill.core.ids import digest_bytes, digest_file

Value = TypeVar("Value")

LARGE_BYTES = 32_000  # a smaller file is quicker to write again than to keep track of
_INDEX = ".outputs.json"

_output_folders: list[Path] = []


class Made(msgspec.Struct, Generic[Value]):
    """A job's result with the files that it outputs, by path from the project. Empty ones are left out."""

    files: dict[str, bytes]
    value: Value
    drafts: list[bytes] = []  # files that only later steps of the same stage read
    stored: dict[str, str] = {}  # large files leave `files` for the cache, and stand here as digests
    stored_drafts: list[str] = []  # and so do all drafts


def fresh_folder(path: Path | str) -> Path:
    """An empty output folder. DVC clears outputs too, but a killed run's process may have written since."""
    folder = Path(path)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    _output_folders.append(folder.resolve())
    return folder


def fill_empty_outputs() -> None:
    """DVC warns of an empty output, though an empty ledger is good news."""
    folders = set(_output_folders)
    for folder in folders:
        if folders.isdisjoint(folder.parents) and folder.is_dir() and not any(folder.iterdir()):
            (folder / ".keep").touch()


def forget_outputs() -> None:
    _output_folders.clear()


def _copy_name(digest: str) -> str:
    return f".{digest}.copy"


def draft_name(digest: str) -> str:
    return f".{digest}.draft"


def _spare(cache_folder: Path, path: str) -> str:
    return f"{cache_folder}/.{digest_bytes(os.fsencode(path))}.spare"  # each stage names thousands, and a Path is slow


def store_files(made: Made[Value], cache_folder: Path) -> Made[Value]:
    """The worker's half: it writes each large file, so that the stage's own process only has to move it."""
    small, stored = {}, {}
    for path, content in made.files.items():
        if len(content) >= LARGE_BYTES:
            stored[path] = digest_bytes(content)
            write_by_rename(cache_folder / _copy_name(stored[path]), content)
            write_by_rename(Path(_spare(cache_folder, path)), content)
        elif content:
            small[path] = content
    drafts = list(map(digest_bytes, made.drafts))
    for digest, content in zip(drafts, made.drafts, strict=True):
        write_by_rename(cache_folder / draft_name(digest), content)
    return Made(small, made.value, stored=stored, stored_drafts=drafts)


class _Placed(NamedTuple):
    """A large output or a draft, as it was when its digest was checked."""

    digest: str
    size: int
    mtime_ns: int

    @classmethod
    def now(cls, path: Path | str, digest: str) -> "_Placed":
        status = os.stat(path)
        return cls(digest, status.st_size, status.st_mtime_ns)


class Placer:
    """Puts the files of one stage's jobs where they belong."""

    def __init__(self, cache: Cache, stage: str) -> None:
        self._cache, self._stage = cache, stage
        self._large: dict[str, _Placed] = {}
        self.known: dict[str, _Placed] = {}

    def digest(self, path: Path) -> str:
        """A file is read only if it is unknown, or has changed."""
        known = self.known.get(path.as_posix())
        return known.digest if known and known == _Placed.now(path, known.digest) else digest_file(path)

    def place(self, made: Made[Value]) -> bool:
        """False if the cache has lost a file, so that the job must run again."""
        if not all(map(self._has_draft, made.stored_drafts)):
            return False
        if not all(self._place_large(path, digest) for path, digest in made.stored.items()):
            return False
        for path, digest in made.stored.items():
            self.note(path, digest)
        for path, content in made.files.items():
            Path(path).write_bytes(content)
        return True

    def note(self, path: str, digest: str) -> None:
        """A large output is in place, and should get a spare."""
        self._large[path] = self.known[path] = _Placed.now(path, digest)

    def take_spare(self, path: str, digest: str) -> bool:
        """True if the output's spare had this digest, and is now in its place. Any other is gone."""
        with suppress(OSError):
            os.replace(_spare(self._cache.folder, path), path)
            if digest and digest_file(path) == digest:
                return True
        Path(path).unlink(missing_ok=True)  # it may be linked elsewhere
        return False

    def _has_draft(self, digest: str) -> bool:
        path = self._cache.entry(draft_name(digest))
        if is_right := path.is_file() and digest_file(path) == digest:
            self.known[path.as_posix()] = _Placed.now(path, digest)
        return is_right

    def _place_large(self, path: str, digest: str) -> bool:
        copy = self._cache.entry(_copy_name(digest))
        return (
            self.take_spare(path, digest)
            or _restore(copy, path, digest)
            or (path in self._committed and _restore(self._committed[path], path, digest))
        )

    @cached_property
    def _committed(self) -> dict[str, Path]:
        return committed_files(self._stage)

    def ask_for_spares(self) -> None:
        if self._large:
            write_by_rename(self._cache.folder / _INDEX, msgspec.json.encode(self._large))


def _restore(source: Path, target: str, digest: str) -> bool:
    try:
        content = source.read_bytes()
    except OSError:
        return False
    if is_right := digest_bytes(content) == digest:
        Path(target).write_bytes(content)
    return is_right


def keep_spares(own_cache: Path) -> dict[str, _Placed]:
    """Link and list all outputs, as a stage starts. One can't link its own as it ends: DVC would copy each."""
    known: dict[str, _Placed] = {}
    for index in own_cache.parent.glob(f"*/{_INDEX}"):
        folder, freed = index.parent, 0
        with suppress(OSError, ValueError):  # some file systems have no links
            known |= (outputs := msgspec.json.decode(index.read_bytes(), type=dict[str, _Placed]))
            for path, placed in outputs.items():
                with suppress(FileNotFoundError):
                    if _link(path, placed, _spare(folder, path)) and folder != own_cache:
                        (folder / _copy_name(placed.digest)).unlink()
                        freed += placed.size
        note_freed(folder, freed)
    return known


def _link(path: str, placed: _Placed, spare: str) -> bool:
    """True if a new link was made. The spare of an output that has changed stays, since the cached job made that."""
    status = os.stat(path)
    with suppress(FileNotFoundError):
        if os.path.samestat(status, os.stat(spare)):
            return False
    if status.st_size != placed.size:
        return False
    if status.st_mtime_ns != placed.mtime_ns and digest_file(path) != placed.digest:
        return False
    with suppress(FileNotFoundError):
        os.unlink(spare)
    os.link(path, spare)
    return True
