"""The text of a Markdown paragraph without its syntax. Inline code and formulas stay as they are written."""

import re
from functools import cache
from html import unescape
from typing import Any
from urllib.parse import unquote

import mistune
from mistune.plugins.math import INLINE_MATH_PATTERN, parse_inline_math

from corpusmill.core.text import UNSPACED, join_wrapped

_SYNTAX = re.compile(r"[*_\[<\\&$`{]|  \n")
_LINE_BREAK = "\ue000"
_TAG = re.compile(r"</?([A-Za-z][\w:-]*)")
# Any other name in angle brackets, as in List<String>, is text unless it has attributes or a closing tag.
_ELEMENTS = frozenset(
    "a abbr b big blockquote br center cite code del details div em font hr i img ins kbd li mark ol p pre q s "  # noqa: SIM905
    "samp small span strike strong sub summary sup tt u ul var wbr".split()
)
_UNREAD = frozenset(("rt", "rp", "script", "style"))
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]{1,40}\]:? ?")
_SITE_VARIABLE = re.compile(r"\{\{\{? ?\.([\w.-]{1,60}) ?\}\}\}?")  # its name is the nearest thing to its value
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});")
# Most paragraphs hold no syntax but these two, and mistune takes ten times as long over them.
_CODE_OR_LINK = re.compile(
    r"(?<!`)`(?! )[^`\n]+`(?!`)"
    r"|(?<!!)\[(?P<words>(?:[^][*_<\\&$`{^\n]|`(?! )[^`\n]+`)+)\]\((?!data:)(?P<target>[^\s()<>\\&`]*)\)"
)
_TIMES = r"(?:(?<=[0-9A-Za-z)])\*|(?<=[0-9])\*\*)(?=[0-9A-Za-z(])"  # CommonMark would make 234 of 2*3*4
# CommonMark sees no emphasis in **注意：**正文, because the closing stars follow punctuation.
_CHINESE_STRONG = rf"\*\*(?P<chinese_strong_text>(?=[^*\n]{{0,200}}[{UNSPACED}])[^*\s][^*\n]{{0,400}})\*\*"


def _parse_strong(parser: mistune.InlineParser, found: re.Match[str], state: mistune.InlineState) -> int:
    inner = state.copy()
    inner.src = found["chinese_strong_text"]
    state.append_token({"type": "strong", "children": parser.render(inner)})
    return found.end()


def _parse_times(parser: mistune.InlineParser, found: re.Match[str], state: mistune.InlineState) -> int:
    state.append_token({"type": "literal", "raw": found[0]})
    return found.end()


@cache
def _parser() -> mistune.InlineParser:
    parser = mistune.InlineParser()
    parser.register("inline_math", INLINE_MATH_PATTERN, parse_inline_math, before="codespan", start_chars="$")
    parser.register("times", _TIMES, _parse_times, before="emphasis", start_chars="*")
    parser.register("chinese_strong", _CHINESE_STRONG, _parse_strong, before="emphasis", start_chars="*")
    return parser


class Inline:
    """`env` is mistune's, and holds the document's link definitions."""

    def __init__(self, env: dict[str, Any]) -> None:
        self._env = env
        self._source = ""
        self._links: list[str] = []

    def plain(self, source: str) -> tuple[str, tuple[str, ...]]:
        """The text, and its links."""
        if not _SYNTAX.search(source):
            return join_wrapped(source.split("\n")), ()
        self._source, self._links = source, []
        if not _SYNTAX.search(_CODE_OR_LINK.sub("x", source)):
            return join_wrapped(_CODE_OR_LINK.sub(self._simple_text, source).split("\n")), tuple(self._links)
        text = self._text(_parser()(source.strip(), self._env))
        lines = (join_wrapped(line.split("\n")) for line in text.split(_LINE_BREAK))
        return "\n".join(filter(None, lines)), tuple(self._links)

    def _simple_text(self, found: re.Match[str]) -> str:
        if found["words"] is None:
            return found[0]
        self._links.append(f"[{found['words'].strip()}]({unquote(found['target'])})")
        return found["words"]

    def _text(self, tokens: list[dict[str, Any]]) -> str:
        parts, unread = [], False
        for token in tokens:
            if token["type"] == "inline_html" and (tag := _TAG.match(token["raw"])) and tag[1].lower() in _UNREAD:
                unread = not tag[0].startswith("</") and f"</{tag[1]}>" in self._source
            if not unread:
                parts.append(self._token_text(token))
        return "".join(parts)

    def _token_text(self, token: dict[str, Any]) -> str:
        match token["type"]:
            case "text":
                text = _SITE_VARIABLE.sub(r"\1", _FOOTNOTE_MARK.sub("", token["raw"]))
                return _ENTITY.sub(lambda entity: unescape(entity[0]), text)
            case "literal":
                return str(token["raw"])
            case "codespan":
                code = token["raw"]
                return f"`` {code} ``" if "`" in code else f"`{code}`"
            case "inline_math":
                return f"${token['raw']}$"
            case "block_math":
                return f"$${token['raw']}$$"
            case "softbreak":
                return "\n"
            case "linebreak":
                return _LINE_BREAK
            case "image":
                return ""
            case "inline_html":
                return self._tag_text(token["raw"])
            case "link" if not token["attrs"]["url"].startswith("data:"):
                words = self._text(token["children"])
                self._links.append(f"[{join_wrapped(words.splitlines())}]({unquote(token['attrs']['url'])})")
                return words
        return self._text(token.get("children", []))

    def _tag_text(self, html: str) -> str:
        if not (tag := _TAG.match(html)):
            return ""  # a comment
        name = tag[1].lower()
        if name in ("br", "li", "p"):
            return _LINE_BREAK
        if name in ("sup", "sub"):  # without a mark, 2<sup>32</sup> would read as 232
            return "" if html.startswith("</") else {"sup": "^", "sub": "_"}[name]
        if name == "code":
            return "`"
        is_element = tag[1] in _ELEMENTS or html.startswith("</") or "=" in html or html.endswith("/>")
        return "" if is_element or f"</{tag[1]}>" in self._source else html
