"""The text of a Markdown paragraph without its syntax. Inline code and formulas stay as they are written."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import unquote

from corpusmill.core.text import HAN, NUMERAL, UNSPACED, join_wrapped

LINE_BREAK = "\ufdd0"  # a noncharacter, which no text holds

_TAG = re.compile(r"</?([A-Za-z][\w:-]*)")
# Any other name in angle brackets, as in List<String>, is text unless it has attributes or a closing tag.
_ELEMENTS = frozenset(
    "a abbr b big blockquote br center cite code del details div em font hr i img ins kbd li mark ol p pre q s "  # noqa: SIM905
    "samp small span strike strong sub summary sup tt u ul var wbr".split()
)
_UNREAD = frozenset(("rt", "rp", "script", "style"))
# Nobody wraps a line just before a field's label, a speaker or an article's number, unless by chance.
_ENTRY = re.compile(
    rf"\n(?:[{HAN}][\w　 ]{{0,9}}[：:]|[A-Z][\w-]{{0,12}}(?: [\w-]{{1,12}})?(?:：|: )"
    rf"|第[{NUMERAL}\d]{{1,12}}[条章节][^\S\n]|[（(][{NUMERAL}\d]{{1,3}}[）)]|[{NUMERAL}\d]{{1,3}}、)"
)
_LEFTOVER = re.compile(
    r"(?P<code>`` .{1,1000}? ``|`[^`]{1,1000}`)"
    # CommonMark sees no emphasis in **注意：**正文, because the closing stars follow punctuation.
    rf"|\*\*(?!(?<=\d\*\*)\d)(?P<strong>(?=[^*\n]{{0,200}}[{UNSPACED}])[^*\s][^*\n]{{0,400}})\*\*"
    r"|\{\{\{? ?\.(?P<variable>[\w.-]{1,60}) ?\}\}\}?"  # a site variable's name is the nearest thing to its value
    r"|(?<=\S)\[\^(?:\d{1,4}|[a-z]{4,40})\]"  # the mark of a footnote that is missing
)


@dataclass(slots=True)
class Run:
    """One paragraph, heading or cell in pieces. Tags and links are noted by their places in `parts`."""

    parts: list[str] = field(default_factory=list)
    tags: list[int] = field(default_factory=list)
    links: list[tuple[int, int, str]] = field(default_factory=list)

    def cut(self, length: int) -> None:
        del self.parts[length:]
        while self.tags and self.tags[-1] >= length:
            self.tags.pop()
        while self.links and self.links[-1][0] >= length:
            self.links.pop()

    def end_link(self, start: int, target: str) -> None:
        if not target.startswith("data:"):
            self.links.append((start, len(self.parts), target))

    def take(self) -> tuple[str, tuple[str, ...]]:
        """The text with its line ends, and its links. The run is then empty."""
        parts = self.parts
        if not parts and not self.links:
            return "", ()
        if self.tags:
            self._replace_tags()
        text = "".join(parts)
        if "*" in text or "{" in text or "^" in text:
            text = _without_leftovers(text)
        links = self._take_links() if self.links else ()
        parts.clear()
        return text, links

    def _take_links(self) -> tuple[str, ...]:
        links = []
        for start, end, target in self.links:
            words = unwrapped(_without_leftovers("".join(self.parts[start:end])).replace(LINE_BREAK, " "))
            links.append(f"[{words}]({unquote(target) if '%' in target else target})")
        self.links.clear()
        return tuple(links)

    def _replace_tags(self) -> None:
        parts = self.parts
        named = {place: _TAG.match(parts[place]) for place in self.tags}
        closed = {tag[1] for tag in named.values() if tag and tag[0].startswith("</")}
        unread_from = None
        for place, tag in named.items():
            is_empty = parts[place].endswith("/>") or place + 1 in named or place + 1 == len(parts)
            parts[place] = _tag_text(parts[place], tag[1], closed, is_empty) if tag else ""  # a comment has no name
            if tag and tag[1].lower() in _UNREAD:
                if unread_from is not None:
                    parts[unread_from:place] = [""] * (place - unread_from)
                unread_from = None if tag[0].startswith("</") or tag[1] not in closed else place
        self.tags.clear()


def unwrapped(text: str) -> str:
    """Wrapped lines joined; lines that the writer broke stay apart."""
    if "\n" not in text and LINE_BREAK not in text:
        return text.strip()
    if LINE_BREAK not in text and not _ENTRY.search(text):
        return join_wrapped(text.split("\n"))
    lines = [join_wrapped(entry.split("\n")) for part in text.split(LINE_BREAK) for entry in _entries(part)]
    return "\n".join(filter(None, lines))


def _entries(text: str) -> list[str]:
    """The text cut before each label or number, where two or more lines open with one."""
    starts = [entry.start() for entry in _ENTRY.finditer(f"\n{text}")]
    if len(starts) < 2:
        return [text]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]


def _without_leftovers(text: str) -> str:
    # One character is far quicker to look for than two.
    if ("*" in text and "**" in text) or ("{" in text and "{{" in text) or ("^" in text and "[^" in text):
        return _LEFTOVER.sub(lambda found: found["code"] or found["strong"] or found["variable"] or "", text)
    return text


def _tag_text(html: str, name: str, closed: set[str], is_empty: bool) -> str:
    match name.lower():
        case "br" | "li" | "p":
            return LINE_BREAK
        case "sup" | "sub" as script:  # without a mark, 2<sup>32</sup> would read as 232
            return "" if is_empty or html.startswith("</") else {"sup": "^", "sub": "_"}[script]
        case "code":
            return "`"
    return "" if name in _ELEMENTS or name in closed or "=" in html or html.endswith("/>") else html
