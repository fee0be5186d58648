"""What a chunk cites, and what it can be cited as."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath

from corpusmill.chunk.references import Citation
from corpusmill.core import Block
from corpusmill.core.text import ARTICLE_START, HAN, NUMERAL

_NUMBER = rf"(?:[{NUMERAL}]{{1,12}}|\d{{1,5}}(?:\.\d{{1,3}}){{0,3}})"
_ARTICLE = re.compile(rf"第 ?({_NUMBER}) ?(?:条(之[一二三四五六七八九十]{{1,2}})?|(?<=\d)节|(?<=\d )节)")
_BOOK_TITLE = re.compile(r"《((?:[^《》\n]|《[^《》\n]{1,40}》){1,80})》")
# What may stand between a name and its article, or between two articles of one document.
_AFTER_TITLE = re.compile(rf"(?:[（(][^()（）\n]{{0,40}}[)）])?(?:中的?|的)? ?(?:第{_NUMBER}[编章节])*")
_NEXT_ARTICLE = re.compile(rf"(?:[、和]?第[（(]?{_NUMBER}[)）]?[款项])* ?(?:[、，和及与至到或]|以及|或者) ?")
# Later in the same sentence, an article that follows one of these is of the document named last.
_NO_NEW_NAME = re.compile("(?:^|[和及与或有在]|或者|依照|按照|根据|依据|参照|适用|违反|符合|上述|[该同]法)$")
_HAN_RUN = re.compile(f"[{HAN}]*")
_MOST_WORDS = 30
SEE = ("见", "参阅", "参照", "参考")
_NUMBERED_START = re.compile(r"(\d{1,3}(?:\.\d{1,3}){1,3})(?![\d.%])|(\d{1,3})[.、 ]")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_PAGE_SUFFIXES = ("", ".md", ".markdown", ".mdx", ".html", ".htm")
_DIGITS = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_UNITS = {"十": 10, "百": 100, "千": 1000}
_PUNCTUATION = re.compile(r"[\W_]+")
_NAME_NOISE = re.compile(rf"中华人民共和国|[（(](?![{NUMERAL}]{{1,3}}[)）])[^()（）]{{0,40}}[)）]|[\W_]")


@lru_cache(4096)
def plain_name(title: str) -> str:
    """A name as others cite it: 中华人民共和国公司法（2023修订） is 公司法. A series keeps its （二）."""
    return _NAME_NOISE.sub("", title).lower()


def heading_anchor(text: str) -> str:
    """Site generators differ in what they do with spaces and punctuation, so neither counts."""
    lower = text.lower().replace(" ", "").replace("-", "")
    return "#" + (lower if lower.isalnum() else _PUNCTUATION.sub("", lower))


@lru_cache(4096)
def article_number(number: str) -> str:
    if number[0].isdecimal():
        return number
    total = digit = 0
    for character in number:
        if character in _UNITS:
            total, digit = total + (digit or 1) * _UNITS[character], 0
        else:
            digit = digit * 10 + _DIGITS[character]
    return str(total + digit)


def anchors(blocks: list[Block]) -> list[str]:
    found = []
    for block in blocks:
        text, kind = block.text, block.kind
        if kind == "heading":
            if text:
                found.append(heading_anchor(text))
            if block.label:
                found.append(heading_anchor(block.label))
        elif kind != "paragraph" and kind != "item":
            continue
        if (first := text[:1]) == "第":
            if ARTICLE_START.match(text) and (article := _ARTICLE.match(text)):
                found.append(article_number(article[1]) + (article[2] or ""))
        elif first.isdecimal() and (numbered := _NUMBERED_START.match(text)) and (numbered[1] or kind == "heading"):
            found.append(numbered[1] or numbered[2])
    return found


def link_words(link: str) -> str:
    return link[1:].rpartition("](")[0]


def count_citations(text: str) -> int:
    """At least as many as `citations` finds in the text."""
    return (text.count("《") if "《" in text else 0) + (len(_ARTICLE.findall(text, 1)) if "第" in text else 0)


def citations(*blocks: Block) -> list[Citation]:
    found: list[Citation] = []
    for block in blocks:
        text = block.text
        if ("《" in text or ("第" in text and _ARTICLE.search(text, 1))) and block.kind not in ("code", "formula"):
            found += _cited_in(text)
        if block.links:
            found += filter(None, map(_linked, block.links))
    return found


@lru_cache(4096)
def _linked(link: str) -> Citation | None:
    words, _, target = link.rpartition("](")
    target = target[:-1] if words.startswith("[") and target.endswith(")") else link
    if _SCHEME.match(target):
        return None
    path, _, fragment = target.partition("#")
    path = path.partition("?")[0]
    if _is_page(path) and (path or fragment):
        return Citation("link", path, heading_anchor(fragment) if fragment else "")
    return None


def _is_page(path: str) -> bool:
    is_usual = "." not in path or path.endswith(".md")  # parsing a path is slow
    return is_usual or PurePosixPath(path).suffix.lower() in _PAGE_SUFFIXES


def _words_before(text: str, end: int) -> str:
    backwards = text[max(end - _MOST_WORDS, 0) : end].removesuffix(" ").removesuffix("\n")[::-1]
    return run[0][::-1] if (run := _HAN_RUN.match(backwards)) else ""


def _carries_on(text: str, previous_end: int, start: int) -> bool:
    """Whether an article is of the same document as the one before it."""
    between = text[previous_end:start]
    if _NEXT_ARTICLE.fullmatch(between):
        return True
    return "。" not in between and _NO_NEW_NAME.search(_words_before(text, start)) is not None


def _cited_in(text: str) -> Iterator[Citation]:
    leading_to = {}
    for named in _BOOK_TITLE.finditer(text) if "《" in text else ():
        if gap := _AFTER_TITLE.match(text, named.end()):
            leading_to[gap.end()] = named
    previous, previous_end = None, 0
    for article in _ARTICLE.finditer(text, 1):  # at 0 an article is defined, not cited
        anchor, start = article_number(article[1]) + (article[2] or ""), article.start()
        if title := leading_to.pop(start, None):
            previous = Citation("title", plain_name(title[1]), anchor)
        elif previous and _carries_on(text, previous_end, start):
            previous = Citation(previous.by, previous.name, anchor)
        else:
            previous = Citation("words", _words_before(text, start), anchor)
        previous_end = article.end()
        yield previous
    for title in leading_to.values():
        yield Citation("title" if text.endswith(SEE, 0, title.start()) else "mention", plain_name(title[1]))
