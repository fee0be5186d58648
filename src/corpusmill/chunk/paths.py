"""Where each block stands in its document, and the line that says so at the top of a chunk."""

from pathlib import PurePosixPath
from typing import NamedTuple

from corpusmill.core import Block, Markers, Record

_MAX_CHARS = 160
_DUMPS = ("jsonl", "ndjson", "parquet", "warc", "wet")  # "part-00017" says nothing of any record in it


class HeadingPath(NamedTuple):
    section: tuple[str, ...]  # the title, and headings down to level 2
    subsection: tuple[str, ...]

    def line(self, markers: Markers, room: int) -> str:
        """The opening of a chunk. Its names take at most `room` characters; the longest are shortened first."""
        names = list(map(_fit_for_a_marker, self.section + self.subsection))
        room = min(room, _MAX_CHARS)
        while sum(map(len, names)) + 3 * (len(names) - 1) > room and (longest := max(map(len, names))) > 4:
            index = next(index for index, name in enumerate(names) if len(name) == longest)
            names[index] = names[index][: min(longest * 3 // 4 - 1, room)] + "…"
        line = markers.section.replace("{}", " > ".join(names[: len(self.section)])[:room])
        if self.subsection:
            line += markers.subsection.replace("{}", " > ".join(names[len(self.section) :])[:room])
        return line + "\n"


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


def _fit_for_a_marker(name: str) -> str:
    return name.replace("[", "(").replace("]", ")").replace("\n", " ").replace("`", "")


def heading_paths(blocks: list[Block], title: str) -> list[HeadingPath]:
    """Each block's path. Headings in a row share the last one's, since they open one chunk together."""
    paths: list[HeadingPath] = []
    stack: list[Block] = []
    path, bare_title = HeadingPath((title,), ()), _fit_for_a_marker(title).casefold()
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            while stack and stack[-1].level >= block.level:
                stack.pop()
            stack.append(block)
        elif len(paths) == index:
            paths.append(path)
        else:
            upper: list[str] = []
            lower = []
            for heading in stack:
                if heading.level > 2:
                    lower.append(heading.text)
                elif heading.text not in upper and _fit_for_a_marker(heading.text).casefold() != bare_title:
                    upper.append(heading.text)
            path = HeadingPath((title, *upper), tuple(lower))
            paths += [path] * (index + 1 - len(paths))
    return paths
