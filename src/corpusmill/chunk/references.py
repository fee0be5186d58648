"""Cross references: what each document offers and cites, and the stamps that join the two."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from msgspec import Struct, field

from corpusmill.chunk.citations import Citation, anchors, citations, plain_name
from corpusmill.core import Markers, Output, Record
from corpusmill.core.text import ARTICLE_START
from corpusmill.core.versions import edition_date, stated_version

STAMP_DIGITS = 10
_EDITION = re.compile(r"[-_ ]*(?:v?\d[\d._-]*)$")


class Outline(Struct):
    """What other documents need to know of one: its names, its anchors and its citations, by chunk id."""

    id: str
    path: str
    names: list[str]
    date: int
    version: int
    has_articles: bool
    anchors: dict[str, str]
    citations: list[tuple[str, Citation]]
    max_refs: dict[str, int]  # how many stamps each citing chunk has room for


class Stamps(Struct):
    cited: list[str] = field(default_factory=list)
    refs: dict[str, list[str]] = field(default_factory=dict)


def outline(document: Record, chunks: list[Record], max_refs: Callable[[Record], int]) -> Outline:
    metadata = document.metadata
    path = "/".join(filter(None, (document.source, metadata.get("member"))))
    names = [metadata.get("title", "")]
    if "key" not in metadata:
        names.append(_EDITION.sub("", PurePosixPath(path).stem))
    result = Outline(
        document.id,
        path,
        names=list(dict.fromkeys(filter(None, map(plain_name, names)))),
        date=edition_date(document),
        version=stated_version(document),
        has_articles=any(ARTICLE_START.match(document.text, span.start) for span in document.spans),
        anchors={"": chunks[0].id},
        citations=[],
        max_refs={},
    )
    for chunk in chunks:
        for block in chunk.blocks():
            for anchor in anchors(block):
                result.anchors.setdefault(anchor, chunk.id)
            result.citations += ((chunk.id, citation) for citation in citations(block))
        if result.citations and result.citations[-1][0] == chunk.id:
            result.max_refs[chunk.id] = max_refs(chunk)
    return result


def sample_stamps(markers: Markers) -> tuple[str, str]:
    """An id and a ref stamp as wide as real ones, each with its separator."""
    return _stamp(markers.id, "0" * STAMP_DIGITS) + "\n", _stamp(markers.ref, "0" * STAMP_DIGITS) + " "


def _stamp(marker: str, chunk_id: str) -> str:
    return marker.replace("{}", chunk_id[:STAMP_DIGITS])


def stamp_chunks(chunks: list[Record], markers: Markers, stamps: Stamps) -> Output:
    """Add a last line of stamps. Spans do not move, so nothing that is measured on a chunk's blocks changes."""
    cited = set(stamps.cited)
    for chunk in chunks:
        own = [_stamp(markers.id, chunk.id)] if chunk.id in cited else []
        own += (_stamp(markers.ref, target) for target in stamps.refs.get(chunk.id, ()))
        if own:
            chunk.text += "\n" + " ".join(own)
    return Output(chunks)
