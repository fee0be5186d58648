"""HTML blocks inside Markdown."""

import re

from corpusmill.core import Block

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TAGS_ALONE = re.compile(r"^(?:[ \t]*</?[A-Za-z][\w:-]*(?:\s[^<>]{0,2000})?/?>)+[ \t]*$", re.MULTILINE)
_STRUCTURE = re.compile(r"<(?:table|ul|ol|dl|pre|h[1-6]|script|style|svg|figure)\b", re.IGNORECASE)
_OPENING_TAG = re.compile(r"^[ \t]*(?=<)", re.MULTILINE)


def has_structure(html: str) -> bool:
    return _STRUCTURE.search(html) is not None


def html_to_blocks(html: str) -> list[Block]:
    from corpusmill.readers.html_blocks import fragment_blocks  # BeautifulSoup is slow to load

    return fragment_blocks(html)


def without_wrappers(html: str) -> str:
    """The lines inside wrapping tags, less comments and the indent that would make them code."""
    inner = _TAGS_ALONE.sub("", _COMMENT.sub("", html))
    return inner if "```" in inner else "\n".join(line.lstrip() for line in inner.split("\n"))


def as_inline(html: str) -> str:
    """After an empty inline tag, a line's own tags open no HTML block."""
    return _OPENING_TAG.sub("<wbr>", html.strip())
