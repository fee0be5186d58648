"""A source, indexed for the questions that the checks ask of it."""

import re
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from corpusmill.generate.check.facts import folded, spelling
from corpusmill.generate.check.meaning import meanings, nearness
from corpusmill.generate.check.quantities import Quantity
from corpusmill.generate.check.statements import Clause, read_clauses
from corpusmill.generate.words import content_words

_LATIN = re.compile(r"[a-z\d]+(?:[-_./@]+[a-z\d]+)*")
_LATIN_PART = re.compile(r"[a-z\d]+(?:\.\d+)*")
AKIN = 0.55  # words this near mean much the same
_STEM = 5  # English words that share this many first letters count as forms of one word


def word_lines(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [
        [word if not word.isascii() else "".join(content_words(word)) for word in line.split()]
        for line in lines
        if not line.startswith("#")
    ]


@lru_cache(maxsize=1)
def editorial_words() -> frozenset[str]:
    return frozenset(word for line in word_lines("editorial_words.txt") for word in line)


@lru_cache(maxsize=1)
def _synonyms() -> dict[str, set[str]]:
    groups: dict[str, set[str]] = {}
    for line in word_lines("synonyms.txt"):
        for word in line:
            groups.setdefault(word, set()).update(filter(None, line))
    return groups


class Evidence:
    def __init__(self, source: str) -> None:
        self.text = folded(source)
        self.spelling = spelling(source)
        self.clauses = read_clauses(source)
        self.by_sentence = {place: list(run) for place, run in groupby(self.clauses, key=lambda c: c.sentence)}
        self.sentences = list(self.by_sentence.values())
        self.quantities: list[tuple[Quantity, Clause]] = [
            (quantity, clause) for clause in self.clauses for quantity in clause.facts.quantities
        ]
        self.urls = {url for clause in self.clauses for url in clause.facts.urls}
        self.words = {word for clause in self.clauses for word in clause.words}
        words = content_words(self.text)
        self._stems = {word[:_STEM] for word in words if word.isascii()}
        self._names = {spelling(name) for name in (*_LATIN.findall(self.text), *_LATIN_PART.findall(self.text))}
        self._names |= {spelling(name) for clause in self.clauses for name in clause.facts.identifiers}

    def has_name(self, name: str) -> bool:
        """Whole, so that QG-20 is not found in QG-200; or as names that a slash joins."""
        return spelling(name) in self._names or ("/" in name and all(map(self.has_name, name.split("/"))))

    def has_word(self, word: str) -> bool:
        return any(
            form[:_STEM] in self._stems if form.isascii() else form in self.text
            for form in _synonyms().get(word, (word,))
        )


def is_akin(word: str, words: set[str]) -> bool:
    return same_word(word, words) or nearness(word, meanings(words)) > AKIN


def same_word(word: str, words: set[str]) -> bool:
    """Whether `words` has it, a synonym of it, or in Chinese a longer or shorter cut of it."""
    if not words.isdisjoint(_synonyms().get(word, (word,))):
        return True
    return not word.isascii() and len(word) > 1 and any(len(o) > 1 and (o in word or word in o) for o in words)
