"""Finding rows in a version. A line is decoded only if it holds the bytes that are looked for."""

from collections.abc import Collection, Iterator
from os.path import commonprefix
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from corpusmill.core import Drop
from corpusmill.core.project import LEDGER
from corpusmill.review.tables import TABLES, Row, decode_row
from corpusmill.review.version import Version

STAGES = ("collect", *TABLES)
_decode_drop = msgspec.json.Decoder(Drop).decode


class Found(NamedTuple):
    stage: str
    row: Row | Drop
    file: str
    line: int

    @property
    def shard(self) -> str:
        return PurePosixPath(self.file).name

    @property
    def document(self) -> str:
        """A ledger row of `samples` names only its chunk."""
        return self.row.document if isinstance(self.row, Row) else str(self.row.detail.get("document", self.row.id))

    @property
    def chunk(self) -> str:
        own = self.row.id if self.stage in ("chunk", "score", "samples") else ""
        return str((self.row.metadata if isinstance(self.row, Row) else self.row.detail).get("chunk", own))

    @property
    def sample(self) -> str:
        """The id of the sample or the wiki page that this is, or is made from."""
        if self.stage == "dataset" and isinstance(self.row, Row):
            return self.row.parent(self.stage)
        return self.row.id if self.stage in ("wiki", "samples", "dataset") and self.row.id != self.chunk else ""


def as_stored(text: str) -> bytes:
    """The bytes of a text inside a JSON string."""
    return msgspec.json.encode(text)[1:-1]


def opens(key: str, value: str) -> bytes:
    """The bytes of a field whose value starts with `value`."""
    return b'"%s":"%s' % (key.encode(), as_stored(value))


def scan_file(version: Version, stage: str, name: str, needles: Collection[bytes]) -> Iterator[Found]:
    """The rows that hold one of the needles, in any case."""
    decode = _decode_drop if name.startswith(LEDGER.as_posix()) else decode_row
    wanted = [needle.lower() for needle in needles]
    with version.reading(name), version.path(name).open("rb") as file:
        for number, line in enumerate(file, 1):
            if any(map(line.lower().__contains__, wanted)):
                yield Found(stage, decode(line), name, number)


def scan(version: Version, stage: str, needles: Collection[bytes], shards: Collection[str] = ()) -> Iterator[Found]:
    """A stage's rows, then its ledger. `shards` names the only ones to open; the dataset itself has no shards."""
    for folder in (*([TABLES[stage].path] if stage in TABLES else ()), (LEDGER / stage).as_posix()):
        opens_all = not shards or folder == TABLES["dataset"].path
        names = [name for name in version.shards(folder) if opens_all or PurePosixPath(name).name in shards]
        version.fetch(names)
        for name in names:
            yield from scan_file(version, stage, name, needles)


class Start(NamedTuple):
    """Where a trail starts: a row or a ledger row of `clean`, or a ledger row of `collect`."""

    id: str
    source: str
    stage: str
    shard: str

    @classmethod
    def at(cls, found: Found) -> "Start":
        return cls(found.row.id, found.row.source, found.stage, found.shard)


def follow(version: Version, starts: Collection[Start]) -> Iterator[tuple[str, Found]]:
    """All that came of some documents, stage by stage, each after its document's id.

    A shard keeps its name through the stages, so only the documents' own are opened.
    """
    owners = {start.id: start.id for start in starts}
    needle = opens("source", commonprefix([start.source for start in starts]))  # noqa: RUF071 (text, not paths)
    shards = {start.shard for start in starts}
    alive = {start.stage for start in starts}
    for stage in STAGES:
        if stage in alive or not alive.isdisjoint(TABLES[stage].upstream if stage in TABLES else ()):
            alive.discard(stage)
            for found in scan(version, stage, [needle], shards):
                if owner := owners.get(found.document) or owners.get(found.chunk):
                    if isinstance(found.row, Row):
                        alive.add(stage)
                    if stage == "chunk":
                        owners[found.row.id] = owner
                    yield owner, found
