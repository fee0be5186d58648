"""Every way in which a text departs from its source."""

from collections.abc import Iterator

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.coverage import left_out
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.invented import invented_facts
from corpusmill.generate.check.judges import faults
from corpusmill.generate.check.opposites import opposites
from corpusmill.generate.check.passage import Passage
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.renaming import altered_names
from corpusmill.generate.check.statements import Clause


def departures(text: str, source: str, whole: bool) -> list[Problem]:
    written, evidence = Evidence(text), Evidence(source)
    copied = {_wording(sentence) for sentence in evidence.sentences}
    clauses = [clause for sentence in written.sentences if _wording(sentence) not in copied for clause in sentence]
    problems = [problem for clause in clauses for problem in invented_facts(clause, evidence)]
    problems += (Problem("invented_name", name) for name in altered_names(text, source))
    problems += (*opposites(clauses, written, evidence), *_judged(clauses, written, evidence))
    if whole:
        problems += left_out(written, evidence)
    return problems


def _wording(sentence: list[Clause]) -> tuple[str, ...]:
    """A table's row is the same only under the same column names."""
    return tuple(text for clause in sentence for text in (*clause.labels, clause.text))


def _judged(clauses: list[Clause], written: Evidence, evidence: Evidence) -> Iterator[Problem]:
    ours, theirs = Passage(written.clauses), Passage(evidence.clauses)
    if not theirs.tokens:
        yield from (Problem("unsupported", clause.text) for clause in clauses if ours.places(clause))
    elif clauses and ours.tokens:
        reworded = set(map(id, clauses))
        for reason, clause in faults(Alignment(ours, theirs)):
            if id(clause) in reworded:
                is_new_cell = reason == "unsupported" and clause.place == "cell"
                yield Problem("invented_cell" if is_new_cell else reason, " ".join([*clause.labels, clause.text]))
