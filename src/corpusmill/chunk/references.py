"""Cross references: which chunk each citation leads to, and the stamps that say so."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from msgspec import Struct, field

from corpusmill.chunk.citations import Citation, anchors, citations, plain_name
from corpusmill.core import Markers, Output, Record
from corpusmill.core.versions import stated_date, stated_version

STAMP_DIGITS = 10
_MAX_NAMESAKES = 50  # the records of one file can all go by its name
_OWN_DOCUMENT = re.compile(r"本(?:法|[^本]{1,2}|[^本]{2}(?:办法|规定|细则|制度))$")
_SOME_LAW = re.compile(r"(?:法|典|条例|规定|解释|规则|细则|政策|制度|公约|手册)$")
_EDITION = re.compile(r"[-_ ]*(?:v?\d[\d._-]*)$")


class Outline(Struct):
    """What other documents need to know of one: its names, its anchors and its citations, by chunk id."""

    path: str
    names: list[str]
    newness: tuple[int, int, str]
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
    newness = stated_date(document), stated_version(document), document.id
    result = Outline(
        path, list(dict.fromkeys(filter(None, map(plain_name, names)))), newness, {"": chunks[0].id}, [], {}
    )
    for chunk in chunks:
        for block in chunk.blocks():
            for anchor in anchors(block):
                result.anchors.setdefault(anchor, chunk.id)
            result.citations += ((chunk.id, citation) for citation in citations(block))
        if result.citations and result.citations[-1][0] == chunk.id:
            result.max_refs[chunk.id] = max_refs(chunk)
    return result


class Resolver:
    def __init__(self, outlines: list[Outline]) -> None:
        self._by_path = {outline.path: outline for outline in outlines}
        self._by_name: defaultdict[str, list[Outline]] = defaultdict(list)
        for outline in sorted(outlines, key=lambda outline: outline.newness, reverse=True):
            for name in outline.names:
                if len(self._by_name[name]) < _MAX_NAMESAKES:
                    self._by_name[name].append(outline)

    def targets(self, citing: Outline, counts: Counter[str]) -> Iterator[tuple[str, str]]:
        """Pairs of a citing and a cited chunk. Citations that lead nowhere are only counted."""
        for chunk, citation in citing.citations:
            # A code may come in several files, and a policy in several editions: the newest with the article wins.
            found = (document.anchors.get(citation.anchor) for document in self._documents(citing, citation))
            target = next(filter(None, found), None)
            if target is None and citation.by == "link":
                target = next(
                    (document.anchors[""] for document in self._documents(citing, citation) if citation.name), None
                )
            if target is None:
                counts["references/dangling"] += citation.by != "mention"
            elif citation.anchor or target != citing.anchors[""]:
                counts["references/resolved"] += 1
                yield chunk, target

    def _documents(self, citing: Outline, citation: Citation) -> Iterator[Outline]:
        name = citation.name
        if citation.by == "link":
            linked = (self._by_path[path] for path in _paths(citing.path, name) if path in self._by_path)
            yield from linked if name else [citing]
            return
        if citation.by == "words":
            name = self._name_in(name, citing)
        if not name or name in citing.names:
            yield citing
        yield from self._by_name.get(name, ())

    def _name_in(self, words: str, citing: Outline) -> str:
        """The name that ends `words`, as 民法典 ends 依照民法典. With no law named, the citing document's own."""
        if not _OWN_DOCUMENT.search(words):
            endings = (words[start:] for start in range(len(words) - 1))
            if known := next((ending for ending in endings if ending in self._by_name), ""):
                return known
            if _SOME_LAW.search(words):
                return words
        return citing.names[0] if citing.names else ""


def _paths(citing: str, link: str) -> Iterator[str]:
    """The files that a link may mean. A site's root is not known, so `/x` is tried from each folder above."""
    folders = PurePosixPath(citing).parents
    for folder in folders if link.startswith("/") else folders[:1]:
        path = posixpath.normpath(posixpath.join(folder, link.lstrip("/")))
        stem = path.removesuffix(".html")
        yield from (path, f"{stem}.md", f"{stem}/index.md", f"{stem}/README.md")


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
