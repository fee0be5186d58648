"""HTML in which a string is text unless this module made it."""

import re
from collections.abc import Iterable
from html import escape
from typing import TypeAlias


class Html(str):
    """Markup that is safe to put in the page as it is."""


Content: TypeAlias = "str | Iterable[Content] | None"

# Controls and lone surrogates are not valid in HTML, and direction overrides make text read as other text.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_VOID = frozenset({"input", "meta", "link"})
_NAME_CHARS = 80


def _escaped(text: str, quote: bool) -> str:
    return escape(_UNSHOWABLE.sub("\ufffd", text), quote)


def join(*contents: Content) -> Html:
    parts: list[str] = []
    for content in contents:
        if isinstance(content, str):
            parts.append(content if isinstance(content, Html) else _escaped(content, quote=False))
        elif content is not None:
            parts.append(join(*content))
    return Html("".join(parts))


def tag(selector: str, /, *contents: Content, **attributes: str | float | bool | None) -> Html:
    """`tag("p.note", "text", aria_live="polite")`. An attribute that is None or False is left out."""
    name, *classes = selector.split(".")
    opening = [name]
    for key, value in ({"class": " ".join(classes) or None} | attributes).items():
        if value is True:
            opening.append(key)
        elif value is not None and value is not False:
            shown = f"{value:.4g}" if isinstance(value, float) else str(value)
            opening.append(f'{key.replace("_", "-")}="{_escaped(shown, quote=True)}"')
    return Html(f"<{' '.join(opening)}>" + ("" if name in _VOID else f"{join(*contents)}</{name}>"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def name(value: object) -> str:
    """A name from the data, at a length that a page can hold. The end of a path says the most, so it stays."""
    text = str(value)
    return text if len(text) <= _NAME_CHARS else f"{text[: _NAME_CHARS // 3]}…{text[-_NAME_CHARS // 2 :]}"


def code(value: object) -> Html:
    return tag("code", name(value))
