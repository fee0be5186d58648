"""Where each block stands in its document, and the line that says so at the top of a chunk."""

from collections.abc import Iterator

from msgspec import Struct

from corpusmill.core import Block, Markers, Record
from corpusmill.core.sources import file_stem

_MAX_CHARS = 160
_DUMPS = ("jsonl", "ndjson", "parquet", "warc", "wet")  # "part-00017" says nothing of any record in it


class HeadingPath(Struct, gc=False):
    section: tuple[str, ...]  # the title, and headings down to level 2
    subsection: tuple[str, ...]

    def line(self, markers: Markers, room: int) -> str:
        """The opening of a chunk. Its names take at most `room` characters; the longest are shortened first."""
        room = min(room, _MAX_CHARS)
        upper, lower = " > ".join(self.section), " > ".join(self.subsection)
        if len(upper) + len(lower) + len(" > ") <= room:
            upper, lower = _fit_for_a_marker(upper), lower and _fit_for_a_marker(lower)
        else:
            names = _shortened(list(map(_fit_for_a_marker, self.section + self.subsection)), room)
            upper, lower = " > ".join(names[: len(self.section)])[:room], " > ".join(names[len(self.section) :])[:room]
        line = markers.section.replace("{}", upper)
        return f"{line}{markers.subsection.replace('{}', lower)}\n" if self.subsection else line + "\n"


def _shortened(names: list[str], room: int) -> list[str]:
    lengths = list(map(len, names))
    while sum(lengths) + 3 * (len(names) - 1) > room and (longest := max(lengths)) > 4:
        index = lengths.index(longest)
        names[index] = names[index][: min(longest * 3 // 4 - 1, room)] + "…"
        lengths[index] = len(names[index])
    return names


def document_title(document: Record) -> str:
    if title := document.metadata.get("title"):
        return str(title)
    first = document.spans[0] if document.spans else None
    # The first of several sheets or chapters does not name the others.
    if first is not None and first.kind == "heading" and first.level == 1 and _top_headings(document) == 1:
        return document.text[first.start : first.end]
    chinese = document.metadata.get("language") == "zh"
    if document.metadata.get("kind") == "dialogue":
        return "对话" if chinese else "Dialogue"
    if document.metadata.get("format", "").startswith(_DUMPS):
        return "正文" if chinese else "Text"
    return file_stem(document.metadata.get("member") or document.source)


def _top_headings(document: Record) -> int:
    return len([span for span in document.spans if span.level == 1 and span.kind == "heading"])


def _fit_for_a_marker(name: str) -> str:
    return name.replace("[", "(").replace("]", ")").replace("\n", " ").replace("`", "")


def blocks_by_path(blocks: list[Block], title: str) -> Iterator[tuple[HeadingPath, list[Block]]]:
    """Each path with the blocks that have it, of which the last is no heading.

    Headings in a row share the last one's path, since they open one chunk together.
    """
    bare_title = _fit_for_a_marker(title).casefold()
    path = top = HeadingPath((title,), ())
    stack: list[tuple[int, HeadingPath]] = []  # the open headings' levels and paths
    start = after_heading = 0
    for index, block in enumerate(blocks):
        if block.kind != "heading":
            continue
        if index > after_heading:
            yield path, blocks[start:index]
            start = index
        after_heading = index + 1
        while stack and stack[-1][0] >= block.level:
            stack.pop()
        path = stack[-1][1] if stack else top
        if block.level > 2:
            path = HeadingPath(path.section, (*path.subsection, block.text))
        elif block.text not in path.section and _fit_for_a_marker(block.text).casefold() != bare_title:
            path = HeadingPath((*path.section, block.text), ())
        stack.append((block.level, path))
    yield path, blocks[start:]
