"""JSONL shards whose boundaries stay put when records come and go."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, Self, TypeVar

import msgspec

from corpusmill.core.errors import CorpusmillError
from corpusmill.core.ids import ID_DIGITS

SHARD_BYTES = 1_000_000
Row = TypeVar("Row")

encode_rows = msgspec.json.Encoder().encode_lines


def is_boundary(item_id: str, size: int, filled: int, target: int = SHARD_BYTES) -> bool:
    """Whether an item of `size` bytes opens a new group, given `filled` bytes in the current one.

    The id decides, with a chance in proportion to the size, so groups average `target` bytes and an
    added item moves no boundary but its own. Past 1.5 targets the chance is eight times as high,
    which bounds a group's size; the next ordinary boundary still stands, so the effect ends there.
    """
    chance = size / target * (8 if filled > 1.5 * target else 1)
    return int(item_id[-8:], 16) < chance * 16**8


def list_shards(folder: Path | str) -> list[Path]:
    if not Path(folder).is_dir():
        raise CorpusmillError(f"{folder} is missing: run `dvc repro` or `dvc pull`")
    return sorted(Path(folder).glob("*.jsonl"))


def list_inner_shards(folder: Path | str) -> list[Path]:
    """Of a folder inside an output. DVC stores no empty folder, so a checkout leaves such a one out."""
    folder = Path(folder)
    return list_shards(folder) if folder.is_dir() or not folder.parent.is_dir() else []


def read_rows(shard: Path, row_type: type[Row]) -> list[Row]:
    try:
        return msgspec.json.Decoder(row_type).decode_lines(shard.read_bytes())
    except msgspec.DecodeError as error:
        raise CorpusmillError(f"{shard} is damaged ({error}): run `dvc checkout --force`") from None


def read_folder(folder: Path | str, row_type: type[Row]) -> Iterator[Row]:
    """Every row of a sharded output, one shard in memory at a time."""
    for shard in list_shards(folder):
        yield from read_rows(shard, row_type)


class ShardWriter:
    """Cuts a stream of rows into shards, each named after its first row."""

    def __init__(self, folder: Path, target: int = SHARD_BYTES) -> None:
        self._folder, self._target = folder, target
        self._file: BinaryIO | None = None
        self._filled = 0

    def write_line(self, row_id: str, line: bytes) -> None:
        """Add a row that is already encoded. `row_id` must be unique in the stream."""
        if self._file is None or is_boundary(row_id, len(line), self._filled, self._target):
            self.close()
            self._file = (self._folder / f"{row_id[:ID_DIGITS]}.jsonl").open("xb")
            self._filled = 0
        self._filled += self._file.write(line)

    def write(self, rows: Iterable[Any]) -> None:
        """Add rows that have an `id` attribute."""
        for row in rows:
            self.write_line(row.id, encode_rows([row]))

    def close(self) -> None:
        if self._file is not None:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self.close()
