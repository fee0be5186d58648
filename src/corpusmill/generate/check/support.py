"""Whether clauses find support in the source.

A paraphrase has new words too, but they mean what the words that it dropped meant. An invention's come on top.
Two small logistic models weigh that: one for each new word, one for its clause. benchmarks/grounding/fit.py fits them.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import truediv
from typing import NamedTuple

from corpusmill.generate.check.evidence import Evidence, editorial_words
from corpusmill.generate.check.meaning import meanings, nearness, rarity
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause

_GAP = re.compile(r"有待补充|to be added", re.IGNORECASE)
_NEAREST = 4  # sentences of the source
_AROUND = 2  # written sentences on each side
_NEW_IN_CELL = 0.4  # a cell is too short for the clause model: it fails when this share of it is new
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
    known_words: float
    has_facts: float
    is_label: float
    stands_in: float
    novelty_of_newest: float


WORD_WEIGHTS = Word(1.8, -6.6, -4.4, -2.8, 1.9, 2.4, 0.7, 0.8)
CLAIM_WEIGHTS = Claim(-4.5, 3.0, -1.0, -3.1, -8.1, -4.3, 3.0)


class Reading(NamedTuple):
    clause: Clause
    new: list[Word]
    known_words: int
    facts: int
    stands_in: float  # how nearly its sentence is the best match of some sentence of the source


def unsupported(sentences: list[list[Clause]], written: Evidence, evidence: Evidence) -> Iterator[Problem]:
    for one in read_new_clauses(sentences, written, evidence):
        novelties = [1 / (1 + math.exp(-_dot(word, WORD_WEIGHTS))) for word in one.new]
        if one.clause.place != "cell":
            if _dot(claim(one, novelties), CLAIM_WEIGHTS) > _DOUBT:
                yield Problem("unsupported", one.clause.text)
        elif one.clause.context[0] and sum(novelties) >= _NEW_IN_CELL * (len(one.new) + one.known_words + one.facts):
            yield Problem("invented_cell", one.clause.text)


def claim(one: Reading, novelties: list[float]) -> Claim:
    known, is_label = min(3, one.known_words), one.clause.place == "heading"
    return Claim(1, sum(novelties), known, one.facts > 0, is_label, one.stands_in, max(novelties, default=0))


def read_new_clauses(sentences: list[list[Clause]], written: Evidence, evidence: Evidence) -> Iterator[Reading]:
    """Each clause with a word that the source lacks."""
    source, size = meanings(evidence.words), math.log(len(evidence.words) + 5) - 3.5
    matches = _matches(written, evidence)
    best = [max(column) + 0.5 for column in zip(*matches, strict=True)]
    places = {sentence[0].sentence: place for place, sentence in enumerate(written.sentences)}
    for sentence in sentences:
        place = places[sentence[0].sentence]
        around = range(max(0, place - _AROUND), min(len(matches), place + _AROUND + 1))
        said = " ".join(clause.text for other in around for clause in written.sentences[other]).lower()
        told = (clause for other in _nearest(matches, place, around) for clause in evidence.sentences[other])
        near = {word for clause in told for word in clause.words if word not in said}
        near_meanings, characters = meanings(near), "".join(near)
        stands_in = max(map(truediv, matches[place], best), default=0)
        for clause in (clause for clause in sentence if clause.place != "code" and not _GAP.search(clause.text)):
            words = [word for word in clause.words if word not in editorial_words()]
            new = [
                _word(word, source, near_meanings, characters, size) for word in words if not evidence.has_word(word)
            ]
            facts = len(clause.facts.identifiers) + sum(quantity.certain for quantity in clause.facts.quantities)
            if new:
                yield Reading(clause, new, len(words) - len(new), facts, stands_in)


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
    near = nearness(word, source), nearness(word, dropped)
    return Word(1, *near, reused, is_noun, len(word) == 1, rarity(word), size)


def _dot(values: Sequence[float], weights: Sequence[float]) -> float:
    return sum(value * weight for value, weight in zip(values, weights, strict=True))
