"""A source, indexed for the questions that the checks ask of it."""

import re
from fractions import Fraction
from functools import cached_property
from itertools import groupby

from corpusmill.generate.check.facts import folded, spelling
from corpusmill.generate.check.idioms import Reading, implied_figures, is_implied
from corpusmill.generate.check.lexicon import senses
from corpusmill.generate.check.quantities import Quantity
from corpusmill.generate.check.statements import read_clauses
from corpusmill.generate.words import content_words

_LATIN = re.compile(r"[a-z\d]+(?:[-_./@]+[a-z\d]+)*")
_LATIN_PART = re.compile(r"[a-z\d]+(?:\.\d+)*")
_DIGITS = re.compile(r"\d{1,20}(?:\.\d{1,20})?")
_STEM = 5  # English words that share this many first letters count as forms of one word


class Evidence:
    def __init__(self, source: str) -> None:
        self.original, self.text = source, folded(source)
        self.spelling = spelling(source)
        self.clauses = read_clauses(source)
        self.sentences = [list(run) for _, run in groupby(self.clauses, key=lambda clause: clause.sentence)]
        self.quantities = [quantity for clause in self.clauses for quantity in clause.facts.quantities]
        self.urls = {url for clause in self.clauses for url in clause.facts.urls}
        self.words = {word for clause in self.clauses for word in clause.words}
        words = content_words(self.text)
        self._senses = _senses(self.words)
        self._stems = {word[:_STEM] for word in words if word.isascii()}
        self._names = {spelling(name) for name in (*_LATIN.findall(self.text), *_LATIN_PART.findall(self.text))}
        self._names |= {spelling(name) for clause in self.clauses for name in clause.facts.identifiers}

    @cached_property
    def _implied(self) -> set[Reading]:
        return set(implied_figures(self.text))

    @cached_property
    def numbers(self) -> set[Fraction]:
        """Whatever their units, and those inside names too."""
        counted = {one.number for one in self.quantities if not one.measure.startswith("date")}
        return counted | set(map(Fraction, _DIGITS.findall(self.text)))

    def has_figure(self, quantity: Quantity) -> bool:
        return any(map(quantity.agrees_with, self.quantities)) or is_implied(quantity, self._implied)

    def has_name(self, name: str) -> bool:
        """Whole, so that QG-20 is not found in QG-200; or as names that a slash joins."""
        return spelling(name) in self._names or ("/" in name and all(map(self.has_name, name.split("/"))))

    def has_letter(self, letter: str) -> bool:
        return re.search(f"(?<![a-z]){letter}(?![a-z])", self.text) is not None

    def has_word(self, word: str) -> bool:
        """Or a synonym of it."""
        spelt = word[:_STEM] in self._stems if word.isascii() else word in self.text
        return spelt or not self._senses.isdisjoint(senses().get(word, ()))


def same_word(word: str, words: set[str]) -> bool:
    """Whether `words` has it, a synonym of it, or in Chinese a longer or shorter cut of it."""
    if word in words or not _senses(words).isdisjoint(senses().get(word, ())):
        return True
    return not word.isascii() and len(word) > 1 and any(len(o) > 1 and (o in word or word in o) for o in words)


def _senses(words: set[str]) -> set[int]:
    return {sense for word in words for sense in senses().get(word, ())}
