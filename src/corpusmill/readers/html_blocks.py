"""From an HTML tree to blocks."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from bs4 import Tag
from bs4.element import NavigableString

from corpusmill.core import Block
from corpusmill.core.text import join_wrapped
from corpusmill.readers.html_code import code_language, code_text
from corpusmill.readers.html_elements import BLOCKS, HEADINGS, LISTS, is_hidden, is_tex, is_unread
from corpusmill.readers.html_math import formula
from corpusmill.readers.html_tables import data_rows, table_blocks
from corpusmill.readers.html_tree import parse_html

_BREAK = "\0"  # the parser lets none through
_SPACES = re.compile("[ \t\r\f\xa0]+")
_EMPTY_LINE = re.compile(r"\n{2,}")
_DISPLAY_TEX = re.compile(r"\$\$([^$]+)\$\$|\\\[((?:(?!\\\]).)+)\\\]", re.DOTALL)
_NOT_A_POWER = re.compile(r"\s*(?:st|nd|rd|th|TM|[\[（(]\d+[)）\]]|[^\w+−(-].*|)\s*", re.DOTALL)
_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")

Steps = Iterator[Tag]  # a visit, which pauses at each child element that is to be visited in its turn


def fragment_blocks(html: str) -> list[Block]:
    """All the content of a piece of HTML, with no search for a main text."""
    return element_blocks(parse_html(f"<body>{html}"))


def element_blocks(element: Tag) -> list[Block]:
    """The content of an element, less what is hidden."""
    writer = _Writer()
    visits = [writer.visit(element)]  # no recursion: a page with unclosed tags nests by the thousand
    while visits:
        child = next(visits[-1], None)
        if child is None:
            visits.pop()
        elif not (is_unread(child.name, child.attrs) or is_hidden(child.name, child.attrs)):
            visits.append(writer.visit(child))
    writer.end_block()
    return writer.blocks


class _Writer:
    """Gathers inline text, and makes a block of it wherever a block element starts or ends."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._parts: list[str] = []
        self._links: list[str] = []
        self._heading = 0
        self._lists: list[tuple[int, str] | None] = []  # an ordered list's next number, and its style
        self._top: int | None = None  # the depth of the section's outermost item: numbered headings are lists too
        self._label: str | None = None  # of the item whose text comes next

    def children(self, element: Tag) -> Steps:
        for child in element.contents:
            if isinstance(child, Tag):
                yield child
            elif type(child) is NavigableString:  # its subclasses are comments and the like
                self._parts.append(child)

    def visit(self, element: Tag) -> Steps:
        name = element.name
        if name in BLOCKS:
            return self._block(element)
        if name == "a":
            return self._link(element)
        if name in ("sup", "sub"):
            return self._raised(element)
        if name == "br":
            self._parts.append(_BREAK)
        elif name == "math" or is_tex(name, element.attrs):
            self._formula(*formula(element))
        elif name in ("code", "tt"):
            self._inline_code(element)
        else:
            return self.children(element)
        return iter(())

    def end_block(self) -> None:
        source, self._parts = "".join(self._parts), []
        if not source.strip():
            return
        lines = (join_wrapped(_SPACES.sub(" ", line).split("\n")) for line in source.split(_BREAK))
        for text in filter(None, _EMPTY_LINE.split("\n".join(lines).strip())):
            self.blocks.append(self._typed(text))
            self.blocks[-1].links = tuple(self._links)
            self._links, self._label, self._heading = [], None, 0  # so an unclosed heading takes no more than this

    def _typed(self, text: str) -> Block:
        if self._heading:
            self._top = None
            return Block("heading", text.replace("\n", " "), self._heading)
        if self._label is not None:
            depth = min(max(len(self._lists) - 1, 0), 20)
            self._top = depth if self._top is None else min(self._top, depth)
            return Block("item", text.replace("\n", " "), depth - self._top, self._label)
        if tex := _DISPLAY_TEX.fullmatch(text):
            return Block("formula", (tex[1] or tex[2]).strip())
        return Block("paragraph", text)

    def _block(self, element: Tag) -> Steps:
        self.end_block()
        name = element.name
        if name == "pre":
            self._code(element)
        elif name == "table" and (rows := data_rows(element)):
            self.blocks += table_blocks(element, rows, element_blocks)
        elif name in LISTS:
            self._lists.append((_number(element, "start", 1), str(element.get("type", ""))) if name == "ol" else None)
            yield from self.children(element)
            self.end_block()
            self._lists.pop()
        else:
            if name == "li":
                self._label = self._next_label(element)
            elif name in HEADINGS:
                self._heading = int(name[1])
            yield from self.children(element)
            self.end_block()
            if name == "li":
                self._label = None
        if name in HEADINGS:
            self._heading = 0

    def _next_label(self, item: Tag) -> str:
        if not self._lists or self._lists[-1] is None:
            return ""
        number, style = self._lists[-1]
        number = _number(item, "value", number)
        self._lists[-1] = (number + 1, style)
        return f"{_styled(number, style)}."

    def _link(self, link: Tag) -> Steps:
        target = str(link.get("href", "")).strip()
        if target.startswith("#") and link.string and link.string.strip("\u200b\ufe0e ") in ("#", "¶", "§", "↩", ""):
            return
        start, parts = len(self._parts), self._parts
        yield from self.children(link)
        has_words = parts is self._parts and any(map(str.strip, parts[start : start + 50]))
        if has_words and target and not target.lower().startswith(("data:", "javascript:")):
            self._links.append(unquote(target))

    def _raised(self, element: Tag) -> Steps:
        """Without a mark, 2<sup>32</sup> would read as 232. A footnote's linked number is no part of the sentence."""
        first = [node for node in islice(element.descendants, 8) if isinstance(node, Tag | NavigableString)]
        if any(isinstance(node, Tag) and str(node.get("href", "")).startswith("#") for node in first):
            return
        follows_text = self._parts and self._parts[-1][-1:].strip()
        if follows_text and not _NOT_A_POWER.fullmatch("".join(node for node in first if isinstance(node, str))):
            self._parts.append("^" if element.name == "sup" else "_")
        yield from self.children(element)

    def _formula(self, tex: str, display: bool) -> None:
        if tex and display:
            self.end_block()
            self.blocks.append(Block("formula", tex))
        elif tex:
            self._parts.append(f"${tex}$")

    def _inline_code(self, element: Tag) -> None:
        code = code_text(element)
        if "\n" in code.strip() and (element.find(("br", "pre", "div")) or code.strip().count("\n") > 1):
            self.end_block()
            self._code(element)
        elif code := " ".join(code.split()):
            self._parts.append(f"`` {code} ``" if "`" in code else f"`{code}`")

    def _code(self, element: Tag) -> None:
        if (code := code_text(element).strip("\n").rstrip()).strip():
            self.blocks.append(Block("code", code, label=code_language(element)))


def _number(element: Tag, attribute: str, default: int) -> int:
    value = str(element.get(attribute, "")).strip()
    return int(value) if value.isdecimal() and len(value) < 10 else default


def _styled(number: int, style: str) -> str:
    if style in ("a", "A") and 1 <= number <= 26:
        return chr(ord(style) + number - 1)
    if style in ("i", "I") and 1 <= number < 40:
        numeral = "x" * (number // 10) + _ROMAN[number % 10]
        return numeral.upper() if style == "I" else numeral
    return str(number)
