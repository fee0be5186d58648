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
    """Whether a clause of the source with another figure of this kind is a far better match than any with this one."""
    own = rival = 0.0
    stated = [other for other in clause.facts.quantities if other.certain]
    for known, holder in evidence.quantities:
        if quantity.agrees_with(known):
            neighbours = (
                c.subject for c in evidence.clauses if c.sentence == holder.sentence and not _rivals(c, known)
            )
            own = max(own, _likeness(clause.subject, holder.subject.union(*neighbours), evidence))
        elif known.certain and known.measure == quantity.measure and not any(map(known.agrees_with, stated)):
            rival = max(rival, _likeness(clause.subject, holder.subject, evidence))
    return rival >= own + 1 and rival >= 1.5


def _rivals(clause: Clause, quantity: Quantity) -> bool:
    return any(
        other.certain and other.measure == quantity.measure and not other.agrees_with(quantity)
        for other in clause.facts.quantities
    )


def _likeness(words: set[str], others: set[str], evidence: Evidence) -> float:
    """Shared words, of which those that the source uses everywhere count for less."""
    return sum(1 / max(1, evidence.frequency[word]) ** 0.5 for word in sorted(words) if same_word(word, others))
