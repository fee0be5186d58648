"""Locks between runs. The system frees one when its holder ends, however that happens."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from io import FileIO
from pathlib import Path

from corpusmill.core.progress import say
from corpusmill.core.project import cache_root


@contextmanager
def locked(path: Path, waiting: str, *, inherited: bool = False) -> Iterator[FileIO]:
    """The file, open to append to. `waiting` is said if another process holds it.

    With `inherited`, a child process that is given the file holds the lock too.
    """
    lock = fcntl.flock if inherited else fcntl.lockf
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        try:
            lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            if waiting:
                say(waiting)
            lock(file, fcntl.LOCK_EX)
        yield file


def only_one(name: str, waiting: str = "") -> AbstractContextManager[FileIO]:
    """The project's lock of that name."""
    return locked(cache_root() / "locks" / f"{name}.lock", waiting)
