"""Whether clauses say what the source says, judged by their words; and whether its main facts are all there."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from corpusmill.generate.check.evidence import Evidence, editorial_words, same_word
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.words import content_words

_GAP = re.compile(r"有待补充|to be added", re.IGNORECASE)
_NEGATION = re.compile(
    r"不(?![同过少足到断仅但论管错久然止])[会能得可再要应必予用需是]?|无(?![论线])[法需须]?|没有?|未(?!来)|禁止|严禁|切勿"
    r"|\b(?:not|no|never|cannot|without|neither|nor)\b|n't\b"
)
_CONDITION = re.compile(r"如果|若|否则|除非|只要|只有|才|前提|的话|[时后]$|\b(?:if|unless|until|only|when|otherwise)\b")
_NEW_WORDS = 2.0  # a clause fails with this much that is new, if that is also
_NEW_SHARE = 0.6  # this share of it
_COVERED = 0.5


def _novelty(word: str, evidence: Evidence) -> float:
    """1 for a word that the source lacks, and less for a Chinese word that is made of its characters."""
    if evidence.has_word(word):
        return 0
    if word.isascii():
        return 0.7
    return 0.5 if len(word) == 1 else max(0.3, sum(char not in evidence.text for char in word) / len(word))


def unsupported(clauses: Sequence[Clause], evidence: Evidence) -> Iterator[Problem]:
    for clause in clauses:
        if clause.place == "code":
            continue
        words = [word for word in content_words(_GAP.sub(" ", clause.facts.rest)) if word not in editorial_words()]
        new = sum(_novelty(word, evidence) for word in words)
        size = len(words) + len(clause.facts.identifiers) + sum(q.certain for q in clause.facts.quantities)
        if clause.place == "cell":
            if new >= 0.7 and new >= 0.7 * size and clause.context[0]:
                yield Problem("invented_cell", clause.text)
        elif new >= max(_NEW_WORDS + (clause.place == "heading"), _NEW_SHARE * size) and not _GAP.search(clause.text):
            yield Problem("unsupported", clause.text)
        if clause.place != "heading" and _is_reversed(clause, evidence):
            yield Problem("contradicted", clause.text)


def _is_reversed(clause: Clause, evidence: Evidence) -> bool:
    """Whether the source's closest clauses say the same words, and only one side denies them."""
    words = _asserted(clause)
    if len(words) < 2 or clause.asks or _CONDITION.search(clause.facts.rest):
        return False
    shared = [(sum(same_word(word, _asserted(other)) for word in words), other) for other in evidence.clauses]
    best = max((count for count, _ in shared), default=0)
    closest = [other for count, other in shared if count == best]
    return best >= max(2, 0.6 * len(words)) and all(_opposes(clause, other) for other in closest)


def _asserted(clause: Clause) -> set[str]:
    return set(content_words(_NEGATION.sub(" ", " ".join([*clause.context, clause.facts.rest])))) | {
        *clause.facts.identifiers
    }


def _denied(clause: Clause) -> set[str]:
    """The first word after each negation."""
    return {word for part in _NEGATION.split(clause.facts.rest)[1:] for word in content_words(part)[:1]}


def _opposes(clause: Clause, other: Clause) -> bool:
    ours, theirs = _denied(clause), _denied(other)
    if other.asks or bool(ours) == bool(theirs) or _CONDITION.search(other.facts.rest):
        return False
    return any(same_word(word, _asserted(other if ours else clause)) for word in ours or theirs)


def left_out(article: Evidence, source: Evidence) -> Iterator[Problem]:
    """An article may be shorter, but must keep half of the source's figures and touch half of its statements."""
    stated = [clause for clause in source.clauses if not clause.asks and clause.place != "code"]
    figures = {
        quantity.text: any(quantity.agrees_with(kept) for kept, _ in article.quantities)
        for clause in stated
        for quantity in clause.facts.quantities
        if quantity.certain and not quantity.measure.startswith("date")
    } | {name: article.has_name(name) for clause in stated for name in clause.facts.identifiers if "masked" not in name}
    statements = {}
    for _, run in groupby(stated, key=lambda clause: clause.sentence):
        sentence = list(run)
        words = {word for clause in sentence for word in clause.words} - editorial_words()
        if len(words) >= 5:
            statements[sentence[0].text] = sum(map(article.has_word, words)) >= len(words) / 3
    for found, least in ((figures, 3), (statements, 2)):
        if len(found) >= least and sum(found.values()) < _COVERED * len(found):
            yield Problem("incomplete", " / ".join([text for text, kept in found.items() if not kept][:5]))
