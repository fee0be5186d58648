"""The read cache: what readers found, cut into pieces that are cleaned one by one.

Pieces are named by their content and cut where the content decides, so an edit to a huge file
leaves all its other pieces as they were. They hold no file names, so a rename costs no reading.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from corpusmill.core import CorpusmillError
from corpusmill.core.cache import load_entry, pack, write_by_rename
from corpusmill.core.ids import digest_bytes, digest_file
from corpusmill.core.shards import is_boundary
from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError, require_size
from corpusmill.readers.formats import read_file

PIECE_BYTES = 500_000
Found = tuple[int, Raw | Refusal]  # with its file's position in the job


class Piece(msgspec.Struct):
    name: str
    lines: list[int]  # kept outside the piece, or one inserted line would change every later piece


class Reading(msgspec.Struct):
    pieces: list[Piece]
    retry: bool

    def is_reusable(self, store: Path) -> bool:
        paths = (store / piece.name for piece in self.pieces)
        return not self.retry and all(path.exists() and digest_file(path) == path.name for path in paths)


def read_into_pieces(files: list[tuple[Path, str]], params: ReadParams, store: str) -> Reading:
    """Read `files`, each given with its suffix so that the job's key holds the format."""
    reading = Reading([], retry=False)
    rows: list[bytes] = []
    lines: list[int] = []
    filled = 0

    def close_piece() -> None:
        data = pack(b"\n".join(rows))
        reading.pieces.append(Piece(digest_bytes(data), lines))
        write_by_rename(Path(store, reading.pieces[-1].name), data)

    for position, (path, _) in enumerate(files):
        for item in read_file(path, params):
            line, item.line = item.line, 0
            reading.retry |= isinstance(item, Refusal) and item.retry
            row = _encode(position, item, params)
            if rows and is_boundary(digest_bytes(row), len(row), filled, PIECE_BYTES):
                close_piece()
                rows, lines, filled = [], [], 0
            rows.append(row)
            lines.append(line)
            filled += len(row)
    close_piece()
    return reading


def load_piece(path: Path) -> Iterator[Found]:
    data = load_entry(path)
    if data is None:
        raise CorpusmillError("the read cache changed during the run: run `dvc repro` again")
    return map(msgspec.json.Decoder(Found).decode, data.split(b"\n"))


def _encode(position: int, item: Raw | Refusal, params: ReadParams) -> bytes:
    try:
        try:
            row = msgspec.json.encode((position, item))
        except UnicodeEncodeError:
            row = msgspec.json.encode((position, without_surrogates(item)))
        require_size(len(row), params.max_document_mb, "max_document_mb")
    except RecursionError:
        refusal = Refusal("too_deep", "its fields are nested too deeply: flatten them", item.member)
    except UnreadableError as error:
        refusal = msgspec.structs.replace(error.refusal, member=item.member)
    else:
        return row
    return msgspec.json.encode((position, without_surrogates(refusal)))


def without_surrogates(value: Any) -> Any:
    """Real exports hold halves of emoji, which no UTF-8 file can."""
    match value:
        case str():
            return value.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        case list() | tuple():
            return [without_surrogates(item) for item in value]
        case dict():
            return {without_surrogates(key): without_surrogates(item) for key, item in value.items()}
        case msgspec.Struct():
            return type(value)(*without_surrogates(msgspec.structs.astuple(value)))
    return value
