"""Facts that the source does not hold, or holds of something else."""

import re
from collections.abc import Iterator

from corpusmill.core.text import has_han
from corpusmill.generate.check.evidence import Evidence, editorial_words, same_word
from corpusmill.generate.check.facts import quotations, spelling
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.quantities import UNIT_WORDS, Quantity
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.words import content_words

_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")
_CAPITALISED = re.compile(r"(?<=[a-z] )[A-Z][A-Za-z]+|\b[A-Za-z]+[A-Z][A-Za-z]*")
_OUR_OWN_NAMES = frozenset(("faq", "faqs", "vs"))
_NAME_TAGS = frozenset(("ns", "nt", "nr", "nrfg", "nrt"))


def invented_facts(clause: Clause, evidence: Evidence) -> Iterator[Problem]:
    if clause.place == "code":
        if spelling(clause.text) not in evidence.spelling:
            yield Problem("invented_code", clause.text)
        return
    facts = clause.facts
    yield from (Problem("invented_url", url) for url in facts.urls if url not in evidence.urls)
    yield from (Problem("invented_identifier", name) for name in facts.identifiers if not evidence.has_name(name))
    yield from (Problem("invented_quote", q) for q in quotations(clause.text) if spelling(q) not in evidence.spelling)
    yield from (Problem("invented_name", name) for name in _names(clause) if _is_new_name(name, evidence))
    for quantity in facts.quantities:
        if not quantity.certain:
            continue
        if not any(quantity.agrees_with(known) for known, _ in evidence.quantities):
            if not _is_part_of_a_name(quantity, evidence):
                yield Problem(
                    "invented_date" if quantity.measure.startswith("date") else "invented_number", quantity.text
                )
        elif _belongs_elsewhere(quantity, clause, evidence):
            yield Problem("misplaced_number", " ".join([*clause.context, clause.text]).strip())


def _is_part_of_a_name(quantity: Quantity, evidence: Evidence) -> bool:
    """The 3.4 of "version 3.4" where the source has v3.4."""
    return not quantity.measure and evidence.has_name("v" + quantity.text)


def _names(clause: Clause) -> Iterator[str]:
    """In Chinese, any Latin word, and what is tagged as a person, place or body. In English, capitals mid-sentence."""
    import rjieba

    if has_han(clause.text):
        yield from _LATIN_WORD.findall(clause.facts.rest)
        yield from (word for word, tag in rjieba.tag(clause.text) if tag in _NAME_TAGS and len(word) > 1)
    elif clause.place != "heading":
        yield from (name for name in _CAPITALISED.findall(clause.text) if name.lower() in clause.facts.rest)


def _is_new_name(name: str, evidence: Evidence) -> bool:
    if name.isascii():
        name = name.lower()
        known = name in _OUR_OWN_NAMES or name in UNIT_WORDS or evidence.has_name(name)
        return not known and not all(map(evidence.has_word, content_words(name)))
    # The tagger also marks ordinary words, and those tend to be made of the source's own characters.
    strange = sum(char not in evidence.text for char in name)
    return not evidence.has_word(name) and name not in editorial_words() and strange > 1


def _belongs_elsewhere(quantity: Quantity, clause: Clause, evidence: Evidence) -> bool:
    """Whether the source gives another figure of this kind for what the clause is about.

    Some rival must match the clause in words that no holder of this figure has, and in all the words that they have.
    """
    subject = clause.subject - editorial_words()
    stated = [other for other in clause.facts.quantities if other.certain]
    own = [
        _about(subject, holder, known, evidence) for known, holder in evidence.quantities if quantity.agrees_with(known)
    ]
    margin = 1 if clause.place == "cell" else 2
    for known, holder in evidence.quantities:
        if known.certain and known.measure == quantity.measure and not any(map(known.agrees_with, stated)):
            close = _shared(subject, holder.subject)
            if all(len(close - held) >= margin and held <= _about(subject, holder, known, evidence) for held in own):
                return True
    return False


def _about(subject: set[str], holder: Clause, quantity: Quantity, evidence: Evidence) -> set[str]:
    """The words of `subject` that stand with a figure: in its clause, its heading, or the rest of its sentence."""
    around = (c.subject for c in evidence.clauses if c.sentence == holder.sentence and not _rivals(c, quantity))
    return _shared(subject, holder.subject.union(content_words(holder.heading), *around))


def _shared(words: set[str], others: set[str]) -> set[str]:
    return {word for word in words if same_word(word, others)}


def _rivals(clause: Clause, quantity: Quantity) -> bool:
    return any(
        other.certain and other.measure == quantity.measure and not other.agrees_with(quantity)
        for other in clause.facts.quantities
    )
