"""Code in HTML, without what highlighters add to it."""

import re
from itertools import islice

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from corpusmill.readers.html_elements import BLOCKS, class_names, is_hidden, is_unread

_LANGUAGE = re.compile(r"(?:^| )(?:lang(?:uage)?-|highlight-(?:source-)?|brush: ?)([\w+#.-]{1,30})")
_NO_LANGUAGE = frozenset(("default", "none", "plain", "plaintext"))


def code_text(element: Tag) -> str:
    """Code as it is shown. Highlighters end lines with newlines, with `<br>`, or with a block for each line."""
    parts: list[str] = []
    pending: list[PageElement | None] = [element]  # None stands for the end of a line
    while pending:
        node = pending.pop()
        if type(node) is NavigableString:
            parts.append(node)
        elif node is None:
            parts += ["\n"] if parts and not parts[-1].endswith("\n") else []
        elif isinstance(node, Tag) and not (is_unread(node.name, node.attrs) or is_hidden(node.name, node.attrs)):
            if node.name == "br":
                parts.append("\n")
            ends_line = [None] if node.name in BLOCKS and node.name != "td" else []
            pending += [*ends_line, *reversed(node.contents), *ends_line]
    return "".join(parts).replace("\r\n", "\n").replace("\xa0", " ")


def code_language(code: Tag) -> str:
    for element in filter(None, (code.find("code"), code, *islice(code.parents, 2))):
        named = _LANGUAGE.search(" ".join(class_names(element.attrs)))
        if named and named[1] not in _NO_LANGUAGE:
            return named[1]
    return ""
