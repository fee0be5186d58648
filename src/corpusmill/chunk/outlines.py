"""A document's outline, from its chunks."""

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import msgpack

from corpusmill.chunk.citations import anchors, citations, plain_name
from corpusmill.chunk.references import Card, Outline
from corpusmill.core import Block, Record
from corpusmill.core.sources import file_stem
from corpusmill.core.text import ARTICLE_START
from corpusmill.core.versions import edition_date, stated_version

_EDITION = re.compile(r"[-_ ]*(?:v?\d[\d._-]*)$")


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
    names = [title or ""] if has_key else [title or "", _EDITION.sub("", file_stem(path))]
    return path, list(dict.fromkeys(filter(None, map(plain_name, names))))
