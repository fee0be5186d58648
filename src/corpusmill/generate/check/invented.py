"""Facts that the source does not hold."""

import re
from collections.abc import Iterator

from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.facts import quotations, spelling
from corpusmill.generate.check.names import new_names
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.quantities import Quantity
from corpusmill.generate.check.statements import Clause


def invented_facts(clause: Clause, evidence: Evidence) -> Iterator[Problem]:
    """Those that no reading of the source could bear out."""
    if clause.place == "code":
        if spelling(clause.text) not in evidence.spelling:
            yield Problem("invented_code", clause.text)
        return
    facts = clause.facts
    yield from (Problem("invented_url", url) for url in facts.urls if url not in evidence.urls)
    yield from (Problem("invented_identifier", name) for name in facts.identifiers if not evidence.has_name(name))
    yield from (Problem("invented_quote", q) for q in quotations(clause.text) if spelling(q) not in evidence.spelling)
    yield from (_problem(one) for one in _new_figures(clause, evidence) if one.number not in evidence.numbers)


def doubtful_facts(clause: Clause, evidence: Evidence) -> Iterator[Problem]:
    """What looks like a new name, and figures whose bare number the source has: "Year 5" for Y5, or 3个月 for 3天."""
    if clause.place != "code":
        yield from (Problem("invented_name", name) for name in new_names(clause, evidence))
        yield from (_problem(one) for one in _new_figures(clause, evidence) if one.number in evidence.numbers)


def _problem(quantity: Quantity) -> Problem:
    return Problem("invented_date" if quantity.measure.startswith("date") else "invented_number", quantity.text)


def _new_figures(clause: Clause, evidence: Evidence) -> Iterator[Quantity]:
    for quantity in clause.facts.quantities:
        if quantity.certain and not (
            evidence.has_figure(quantity)
            or _is_part_of_a_name(quantity, evidence)
            or _is_a_named_day(quantity, evidence)
        ):
            yield quantity


def _is_a_named_day(quantity: Quantity, evidence: Evidence) -> bool:
    """4月9日, where the source names the month once and goes on with 9号. The month is checked on its own."""
    day = quantity.value % 100
    alone = rf"(?<![\d月]){day}(?: ?[号日]|st|nd|rd|th| ?(?:[-–到至]|to) ?\d\d? [a-z]{{3}})"
    return quantity.measure == "date" and re.search(alone, evidence.text) is not None


def _is_part_of_a_name(quantity: Quantity, evidence: Evidence) -> bool:
    """The 3.4 of "version 3.4" where the source has v3.4, or the 4 GB where it has 4G."""
    if quantity.measure in ("gigabyte", "mass"):
        return evidence.has_name(f"{quantity.number}g")
    return not quantity.measure and evidence.has_name("v" + quantity.text)
