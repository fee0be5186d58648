"""Cross references: what each document offers and cites, and the stamps that join the two."""

from typing import Literal

from msgspec import Struct, json

from corpusmill.core import Markers
from corpusmill.core.ids import ID_DIGITS

STAMP_DIGITS = 10
_ID_START = len('{"id":"')  # in an encoded chunk
_AFTER_TEXT = b'","metadata":'  # inside the text, its quotes would be escaped


class Citation(Struct, frozen=True, array_like=True, gc=False):
    """`title`: a name in 《》. `mention`: the same, but perhaps just a book. `words`: whatever stood before an
    article's number, which may end in a name. `link`: a path."""

    by: Literal["title", "mention", "words", "link"]
    name: str
    anchor: str = ""


class Card(Struct, array_like=True, gc=False):
    """What a document that cites this one needs to know of it."""

    id: str
    shard: str
    date: int
    version: int
    anchors: bytes  # the chunk of each anchor, still encoded, since most cards are only passed on


class Outline(Struct, array_like=True):
    """A document's card, what it goes by, and its citations by chunk id."""

    card: Card
    path: str
    names: list[str]
    has_articles: bool
    citations: dict[str, list[Citation]]
    max_refs: dict[str, int]  # how many stamps each citing chunk has room for


def sample_stamps(markers: Markers) -> tuple[str, str]:
    """An id and a ref stamp as wide as real ones, each with its separator."""
    return _stamp(markers.id, "0" * STAMP_DIGITS) + "\n", _stamp(markers.ref, "0" * STAMP_DIGITS) + " "


def _stamp(marker: str, chunk_id: str) -> str:
    return marker.replace("{}", chunk_id[:STAMP_DIGITS])


def stamp_lines(lines: bytes, markers: Markers, cited: list[str], refs: dict[str, list[str]]) -> bytes:
    """Add a last line of stamps. Spans do not move, so nothing that is measured on a chunk's blocks changes."""
    stamps = {chunk: [_stamp(markers.id, chunk)] for chunk in cited}
    for chunk, targets in refs.items():
        stamps.setdefault(chunk, []).extend(_stamp(markers.ref, target) for target in targets)
    parts: list[bytes | memoryview] = []
    view, start, copied = memoryview(lines), 0, 0
    while start < len(lines):
        if own := stamps.get(lines[start + _ID_START : start + _ID_START + ID_DIGITS].decode()):
            start = lines.index(_AFTER_TEXT, start)
            parts += view[copied:start], json.encode("\n" + " ".join(own))[1:-1]
            copied = start
        start = lines.index(b"\n", start) + 1
    return b"".join([*parts, view[copied:]])
