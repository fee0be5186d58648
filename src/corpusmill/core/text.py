"""Text basics that are right for Chinese and for English."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import pairwise

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"  # for use inside a character class
UNSPACED = HAN + "\u2e80-\u2fdf\u3001-\u30ff\uff01-\uff60"  # with radicals, kana and full-width punctuation
NUMERAL = "零〇一二两三四五六七八九十百千"

ARTICLE_START = re.compile(
    rf"第 ?([{NUMERAL}]{{1,12}}|\d{{1,5}}(?:\.\d{{1,3}}){{0,3}}) ?条(?:之[一二三四五六七八九十]{{1,2}})?"
)

_RAW_PREFIX = "data/raw/"
_FIRST_WIDE = "\u2e80"
_HAN_RUN = re.compile(f"[{HAN}]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_WIDE_PUNCTUATION = re.compile("[\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]")
_LATIN_WORD = re.compile("[A-Za-z]+")
_CLOSERS = "”’」』）》】\"')\\]"
_SENTENCE_END = re.compile(  # opening with one class lets the search skip all that is not in it
    r"[。！？.!?\n](?:"
    rf"(?<=[。！？])[。！？]*[{_CLOSERS}]*\s*"
    r"|(?<=\n)\s*"
    rf"|(?<=[{HAN}][!?])[!?]*[{_CLOSERS}]*\s*"
    r"|(?<![.!?].)(?:(?<=[a-z]{5}\.)|(?P<doubt>(?<=\.))|(?<!\.))"  # no abbreviation is so long
    rf"[.!?]{{0,2}}[{_CLOSERS}]{{0,3}}\s+(?=[^a-z\s]))"
)
_NO_END = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|Mr|Mrs|Ms|Dr|Prof|No|Fig|St|[A-Z])|^\d+(?:\.\d+)*)$")


def has_han(text: str) -> bool:
    return not text.isascii() and _HAN_RUN.search(text) is not None


def count_han(text: str) -> int:
    return 0 if text.isascii() else sum(map(len, _HAN_RUN.findall(text)))


def is_chinese(text: str) -> bool:
    """Whether Han characters outnumber Latin words."""
    han = count_han(text)
    return 2 * han > len(text) or (han > 0 and han > len(_LATIN_WORD.findall(text)))


def join_wrapped(lines: Iterable[str]) -> str:
    """Join the lines of one paragraph: with a space, except where Chinese has none."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts and _is_spaced(parts[-1][-1], line[0]):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _is_spaced(*ends: str) -> bool:
    return max(ends) < _FIRST_WIDE or not (all(map(_UNSPACED.match, ends)) or any(map(_WIDE_PUNCTUATION.match, ends)))


def split_sentences(text: str) -> list[str]:
    """Sentences with their trailing space, so that they join back into `text` exactly."""
    return [text[start:end] for start, end in pairwise(sentence_bounds(text))]


def sentence_bounds(text: str) -> list[int]:
    """Where each sentence starts, and then where the text ends."""
    bounds = [0]
    for end in _SENTENCE_END.finditer(text):
        if end.lastgroup == "doubt":
            before = text[max(bounds[-1], end.start() - 12) : end.start()]
            if _NO_END.search(before, before.rfind(" ") + 1):
                continue
        bounds.append(end.end())
    return [*bounds, len(text)] if bounds[-1] < len(text) else bounds


def split_words(text: str) -> list[str]:
    """Words by segmentation, without punctuation or space."""
    import rjieba  # its dictionary takes a while to load, and most stages never need it

    return [word for word in rjieba.cut(text) if word[0].isalnum()]


def matches_source(source: str, pattern: str) -> bool:
    """A pattern is a file or a folder below data/raw, or a glob in which `*` crosses folders."""
    if pattern.startswith(_RAW_PREFIX):  # as a shell completes it
        source = _RAW_PREFIX + source
    return source == pattern or source.startswith(pattern.rstrip("/") + "/") or fnmatchcase(source, pattern)
