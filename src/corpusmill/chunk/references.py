"""Cross references: what each document offers and cites, and the stamps that join the two."""

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct, json, msgpack

from corpusmill.chunk.citations import Citation, anchors, citations, plain_name
from corpusmill.chunk.files import stem_and_suffix
from corpusmill.core import Block, Markers, Record
from corpusmill.core.ids import ID_DIGITS
from corpusmill.core.text import ARTICLE_START
from corpusmill.core.versions import edition_date, stated_version

STAMP_DIGITS = 10
_ID_START = len('{"id":"')  # in an encoded chunk
_AFTER_TEXT = b'","metadata":'  # inside the text, its quotes would be escaped
_EDITION = re.compile(r"[-_ ]*(?:v?\d[\d._-]*)$")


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


def outline(
    document: Record, shard: str, chunks: list[tuple[Record, list[Block]]], max_refs: Callable[[Record], int]
) -> Outline:
    text, metadata = document.text, document.metadata
    path, names = _path_and_names(document.source, metadata.get("member"), metadata.get("title"), "key" in metadata)
    places, cited, room = {"": chunks[0][0].id}, {}, {}
    for chunk, blocks in chunks:
        for anchor in anchors(blocks):
            places.setdefault(anchor, chunk.id)
        if own := citations(*blocks):
            cited[chunk.id], room[chunk.id] = own, max_refs(chunk)
    card = Card(document.id, shard, edition_date(document), stated_version(document), msgpack.encode(places))
    has_articles = (
        "第" in text and "条" in text and any(ARTICLE_START.match(text, span.start) for span in document.spans)
    )
    return Outline(card, path, names, has_articles, cited, room)


@lru_cache(16)  # the records of a file come together
def _path_and_names(source: str, member: str | None, title: str | None, has_key: bool) -> tuple[str, list[str]]:
    path = "/".join(filter(None, (source, member)))
    names = [title or ""] if has_key else [title or "", _EDITION.sub("", stem_and_suffix(path)[0])]
    return path, list(dict.fromkeys(filter(None, map(plain_name, names))))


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
