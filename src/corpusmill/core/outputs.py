"""Output files that jobs make, and how an unchanged one gets back into place without being written again.

DVC deletes a stage's outputs before it runs the stage, and hashes every file whose inode is new. So other stages keep a
hard link to each large output, a spare, which costs no disk. Its own stage moves that back: DVC finds the inode that it
knows. A spare is never trusted, and the cache holds a compressed copy for when it is wrong or gone.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from corpusmill.core.cache import Cache, load_entry, pack, write_by_rename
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


def _spare(cache_folder: Path, path: str) -> Path:
    return cache_folder / f".{digest_bytes(os.fsencode(path))}.spare"


def store_files(made: Made[Value], cache_folder: Path) -> Made[Value]:
    """The worker's half: it writes each large file, so that the stage's own process only has to move it."""
    small, stored = {}, {}
    for path, content in made.files.items():
        if len(content) >= LARGE_BYTES:
            stored[path] = digest_bytes(content)
            write_by_rename(cache_folder / _copy_name(stored[path]), pack(content))
            write_by_rename(_spare(cache_folder, path), content)
        elif content:
            small[path] = content
    drafts = list(map(digest_bytes, made.drafts))
    for digest, content in zip(drafts, made.drafts, strict=True):
        write_by_rename(cache_folder / draft_name(digest), content)
    return Made(small, made.value, stored=stored, stored_drafts=drafts)


class Placer:
    """Puts the files of one stage's jobs where they belong."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._large: list[str] = []

    def place(self, made: Made[Value]) -> bool:
        """False if the cache has lost a file, so that the job must run again."""
        if not all(map(self._has_draft, made.stored_drafts)):
            return False
        if not all(self._place_large(path, digest) for path, digest in made.stored.items()):
            return False
        self._large += made.stored
        for path, content in made.files.items():
            Path(path).write_bytes(content)
        return True

    def _has_draft(self, digest: str) -> bool:
        path = self._cache.entry(draft_name(digest))
        return path.is_file() and digest_file(path) == digest

    def _place_large(self, path: str, digest: str) -> bool:
        copy, target = self._cache.entry(_copy_name(digest)), Path(path)
        with suppress(OSError):
            os.replace(_spare(self._cache.folder, path), target)
            if digest_file(target) == digest:
                return True
        target.unlink(missing_ok=True)  # it may be linked elsewhere
        if (content := load_entry(copy)) is None:
            return False
        target.write_bytes(content)
        return True

    def ask_for_spares(self) -> None:
        if self._large:
            write_by_rename(self._cache.folder / _INDEX, msgspec.json.encode(self._large))


def keep_spares(own_cache: Path) -> None:
    """Link the other stages' outputs. A stage can't link its own: DVC would replace each with a copy."""
    for index in own_cache.parent.glob(f"*/{_INDEX}"):
        if index.parent != own_cache:
            with suppress(OSError, ValueError):
                for path in msgspec.json.decode(index.read_bytes(), type=list[str]):
                    _link(path, _spare(index.parent, path))


def _link(path: str, spare: Path) -> None:
    with suppress(FileNotFoundError):
        if os.path.samefile(path, spare):
            return
    spare.unlink(missing_ok=True)
    with suppress(FileNotFoundError):
        os.link(path, spare)
