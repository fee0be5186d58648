"""Slow work that cannot be a job, such as a download, kept so that a stopped stage goes on where it was."""

from collections.abc import Callable
from typing import TypeVar

from msgspec import msgpack

from corpusmill.core.cache import Cache, load_entry, pack, write_by_rename
from corpusmill.core.fingerprint import code_digest
from corpusmill.core.ids import digest_bytes

Result = TypeVar("Result")


class Journal:
    """Results hold for the code that `module` reaches, and for `setting`.

    They are never marked as in use, so the cache deletes them when their stage completes. With no cache, none is kept.
    """

    def __init__(self, cache: Cache | None = None, module: str = __name__, *setting: object) -> None:
        self._cache, self._setting = cache, (code_digest(module), setting)
        self.recalled = 0

    def once(self, key: object, kind: type[Result], work: Callable[[], Result]) -> Result:
        """What a stopped run got for `key`, or else the result of `work`."""
        if self._cache is None:
            return work()
        entry = self._cache.folder / digest_bytes(msgpack.encode((self._setting, key)))
        if (stored := load_entry(entry)) is not None:
            self.recalled += 1
            return msgpack.decode(stored, type=kind)
        result = work()
        write_by_rename(entry, pack(msgpack.encode(result)))
        return result
