"""HTML as a tree."""

import re
from typing import Any

from bs4 import BeautifulSoup, Tag

from corpusmill.readers.base import UnreadableError

_MAX_DEPTH = 2000  # browsers stop nesting at 512
# The parser would stop at an early </html>, and take all that follows XHTML's <title/> for a title.
_ENDS_PARSING = re.compile(r"</(?:html|body)\s*>|<(?:title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)


class _Tree(BeautifulSoup):
    def handle_starttag(self, *arguments: Any, **options: Any) -> Tag | None:
        if len(self.tagStack) > _MAX_DEPTH:
            raise UnreadableError("too_deep", f"its elements are nested over {_MAX_DEPTH:,} deep: close their tags")
        return super().handle_starttag(*arguments, **options)


def parse_html(html: str) -> BeautifulSoup:
    """Each attribute is one string, `class` too."""
    return _Tree(f"<!DOCTYPE html>{_ENDS_PARSING.sub('', html)}", "lxml", multi_valued_attributes=None)
