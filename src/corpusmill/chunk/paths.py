"""Where each block stands in its document, and the line that says so at the top of a chunk."""

from pathlib import PurePosixPath
from typing import NamedTuple

from corpusmill.core import Block, Markers, Record

_NOT_IN_A_MARKER = str.maketrans("[]\n", "() ", "`")
_MAX_CHARS = 160
_DUMPS = ("jsonl", "ndjson", "parquet", "warc", "wet")  # "part-00017" says nothing of any record in it


class HeadingPath(NamedTuple):
    section: tuple[str, ...]  # the title, and headings down to level 2
    subsection: tuple[str, ...]

    def line(self, markers: Markers, room: int) -> str:
        """The opening of a chunk. Its names take at most `room` characters; the longest are shortened first."""
        names = [name.translate(_NOT_IN_A_MARKER) for name in (*self.section, *self.subsection)]
        room = min(room, _MAX_CHARS)
        while sum(map(len, names)) + 3 * (len(names) - 1) > room and (longest := max(map(len, names))) > 4:
            index = next(index for index, name in enumerate(names) if len(name) == longest)
            names[index] = names[index][: min(longest * 3 // 4 - 1, room)] + "…"
        parts = (markers.section, names[: len(self.section)]), (markers.subsection, names[len(self.section) :])
        return "".join(marker.replace("{}", " > ".join(own)[:room]) for marker, own in parts if own) + "\n"


def document_title(document: Record) -> str:
    if title := document.metadata.get("title"):
        return str(title)
    first = document.spans[0] if document.spans else None
    tops = sum(span.kind == "heading" and span.level == 1 for span in document.spans)
    # The first of several sheets or chapters does not name the others.
    if first is not None and first.kind == "heading" and first.level == 1 and tops == 1:
        return document.text[first.start : first.end]
    chinese = document.metadata.get("language") == "zh"
    if document.metadata.get("kind") == "dialogue":
        return "对话" if chinese else "Dialogue"
    if document.metadata.get("format", "").startswith(_DUMPS):
        return "正文" if chinese else "Text"
    return PurePosixPath(document.metadata.get("member") or document.source).stem


def _bare(name: str) -> str:
    return name.translate(_NOT_IN_A_MARKER).casefold()


def heading_paths(blocks: list[Block], title: str) -> list[HeadingPath]:
    """Each block's path. Headings in a row share the last one's, since they open one chunk together."""
    paths: list[HeadingPath] = []
    stack: list[Block] = []
    path = HeadingPath((title,), ())
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            stack = [*(above for above in stack if above.level < block.level), block]
            continue
        if len(paths) < index:
            upper = [heading.text for heading in stack if heading.level <= 2]
            section = (title, *dict.fromkeys(name for name in upper if _bare(name) != _bare(title)))
            path = HeadingPath(section, tuple(heading.text for heading in stack[len(upper) :]))
        paths += [path] * (index + 1 - len(paths))
    return paths
