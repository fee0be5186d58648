"""The text of a record's field, which may be plain, Markdown or HTML, and often is plain with a few stray tags."""

import re
from html import unescape

from corpusmill.readers.base import Parsed
from corpusmill.readers.text import parse_lines
from corpusmill.readers.text_lines import without_colours

_INLINE = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|o:p|ruby|s|small|span|strike|strong|sub|sup|tt|u"
_BLOCK = "article|blockquote|body|center|dd|div|dl|dt|figure|figcaption|h[1-6]|html|li|ol|p|pre|section|ul"
_TABLE = "caption|table|tbody|td|tfoot|th|thead|tr"
_CODE = r"(?P<code>^ {0,8}(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^ {0,8}(?P=fence)|\Z)|`[^`\n]{1,500}`)"
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)(?:\s+[a-z-]+(?![\w:-]|\s*=))*+)*+"""
# Only HTML's own names count, with attributes that have values: so neither `a<b and c>d` nor List<String> is a tag.
_TAG = rf"<(?P<closing>/?)(?P<name>{_INLINE}|{_BLOCK}|{_TABLE}|br|hr|img)(?P<attributes>{_ATTRIBUTES})\s*/?>"
_UNREAD = (
    r"<!--(?s:.*?)(?:(?P<comment_end>-->)|\Z)|"
    r"<(?P<unread>script|style|head|rt|rp)\b[^<>]*>(?s:.*?)(?:(?P<unread_end></(?P=unread)\s*>)|\Z)"
)
_ENTITY = r"(?P<entity>&(?:[a-z]\w{1,30}|#\d{1,7}|#x[\da-f]{1,6});)"
# A lookahead for the first character spares most positions the alternatives.
_MARKUP = re.compile(f"(?=[ `~<&])(?:{_CODE}|{_UNREAD}|{_TAG}|{_ENTITY})", re.IGNORECASE | re.MULTILINE)
_GAP = re.compile(rf"{_CODE}|\n{{3,}}", re.MULTILINE)
_CLOSING = re.compile(r"</([a-z][\w:]*)", re.IGNORECASE)
_BREAKS = re.compile(f"{_BLOCK}|table|hr")
_STRUCTURE = re.compile(rf"{_CODE}|</(?:table|ul|ol|pre|h[1-6])>", re.IGNORECASE | re.MULTILINE)
_OPENING = re.compile(rf"<(?P<name>[a-z][\w:-]*+)(?:(?P<attributes>{_ATTRIBUTES})\s*/?>)?", re.IGNORECASE)
_VOID = {"br", "hr", "wbr", "col", "p", "li", "td", "tr"}  # with those that are often left open
_MARKDOWN_SIGNS = (  # each opens with a literal, which makes separate passes faster than one alternation
    re.compile(r"\n(?:#{1,6} \S|```|~~~|\|? ?:?-{3,}:? ?\|)"),
    re.compile(r"\*\*(?<![A-Za-z\d*]\*\*)[^*\s][^*\n]{0,200}\*\*"),
    re.compile(r"\]\((?:https?://|[./#])"),
)
_MARKDOWN_HARM = re.compile(
    rf"(?=[ `~$*<_\n])(?:{_CODE}|(?P<math>\$\$?[^$]{{1,500}}\$\$?)"
    r"|(?P<sign>(?<=[A-Za-z\d)])\*(?=[A-Za-z\d(])|(?<=\d)\*\*(?=\d)|<(?=[A-Za-z])(?!https?:)|__(?=[a-z]+__))"
    r"|(?<=[^\s|])(?P<line_end>\n)(?=[^\n]))",
    re.MULTILINE,
)
_SINGLE_LINE_END = re.compile(r"\n(?<=[^\s|]\n)[^\n]")
_BARE_LINE_END = re.compile(r"(?<=[^>\s])\n(?=[^<\s])")


def parse_field(text: str) -> Parsed:
    text = _plain_lines(text)
    is_markdown = not text.lstrip().startswith("<") and any(sign.search(f"\n{text}") for sign in _MARKDOWN_SIGNS)
    if "<" in text and "</" in text and any(not found["code"] for found in _STRUCTURE.finditer(text)):
        return _markdown(text) if is_markdown else _html(text)
    text = _without_tags(text)
    return _markdown(_unharmed(text)) if is_markdown else parse_lines(text, is_file=False)


def without_markup(text: str) -> str:
    """Text less colour codes and stray tags. Code stays as it is."""
    return _without_tags(_plain_lines(text))


def _plain_lines(text: str) -> str:
    text = without_colours(text)
    return text.replace("\r\n", "\n") if "\r" in text else text


def _without_tags(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text
    closed = _closed_names(text)
    text = _MARKUP.sub(lambda found: _replacement(found, closed), text)
    return _GAP.sub(lambda found: found["code"] or "\n\n", text) if "\n\n\n" in text else text


def _closed_names(text: str) -> set[str]:
    return {name.lower() for name in _CLOSING.findall(text)}


def _replacement(found: re.Match[str], closed: set[str]) -> str:
    if found["code"]:
        return found[0]
    if found["entity"]:
        return unescape(found[0])
    if not found["name"]:  # a comment or a script, unless it is only spoken of
        return "" if found["comment_end"] or found["unread_end"] else found[0]
    name = found["name"].lower()
    if name not in closed and name not in ("br", "hr") and not found["attributes"]:
        return "" if name == "p" and not found.string[found.start() - 1 : found.start()].strip("\n") else found[0]
    if _BREAKS.fullmatch(name):
        return "\n\n"
    marks = {"td": " ", "th": " ", "tr": "\n"} if found["closing"] else {"sup": "^", "sub": "_"}
    return (marks | {"br": "\n", "code": "`"}).get(name, "")


def _unharmed(text: str) -> str:
    """Keep Markdown from taking 2*3*4 for emphasis, a<b for a tag, or a line's end for a space."""
    is_at_risk = "*" in text or "<" in text or "_" in text or _SINGLE_LINE_END.search(text)
    return _MARKDOWN_HARM.sub(_protected, text) if is_at_risk else text


def _protected(found: re.Match[str]) -> str:
    if found["sign"]:
        return "".join(f"\\{sign}" for sign in found["sign"])
    return "  \n" if found["line_end"] else found[0]


def _markdown(text: str) -> Parsed:
    from corpusmill.readers.markdown import parse_markdown

    return parse_markdown(text)


def _html(text: str) -> Parsed:
    from corpusmill.readers.html_blocks import fragment_blocks  # BeautifulSoup is slow to load

    if not text.lstrip().startswith("<"):  # prose with a table in it, whose lines are meant
        text = _BARE_LINE_END.sub("<br>", text)
    closed = _closed_names(text)
    return Parsed(fragment_blocks(_OPENING.sub(lambda found: _escaped(found, closed), text)))


def _escaped(found: re.Match[str], closed: set[str]) -> str:
    name = found["name"].lower()
    is_tag = found["attributes"] is not None and (found["attributes"] or name in closed or name in _VOID)
    return found[0] if is_tag else f"&lt;{found[0][1:]}"
