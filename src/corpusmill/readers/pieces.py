"""The read cache: what readers found, cut into pieces that are cleaned one by one.

Pieces are named by their content and cut where the content decides, so an edit to a huge file
leaves all its other pieces as they were. They hold no file names, so a rename costs no reading.
"""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import xxhash

from corpusmill.core.ids import digest_bytes
from corpusmill.core.shards import is_boundary
from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError, require_size
from corpusmill.readers.formats import read_file
from corpusmill.readers.store import load, save

PIECE_BYTES = 500_000


class Found(NamedTuple):
    file: int  # its position in the job
    earlier: int  # items of that file with the same identity
    item: Raw | Refusal


class Piece(msgspec.Struct):
    name: str
    lines: list[int]  # kept outside the piece, or one inserted line would change every later piece


class Reading(msgspec.Struct):
    pieces: list[Piece]
    retry: bool


def identity(item: Raw | Refusal) -> tuple[str, ...]:
    """What tells a record from the others of its file: its own key or, lacking one, its content; never its line."""
    if isinstance(item, Refusal) or item.key is None:
        return ()
    return ("key", item.key) if item.key else (item.markup, *(block.text for block in item.blocks))


def read_into_pieces(files: list[tuple[Path, str, bool]], params: ReadParams, store: str) -> Reading:
    """Each file comes with its suffix, so that the job's key holds the format, and whether it is named as the last."""
    reading = Reading([], retry=False)
    rows: list[bytes] = []
    lines: list[int] = []
    seen: Counter[int] = Counter()
    filled = 0
    for position, (path, _, is_namesake) in enumerate(files):
        if not is_namesake:
            seen.clear()
        for found in read_file(path, params):
            line, found.line = found.line, 0
            reading.retry |= isinstance(found, Refusal) and found.retry
            item, encoded = _encoded(found, params)
            mark = xxhash.xxh3_128_intdigest("\0".join((item.member, *identity(item))).encode())
            row = b"[%d,%d,%b]\n" % (position, seen[mark], encoded)
            seen[mark] += 1
            if rows and is_boundary(digest_bytes(row), len(row), filled, PIECE_BYTES):
                reading.pieces.append(Piece(save(store, b"".join(rows)), lines))
                rows, lines, filled = [], [], 0
            rows.append(row)
            lines.append(line)
            filled += len(row)
    reading.pieces.append(Piece(save(store, b"".join(rows)), lines))
    return reading


def load_piece(store: str, name: str, only: int | None = None) -> list[Found]:
    """Its items, or the one at position `only`."""
    data = load(store, name)
    return msgspec.json.Decoder(Found).decode_lines(data if only is None else data.split(b"\n")[only])


def _encoded(item: Raw | Refusal, params: ReadParams) -> tuple[Raw | Refusal, bytes]:
    """The item as it can be stored, and its JSON."""
    try:
        try:
            encoded = msgspec.json.encode(item)
        except UnicodeEncodeError:
            item = without_surrogates(item)
            encoded = msgspec.json.encode(item)
        require_size(len(encoded), params.max_document_mb, "max_document_mb")
    except RecursionError:
        refusal = Refusal("too_deep", "its fields are nested too deeply: flatten them", item.member)
    except UnreadableError as error:
        refusal = msgspec.structs.replace(error.refusal, member=item.member)
    else:
        return item, encoded
    refusal = without_surrogates(refusal)
    return refusal, msgspec.json.encode(refusal)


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
