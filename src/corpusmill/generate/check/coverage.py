"""Whether a text has its source's main facts."""

import re
from collections.abc import Iterator

from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.lexicon import editorial_words
from corpusmill.generate.check.meaning import vectors
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause

_CLAUSE_NUMBER = re.compile(r"\d+(?:\.\d+)+ ")
_NO_FACT = re.compile(r"masked|^[a-z]\d$")  # D2 for the second day
_COVERED, _FULL = 0.5, 0.8
_AKIN = 0.55  # words this near mean much the same


def _states(clause: Clause) -> bool:
    """What the asker says, an order number or a wish, is no fact that an article must keep."""
    return not clause.asks and not clause.from_asker and clause.place != "code"


def left_out(article: Evidence, source: Evidence) -> Iterator[Problem]:
    """An article may be shorter, but must keep half of the source's figures and touch half of its statements."""
    stated = [clause for clause in source.clauses if _states(clause)]
    numbers = {quantity.number for quantity in article.quantities if quantity.number > 2}  # 20k is read as 20
    figures = {
        quantity.text: article.has_figure(quantity) or not numbers.isdisjoint((quantity.number, 1000 * quantity.number))
        for clause in stated
        for quantity in clause.facts.quantities
        if (quantity.text[0].isdigit() or quantity.measure) and quantity.certain and "date" not in quantity.measure
        if quantity.start or not _CLAUSE_NUMBER.match(clause.text)
    }
    names = (name for clause in stated for name in clause.facts.identifiers if not _NO_FACT.search(name))
    figures |= {name: article.has_name(name) for name in names}
    statements, written = {}, vectors(list(article.words))
    # Free rewording shares few words too. A text nearly as full as its source, and grounded in it, can't lack half.
    is_full = len(article.words) >= _FULL * len({word for clause in stated for word in clause.words})
    for sentence in () if is_full else source.sentences:
        words = {word for clause in sentence if _states(clause) for word in clause.words} - editorial_words()
        if len(words) >= 5:
            kept = sum(article.has_word(word) or (written @ vectors([word])[0] > _AKIN).any() for word in words)
            statements[sentence[0].text] = kept >= len(words) / 4
    for found, least in ((figures, 3), (statements, 3)):
        if len(found) >= least and sum(found.values()) < _COVERED * len(found):
            yield Problem("incomplete", " / ".join([text for text, kept in found.items() if not kept][:5]))
