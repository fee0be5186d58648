"""Whether clauses find support in the source.

A paraphrase has new words too, but they mean what the words that it dropped meant. An invention's come on top.
Two small logistic models weigh that: one for each new word, one for its clause. benchmarks/grounding/fit.py fits them.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpusmill.generate.check.evidence import Evidence, editorial_words
from corpusmill.generate.check.meaning import meanings, nearness, rarity
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause

_GAP = re.compile(r"有待补充|to be added", re.IGNORECASE)
_NEAREST = 4  # sentences of the source
_AROUND = 2  # written sentences on each side
_NEW_IN_CELL = 0.3  # a cell is too short for the clause model: it fails when this share of it is new
_DOUBT = 0.4  # a refused article costs a retry, and has many clauses, so a clause gets the benefit of some doubt


class Word(NamedTuple):
    """What is known of a word that the source lacks."""

    one: float
    nearness_to_source: float
    nearness_to_dropped: float
    characters_in_dropped: float
    is_noun: float
    is_one_character: float
    rarity: float
    source_size: float


class Claim(NamedTuple):
    """What is known of a clause."""

    one: float
    novelty: float
    novelty_of_sentence: float
    known_words: float
    has_facts: float
    is_label: float
    novelty_of_newest: float


WORD_WEIGHTS = Word(1.8, -4.9, -4.7, -2.8, 1.7, 2.3, 0.4, 0.4)
CLAIM_WEIGHTS = Claim(-8.8, 2.4, 7.9, -1.3, -4.6, -7.2, 3.5)


class Reading(NamedTuple):
    clause: Clause
    new: list[Word]
    known_words: int
    facts: int

    @property
    def size(self) -> int:
        return len(self.new) + self.known_words + self.facts


def unsupported(sentences: list[list[Clause]], written: Evidence, evidence: Evidence) -> Iterator[Problem]:
    for readings in read_sentences(sentences, written, evidence):
        novelties = [[1 / (1 + math.exp(-_dot(word, WORD_WEIGHTS))) for word in one.new] for one in readings]
        of_sentence = sum(map(sum, novelties)) / (1 + sum(one.size for one in readings))
        for one, novelty in zip(readings, novelties, strict=True):
            if one.new and one.clause.place == "cell":
                if one.clause.context[0] and sum(novelty) >= _NEW_IN_CELL * one.size:
                    yield Problem("invented_cell", one.clause.text)
            elif one.new and _dot(claim(one, novelty, of_sentence), CLAIM_WEIGHTS) > _DOUBT:
                yield Problem("unsupported", one.clause.text)


def claim(one: Reading, novelties: list[float], of_sentence: float) -> Claim:
    known, is_label = min(3, one.known_words), one.clause.place == "heading"
    return Claim(1, sum(novelties), of_sentence, known, one.facts > 0, is_label, max(novelties, default=0))


def read_sentences(sentences: list[list[Clause]], written: Evidence, evidence: Evidence) -> Iterator[list[Reading]]:
    vocabulary = {word for clause in evidence.clauses for word in clause.words}
    source, size = meanings(vocabulary), math.log(len(vocabulary) + 5) - 3.5
    matches = _matches(written, evidence)
    places = {sentence[0].sentence: place for place, sentence in enumerate(written.sentences)}
    for sentence in sentences:
        place = places[sentence[0].sentence]
        around = range(max(0, place - _AROUND), min(len(matches), place + _AROUND + 1))
        said = " ".join(clause.text for other in around for clause in written.sentences[other]).lower()
        told = (clause for other in _nearest(matches, place, around) for clause in evidence.sentences[other])
        near = {word for clause in told for word in clause.words if word not in said}
        near_meanings, characters = meanings(near), "".join(near)
        readings = []
        for clause in (clause for clause in sentence if clause.place != "code" and not _GAP.search(clause.text)):
            words = [word for word in clause.words if word not in editorial_words()]
            new = [
                _word(word, source, near_meanings, characters, size) for word in words if not evidence.has_word(word)
            ]
            facts = len(clause.facts.identifiers) + sum(quantity.certain for quantity in clause.facts.quantities)
            readings.append(Reading(clause, new, len(words) - len(new), facts))
        yield readings


def _matches(written: Evidence, evidence: Evidence) -> list[list[float]]:
    """For each written sentence, what it shares with each of the source's. A rare word or character counts most."""
    holders = defaultdict(list)
    for place, sentence in enumerate(evidence.sentences):
        for piece in _pieces(sentence):
            holders[piece].append(place)
    matches = []
    for sentence in written.sentences:
        shared = [0.0] * len(evidence.sentences)
        for piece in sorted(_pieces(sentence)):
            for place in holders[piece]:
                shared[place] += (0.5 if len(piece) == 1 else 1) / len(holders[piece])
        matches.append(shared)
    return matches


def _pieces(sentence: Sequence[Clause]) -> set[str]:
    words = {word for clause in sentence for word in clause.subject} - editorial_words()
    figures = (f"={quantity.value}" for clause in sentence for quantity in clause.facts.quantities if quantity.certain)
    return words.union(figures, *(word for word in words if not word.isascii()))


def _nearest(matches: list[list[float]], place: int, around: range) -> list[int]:
    """Where a sentence shares little with any of the source's, its neighbours say which part it rewrites."""
    context = [0.0, *map(sum, zip(*(matches[other] for other in around), strict=True)), 0.0]
    scores = [own + 0.1 * sum(context[other : other + 3]) for other, own in enumerate(matches[place])]
    return heapq.nlargest(_NEAREST, range(len(scores)), key=scores.__getitem__)


def _word(word: str, source: set[int], dropped: set[int], characters: str, size: float) -> Word:
    import rjieba

    reused = 0 if word.isascii() else sum(char in characters for char in word) / len(word)
    is_noun = not word.isascii() and rjieba.tag(word)[0][1].startswith("n")
    return Word(1, nearness(word, source), nearness(word, dropped), reused, is_noun, len(word) == 1, rarity(word), size)


def _dot(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(value * weight for value, weight in zip(values, weights, strict=True))
