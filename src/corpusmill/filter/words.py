"""Finding listed words, and the rules that drop a document for the user's own."""

from collections.abc import Iterable
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from corpusmill.filter.document import Document, Finding
from corpusmill.filter.params import FilterParams


class WordFinder:
    """Finds words in lower-case text. A Latin word matches only whole: `ass` is not in `class`."""

    def __init__(self, words: Iterable[str], implementation: Implementation | None = None) -> None:
        encoded = [word.lower().encode() for word in words if word]  # spares a table of each byte's character
        self._automaton = BytesAhoCorasick(encoded, implementation=implementation)

    def find(self, text: str) -> list[str]:
        """Each use, leftmost first; of words that overlap, the longest that starts first."""
        data = text.encode()
        matches = self._automaton.find_matches_as_indexes(data, overlapping=True)
        if not matches:
            return []
        found, reached = [], 0
        for _, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            if start >= reached and _is_border(data, start) and _is_border(data, end):
                found.append(data[start:end].decode())
                reached = end
        return found


def _is_border(data: bytes, index: int) -> bool:
    return not (0 < index < len(data) and data[index - 1 : index + 1].isalnum())


def blocked_words(document: Document, params: FilterParams) -> Finding | None:
    """One use is enough, wherever it is: code, tables, the title, the path and the page's address count."""
    words, record = document.lists.blocked_words, document.record
    if not words:
        return None
    names = (record.source, record.metadata.get("title", ""), str(record.metadata.get("fields", {}).get("url", "")))
    found = _finder(words).find("\n".join((record.text, *names)).lower())
    return Finding(len(found), 0, "blocked_words.enabled", _lines(found, words)) if found else None


def sensitive_words(document: Document, params: FilterParams) -> Finding | None:
    """A passing mention in a long document stays; a document about the matter goes."""
    words, text = document.lists.sensitive_words, document.record.text
    found = _finder(words).find(text.lower()) if words else []
    rate, limit = 1000 * len(found) / max(len(text), 1), params.sensitive_words.max_per_1000_chars
    return Finding(rate, limit, "sensitive_words.max_per_1000_chars", _lines(found, words)) if rate > limit else None


def _lines(found: list[str], words: tuple[str, ...]) -> dict[str, object]:
    """Where the first word found is in its list. The ledger is shared, so it does not repeat the word."""
    return {"list_line": words.index(found[0]) + 1}


@cache
def _finder(words: tuple[str, ...]) -> WordFinder:
    return WordFinder(words)
