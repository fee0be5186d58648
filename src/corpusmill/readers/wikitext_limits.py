"""The wikitext parser reads on from each opening to the page's end if nothing closes it, so their number is limited."""

import re

from corpusmill.readers.base import UnreadableError

_MAX_OPEN = 100
_NEEDS_NO_END = r"(?!(?:br|hr|wbr|li|dt|dd|tr|td|th)\b)"
_PAIRS = tuple(
    re.compile(f"(?P<opening>{opening})|{closing}", re.IGNORECASE)
    for opening, closing in (
        (r"\{\{", r"\}\}"),
        (r"\{\|", r"\|\}"),
        (r"\[\[|\[(?=https?:|//)", r"\]\]?"),
        (r"<!--", r"-->"),
        (rf"<{_NEEDS_NO_END}[a-z]+[ >]", r"</[a-z]|/>"),
    )
)


def require_closed_markup(text: str) -> None:
    for pair in _PAIRS:
        depth = 0
        for mark in pair.finditer(text):
            depth = depth + 1 if mark["opening"] else max(depth - 1, 0)
            if depth > _MAX_OPEN:
                raise UnreadableError("too_deep", f"over {_MAX_OPEN} brackets or tags are open at once: close them")
