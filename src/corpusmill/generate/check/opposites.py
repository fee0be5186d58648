"""Clauses that put one thing for another that excludes it: left for right."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from corpusmill.generate.check.evidence import Evidence, same_word
from corpusmill.generate.check.lexicon import editorial_words
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.check.tokens import NEGATION

_NEAR = 5  # characters


def opposites(clauses: list[Clause], written: Evidence, evidence: Evidence) -> Iterator[Clause]:
    swaps = list(_swaps(written, evidence))
    for clause in (clause for clause in clauses if clause.place in ("prose", "cell") and not clause.asks):
        if any(_stands_for(clause, ours, other) for ours, other in swaps):
            yield clause


@cache
def _contrasts() -> list[list[re.Pattern[str]]]:
    lines = Path(__file__).with_name("contrasts.txt").read_text("utf-8").splitlines()[1:]
    return [
        [re.compile((r"\b(?:{})\b" if line.isascii() else "{}").format(one.replace("/", "|"))) for one in line.split()]
        for line in lines
    ]


def _swaps(written: Evidence, evidence: Evidence) -> Iterator[tuple[re.Pattern[str], Clause]]:
    """Each opposite that only the text has, with each clause of the source that has one that the text lacks."""
    for members in _contrasts():
        for ours in (member for member in members if member.search(written.text) and not member.search(evidence.text)):
            lost = [member for member in members if not member.search(written.text)]
            yield from ((ours, other) for other in evidence.clauses if any(_upholds(other, one) for one in lost))


def _upholds(clause: Clause, member: re.Pattern[str]) -> bool:
    found = member.search(clause.text.lower())
    return found is not None and not NEGATION.search(found.string[max(0, found.start() - _NEAR) : found.start()])


def _stands_for(clause: Clause, ours: re.Pattern[str], other: Clause) -> bool:
    if not _upholds(clause, ours):
        return False
    words = {word for word in set(clause.words) - editorial_words() if not ours.search(word)}
    return 3 * sum(same_word(word, set(other.words)) for word in words) >= len(words)
