"""Every reply, in the side cache as it arrives; and those in use, as an out that DVC versions and pushes."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock

import msgspec

from corpusmill.core import ShardWriter, read_rows
from corpusmill.core.errors import MachineError, is_machine_fault
from corpusmill.core.ids import digest_bytes
from corpusmill.core.progress import say
from corpusmill.core.project import cache_root
from corpusmill.generate.llm.backend import Reply

REPLIES = Path("data/replies")

_SEAL_BYTES = 32
_DAMAGE = sqlite3.DatabaseError, UnicodeDecodeError  # SQLite's message may quote the damaged bytes


class Stored(msgspec.Struct):
    """A row of data/replies. `id` is a hash of the prompt, the model and the sampling."""

    id: str
    reply: Reply


def store_path(stage: str) -> Path:
    return cache_root() / "replies" / f"{stage}.sqlite"


class ReplyStore:
    def __init__(self, stage: str) -> None:
        path, self._turns = store_path(stage), Lock()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._database = _connect(path)
        except _DAMAGE as error:
            if is_machine_fault(error):
                raise
            say(f"{stage}: the reply cache is damaged, and is filled again from the last run's replies")
            for file in path.parent.glob(f"{path.name}*"):
                file.unlink()
            self._database = _connect(path)
        for shard in _previous_shards(stage):
            self.save(read_rows(shard, Stored))

    def load(self, key: str) -> Reply | None:
        stored = self._value("SELECT CAST(reply AS BLOB) FROM replies WHERE key = ?", key)
        try:
            return msgspec.json.decode(_unsealed(key, stored) or stored, type=Reply)  # one with no seal is bare JSON
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def _value(self, query: str, key: str) -> bytes:
        row = self._database.execute(query, (key,)).fetchone()
        return (row and row[0]) or b""

    def save(self, rows: Iterable[Stored]) -> None:
        """A versioned reply replaces a local one, so that a checked-out revision rebuilds as it was."""
        with self._database:
            values = ((row.id, _sealed(row.id, msgspec.json.encode(row.reply))) for row in rows)
            self._database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", values)

    def remembered(self, key: str, make: Callable[[], bytes]) -> bytes:
        """A reply's scores from the check's model, or its pass, which hold no text. Safe for threads."""
        with self._turns:
            scores = _unsealed(key, self._value("SELECT CAST(scores AS BLOB) FROM scores WHERE key = ?", key))
        if not scores and (scores := make()):
            with self._turns, self._database:
                self._database.execute("INSERT OR REPLACE INTO scores VALUES (?, ?)", (key, _sealed(key, scores)))
        return scores

    def export(self, keys: Iterable[str], folder: Path) -> None:
        with ShardWriter(folder) as writer:
            writer.write(Stored(key, reply) for key in sorted(keys) if (reply := self.load(key)))

    def note_documents(self, documents: Iterable[str]) -> None:
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO documents VALUES (?)", ((one,) for one in documents))

    def forget_removed(self, documents: Set[str], used: Set[str]) -> None:
        """Replies out of use are kept for a return to earlier params, until a document that they may quote goes."""
        gone = [row for row in self._database.execute("SELECT id FROM documents") if row[0] not in documents]
        if gone:
            unused = [row for row in self._database.execute("SELECT key FROM replies") if row[0] not in used]
            with self._database:
                self._database.executemany("DELETE FROM documents WHERE id = ?", gone)
                self._database.executemany("DELETE FROM replies WHERE key = ?", unused)

    def close(self) -> None:
        self._database.close()


@contextmanager
def open_store(stage: str) -> Iterator[ReplyStore]:
    """A full disk within the block becomes one line."""
    try:
        with closing(ReplyStore(stage)) as store:
            yield store
    except sqlite3.Error as error:
        if is_machine_fault(error):
            raise MachineError(f"{store_path(stage)}: {error}; finished replies are kept") from None
        raise


def _sealed(key: str, value: bytes) -> bytes:
    """SQLite checks its own structure, but not the values."""
    return value + digest_bytes(key.encode() + value).encode()


def _unsealed(key: str, stored: bytes) -> bytes:
    """Empty if it is damaged."""
    value = stored[:-_SEAL_BYTES]
    return value if _sealed(key, value) == stored else b""


def _connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")
        database.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply BLOB)")
        database.execute("CREATE TABLE IF NOT EXISTS scores (key TEXT PRIMARY KEY, scores BLOB)")
        database.execute("PRAGMA secure_delete = ON")
        # The first row stands for the unknown documents behind the replies that a new cache is filled with.
        database.execute("CREATE TABLE IF NOT EXISTS documents AS SELECT '' AS id")
        database.execute("CREATE UNIQUE INDEX IF NOT EXISTS document_ids ON documents (id)")
        # A column whose name is damaged passes the integrity check, and fails this.
        database.execute("SELECT replies.key, reply, scores.key, scores, id FROM replies, scores, documents LIMIT 0")
        if database.execute("PRAGMA integrity_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError
    except _DAMAGE:
        database.close()
        raise
    return database


def _previous_shards(stage: str) -> list[Path]:
    """DVC deletes an out before its stage runs, but dvc.lock still has its hash, and DVC's cache its files."""
    folder = REPLIES / stage
    if in_workspace := sorted(folder.glob("*.jsonl")):
        return in_workspace

    from corpusmill.core.lock import locked_hash  # a stage with no model never loads PyYAML

    digest = locked_hash(stage, folder.as_posix())
    if not digest or not Path(".dvc").is_dir():
        return []

    from dvc.repo import Repo  # type: ignore[import-untyped]

    with Repo() as repo:
        locate = repo.cache.local.oid_to_path
        listing = Path(locate(digest))
        shards = [Path(locate(file["md5"])) for file in json.loads(listing.read_bytes())] if listing.is_file() else []
    found = [shard for shard in shards if shard.is_file()]
    if not listing.is_file() or found != shards:
        say(f"{stage}: earlier replies are not in DVC's cache; to reuse them, stop and run `dvc fetch {folder}`")
    return found
