"""A page's elements, each measured: how much text it holds, and how much of that is prose or links."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from bs4 import Tag
from bs4.element import NavigableString

from corpusmill.readers.html_elements import BLOCKS, HEADINGS, is_hidden, is_unread

SENTENCE = 50  # sizes are UTF-8 bytes without white space, so a Han character counts about as three letters
_PUNCTUATION = re.compile(r"[，。！？；]|[^\W\d][.!?,][\"”’')]?(?:\s|$)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
# Classes that give a post's subjects or a layout's state, and say nothing of the element's job.
_STATE = re.compile(r"\b(?:tag|category|has|with|without|no|is|not|show|hide)[-_]\S*|\S*[:\[]\S*")
_CELLS = frozenset(("td", "th"))


@dataclass(eq=False)
class Part:
    element: Tag
    parent: "Part | None"
    index: int  # in document order; its descendants' run up to `end`
    end: int = 0
    children: list["Part"] = field(default_factory=list)
    line: str = ""  # its own text and its inline children's; a block child has a line of its own
    line_links: int = 0
    size: int = 0
    links: int = 0
    prose: int = 0  # the size of its sentences and code
    line_prose: int = 0
    has_code: bool = False
    has_header: bool = False  # of a table
    verbatim: bool = False  # inside code or a formula, where names of classes are a highlighter's

    @property
    def name(self) -> str:
        return self.element.name

    @cached_property
    def words(self) -> frozenset[str]:
        """The words by which the page's author named it."""
        attributes = self.element.attrs
        is_anchor = self.name in HEADINGS or self.name == "section" or attributes.get("class") == "section"
        keys = ("class", "role", "itemprop") if is_anchor else ("class", "role", "itemprop", "id")
        names = _STATE.sub("", " ".join(str(attributes[key]) for key in keys if key in attributes))
        return frozenset(map(str.lower, _WORD.findall(names)))

    def holds(self, other: "Part") -> bool:
        return self.index <= other.index < self.end

    def lineage(self) -> Iterator["Part"]:
        """Itself, then its ancestors."""
        part: Part | None = self
        while part is not None:
            yield part
            part = part.parent


def text_size(text: str) -> int:
    return len("".join(text.split()).encode(errors="replace"))


def measure(root: Tag, *, concealed: bool = False) -> list[Part]:
    """The elements that are shown, in document order; with `concealed`, also those that a script may reveal."""
    parts: list[Part] = []
    pending: list[tuple[Tag, Part | None]] = [(root, None)]
    while pending:
        element, parent = pending.pop()
        part = Part(element, parent, len(parts))
        parts.append(part)
        if parent is not None:
            parent.children.append(part)
            part.verbatim = parent.verbatim or parent.name in ("pre", "code", "math")
        for child in reversed(element.contents):
            if isinstance(child, Tag) and _is_measured(child, concealed):
                pending.append((child, part))  # noqa: PERF401
    for part in reversed(parts):
        _add_up(part)
    return parts


def _is_measured(element: Tag, concealed: bool) -> bool:
    if concealed:
        return element.name == "noscript" or not is_unread(element.name, element.attrs)
    return not (is_unread(element.name, element.attrs) or is_hidden(element.name, element.attrs))


def _add_up(part: Part) -> None:
    own = "".join([node for node in part.element.contents if type(node) is NavigableString])
    part.size, part.end, part.has_code = text_size(own), part.index + 1, part.name == "pre"
    lines = [own]
    for child in part.children:
        part.end = child.end
        part.size += child.size
        part.links += child.links
        part.prose += child.prose
        part.has_code |= child.has_code
        part.has_header |= child.has_header or child.name == "thead"
        if child.name not in BLOCKS:
            lines.append(child.line)
            part.line_links += child.line_links
            child.line = child.line[: 4 * SENTENCE]
    part.line = "".join(lines)
    if part.name == "a" and _leads_away(part):
        part.links, part.line_links, part.prose = part.size, text_size(part.line), 0
    if part.name == "pre":
        part.line_prose, part.prose, part.links = part.size - part.prose, part.size, 0
    elif part.name in BLOCKS or part.parent is None:
        part.line_prose = _prose_size(part)
        part.prose += part.line_prose


def _leads_away(link: Part) -> bool:
    """An address that is written out is text, and so is a heading's link to itself."""
    target = str(link.element.get("href", ""))
    if target.startswith("#") and link.parent is not None and link.parent.name in HEADINGS:
        return False
    return bool(target) and not link.line.lstrip().startswith(("http", "www."))


def _prose_size(part: Part) -> int:
    size = text_size(part.line)
    if part.name in HEADINGS or part.line_links > 0.7 * size:
        return 0
    if _PUNCTUATION.search(part.line):
        return size - part.line_links if size >= SENTENCE else size // 2
    return (size - part.line_links) // 2 if size >= 2 * SENTENCE or part.name in _CELLS else 0
