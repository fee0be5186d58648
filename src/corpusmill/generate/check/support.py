"""Whether clauses say what the source says, judged by their words; and whether its main facts are all there."""

import heapq
import re
from collections.abc import Iterator, Sequence

from corpusmill.generate.check.evidence import Evidence, editorial_words, same_word
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause

_GAP = re.compile(r"有待补充|to be added", re.IGNORECASE)
_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)+ ")
_NEW_WORDS = 2.0  # a clause fails with this much that is new, if that is also
_NEW_SHARE = 0.5  # this share of it
_NEW_IN_CELL = 0.7
_NEAREST = 4  # sentences of the source
_COVERED = 0.5


def unsupported(sentences: list[list[Clause]], written: Evidence, evidence: Evidence) -> Iterator[Problem]:
    for sentence in sentences:
        nearby = _nearest_text(sentence, evidence)
        for clause in sentence:
            if clause.place == "code" or _GAP.search(clause.text):
                continue
            words = [word for word in clause.words if word not in editorial_words()]
            new = sum(_novelty(word, nearby, evidence) for word in words)
            size = len(words) + len(clause.facts.identifiers) + sum(q.certain for q in clause.facts.quantities)
            least = _NEW_WORDS + (clause.place == "heading")
            if clause.place == "cell":
                if clause.context[0] and new >= _NEW_IN_CELL * max(1, size):
                    yield Problem("invented_cell", clause.text)
            elif new >= max(least, _NEW_SHARE * size) and new - _replaced(words, written, evidence) >= least:
                yield Problem("unsupported", clause.text)


def _nearest_text(sentence: Sequence[Clause], evidence: Evidence) -> str:
    words = {word for clause in sentence for word in clause.subject} - editorial_words()
    texts = (" ".join(clause.text for clause in other) for other in evidence.sentences)
    return " ".join(heapq.nlargest(_NEAREST, texts, key=lambda text: sum(word in text for word in words)))


def _novelty(word: str, nearby: str, evidence: Evidence) -> float:
    """1 for a word that the source lacks, and less for a Chinese word that is made of characters found `nearby`."""
    if evidence.has_word(word):
        return 0
    if word.isascii():
        return 0.8
    return 0.5 if len(word) == 1 else max(0.3, sum(char not in nearby for char in word) / len(word))


def _replaced(words: list[str], written: Evidence, evidence: Evidence) -> float:
    """An allowance for paraphrase, whose new words take the place of old ones. An invention's come on top."""
    closest = max(
        evidence.clauses, key=lambda other: sum(same_word(word, other.subject) for word in words), default=None
    )
    if closest is None or not any(same_word(word, closest.subject) for word in words):
        return 0
    return min(1, 0.5 * sum(not written.has_word(word) for word in closest.words))


def _states(clause: Clause) -> bool:
    return not clause.asks and clause.place != "code"


def left_out(article: Evidence, source: Evidence) -> Iterator[Problem]:
    """An article may be shorter, but must keep half of the source's figures and touch half of its statements."""
    stated = [clause for clause in source.clauses if _states(clause)]
    figures = {
        quantity.text: any(quantity.agrees_with(kept) for kept, _ in article.quantities)
        for clause in stated
        for quantity in clause.facts.quantities
        if (quantity.text[0].isdigit() or quantity.measure) and quantity.certain and "date" not in quantity.measure
        if quantity.start or not _CLAUSE_NUMBER.match(clause.text)
    } | {name: article.has_name(name) for clause in stated for name in clause.facts.identifiers if "masked" not in name}
    statements = {}
    for sentence in source.sentences:
        words = {word for clause in sentence if _states(clause) for word in clause.words} - editorial_words()
        if len(words) >= 5:
            statements[sentence[0].text] = sum(map(article.has_word, words)) >= len(words) / 4
    for found, least in ((figures, 3), (statements, 3)):
        if len(found) >= least and sum(found.values()) < _COVERED * len(found):
            yield Problem("incomplete", " / ".join([text for text, kept in found.items() if not kept][:5]))
