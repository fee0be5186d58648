"""Join wrapped lines, and take out the hyphens that only broke a word."""

import re
from collections.abc import Iterable

from corpusmill.core.text import UNSPACED
from corpusmill.readers.labels import LEADER

_WORD = re.compile(r"[a-zà-ÿ]+(?:-[a-zà-ÿ]+)*")
_BROKEN_WORD = re.compile(r"[a-zà-ÿ-]*[a-zà-ÿ](?=[-‐]$)")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.)\S*[/_=?&-]$|\S@$|\S[–—]$|\w/$")
_WRAPPED_FIGURE = re.compile(r"-?\d{1,3}(?:,\d{3})+(?:\.\d{1,4})?%?|-?\d+\.\d+%?")
_DATE = re.compile(r"\d{4}年[\d月]+日?")
_HYPHENATED_OPENINGS = frozenset({"self", "well", "non", "half", "cross", "high", "low", "long", "short", "third"})
_LINKS = ("of-", "the-", "to-", "by-", "and-")
_SUFFIXES = frozenset({"er", "est", "ly", "ing", "ish", "en", "ened", "less", "ness"})
_TAIL = 80  # characters of a line's end that matter


class Joiner:
    """The document's own words say whether a hyphen at a line's end belongs to the word."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words = set(_WORD.findall("\n".join(lines).lower()))

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in filter(None, lines):
            if parts:
                parts[-1] = self._end_before(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def join_cell(self, cell: str) -> str:
        """A narrow cell breaks even a number."""
        lines = [line.strip() for line in LEADER.sub(" ", cell).split("\n")]
        whole = "".join(lines)
        if _WRAPPED_FIGURE.fullmatch(whole):
            return whole
        return " ".join(lines) if all(_DATE.fullmatch(line) for line in lines) else self.join(lines)

    def _end_before(self, line: str, following: str) -> str:
        if _UNSPACED.match(line[-1]) or _UNSPACED.match(following):
            return line
        last_word = line[-_TAIL:].rpartition(" ")[2]
        if _OPEN_ADDRESS.search(last_word):
            return line
        if line[-1] not in "-‐" or len(last_word) == 1:
            return line + " "
        head, tail = _BROKEN_WORD.search(last_word.lower()), _WORD.match(following.lower())
        if tail and tail[0] in ("and", "or") and head and head[0] + tail[0] not in self._words:
            return line + " "  # pre- and post-
        same_case = following[0].islower() or (last_word.isupper() and following[:2].isupper())
        return line[:-1] if head and tail and same_case and not self._is_compound(head[0], tail[0]) else line

    def _is_compound(self, head: str, tail: str) -> bool:
        if f"{head}-{tail}" in self._words:
            return True
        if head + tail in self._words or tail in _SUFFIXES:
            return False
        in_longer_compound = "-" in head and head.rpartition("-")[2] in self._words
        return head in _HYPHENATED_OPENINGS or in_longer_compound or tail.startswith(_LINKS)
