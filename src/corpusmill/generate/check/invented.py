"""Facts that the source does not hold, or holds of something else."""

import re
from collections.abc import Iterator

from corpusmill.generate.check.evidence import Evidence, editorial_words, is_akin, same_word
from corpusmill.generate.check.facts import quotations, spelling
from corpusmill.generate.check.names import new_names
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.quantities import Quantity
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.words import content_words

Holders = list[tuple[Quantity, Clause]]

_LIKE_SIZE = 25
_CHANGE = re.compile(r"(?:\b(?:down|up|back) to|[降升增减涨跌回][到至]了?) ?$")


def invented_facts(clause: Clause, evidence: Evidence) -> Iterator[Problem]:
    if clause.place == "code":
        if spelling(clause.text) not in evidence.spelling:
            yield Problem("invented_code", clause.text)
        return
    facts = clause.facts
    yield from (Problem("invented_url", url) for url in facts.urls if url not in evidence.urls)
    yield from (Problem("invented_identifier", name) for name in facts.identifiers if not evidence.has_name(name))
    yield from (Problem("invented_quote", q) for q in quotations(clause.text) if spelling(q) not in evidence.spelling)
    yield from (Problem("invented_name", name) for name in new_names(clause, evidence))
    for quantity in facts.quantities:
        if not quantity.certain:
            continue
        if not any(quantity.agrees_with(known) for known, _ in evidence.quantities):
            if not _is_part_of_a_name(quantity, evidence):
                yield Problem(
                    "invented_date" if quantity.measure.startswith("date") else "invented_number", quantity.text
                )
        elif clause.place != "heading" and _is_misplaced(quantity, clause, evidence):
            yield Problem("misplaced_number", " ".join([*clause.context, clause.text]).strip())


def _is_part_of_a_name(quantity: Quantity, evidence: Evidence) -> bool:
    """The 3.4 of "version 3.4" where the source has v3.4, or the 4 GB where it has 4G."""
    if quantity.measure in ("gigabyte", "mass"):
        return evidence.has_name(f"{quantity.number}g")
    return not quantity.measure and evidence.has_name("v" + quantity.text)


def _is_misplaced(quantity: Quantity, clause: Clause, evidence: Evidence) -> bool:
    holders = [(known, holder) for known, holder in evidence.quantities if quantity.agrees_with(known)]
    # "Down to 41%" is a later value of something named before it.
    if any(_CHANGE.search(holder.facts.rest[: known.start]) for known, holder in holders):
        return False
    return any(test(quantity, clause, holders, evidence) for test in (_belongs_elsewhere, _is_crossed))


def _is_crossed(quantity: Quantity, clause: Clause, holders: Holders, evidence: Evidence) -> bool:
    """Whether the source has like cases side by side, 地上200，地下350, and one is given the other's figure."""
    stated = [other for other in clause.facts.quantities if other.certain]

    def has_crossed(own: Quantity, holder: Clause) -> bool:
        for known, rival in ((q, c) for c in evidence.by_sentence[holder.sentence] for q in c.facts.quantities):
            bare = not known.measure and _is_comparable(own, known)
            alike = bare or known.measure == (own.measure or quantity.measure) != ""
            competes = rival is not holder and known.certain and alike and not any(map(known.agrees_with, stated))
            if competes and _marks(rival, holder, clause, known) and not _is_marked(holder, rival, clause, own):
                return True
        return False

    # A clause that is a figure alone, as in "大床房28平，368", goes on about the case before it.
    return all(holder.subject and has_crossed(own, holder) for own, holder in holders)


def _is_comparable(one: Quantity, other: Quantity) -> bool:
    """Numbers with no unit are taken for the same kind of thing only if they are of like size."""
    return one.number < _LIKE_SIZE * other.number and other.number < _LIKE_SIZE * one.number


def _is_marked(case: Clause, other: Clause, clause: Clause, figure: Quantity) -> bool:
    """As `_marks`, but also by a word of like meaning: 晚间 for 晚上."""
    fresh = clause.subject - other.subject
    akin = any(is_akin(word, fresh) for word in case.subject - other.subject - editorial_words())
    return akin or _marks(case, other, clause, figure) > 0


def _marks(case: Clause, other: Clause, clause: Clause, figure: Quantity) -> int:
    """How many of the words and figures that tell `case` from `other` are in `clause`."""
    words = _shared(case.subject - other.subject - editorial_words(), clause.subject | clause.carried)
    figures = (q for q in case.facts.quantities if q.certain and q is not figure)
    own = (q for q in figures if not any(map(q.agrees_with, other.facts.quantities)))
    return len(words) + sum(any(map(q.agrees_with, clause.facts.quantities)) for q in own)


def _belongs_elsewhere(quantity: Quantity, clause: Clause, holders: Holders, evidence: Evidence) -> bool:
    """Whether the source gives another figure of this kind for what the clause is about.

    Some rival must match the clause in words that no holder of this figure has, and in all the words that they have.
    """
    subject = (clause.subject | clause.carried) - editorial_words()
    stated = [other for other in clause.facts.quantities if other.certain]
    own = [_about(subject, holder, known, evidence) for known, holder in holders]
    for known, holder in evidence.quantities:
        alike = known.measure == quantity.measure and (
            known.measure or (known.number > 2 and _is_comparable(quantity, known))
        )
        if known.certain and alike and not any(map(known.agrees_with, stated)):
            close = _shared(subject, holder.subject)
            margin = 1 if "cell" in (clause.place, holder.place) or not any(own) else 2
            if close and all(
                len(close - held) >= margin and held <= _about(subject, holder, known, evidence) for held in own
            ):
                return True
    return False


def _about(subject: set[str], holder: Clause, quantity: Quantity, evidence: Evidence) -> set[str]:
    """The words of `subject` that stand with a figure: in its clause, its heading, or the rest of its sentence."""
    around = (c.subject for c in evidence.by_sentence[holder.sentence] if not _rivals(c, quantity))
    return _shared(subject, holder.subject.union(content_words(holder.heading), *around))


def _shared(words: set[str], others: set[str]) -> set[str]:
    return {word for word in words if same_word(word, others)}


def _rivals(clause: Clause, quantity: Quantity) -> bool:
    return any(
        other.certain and other.measure == quantity.measure and not other.agrees_with(quantity)
        for other in clause.facts.quantities
    )
