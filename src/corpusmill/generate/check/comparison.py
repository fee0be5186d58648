"""Every way in which a text departs from its source."""

from corpusmill.generate.check.coverage import left_out
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.grounding import CheckModel
from corpusmill.generate.check.invented import invented_facts
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.check.weighing import weighed_faults


def departures(text: str, source: str, whole: bool, model: CheckModel) -> list[Problem]:
    written, evidence = Evidence(text), Evidence(source)
    clauses = reworded(written, evidence)
    problems = [problem for clause in clauses for problem in invented_facts(clause, evidence)]
    problems += weighed_faults(clauses, written, evidence, model)
    if whole:
        problems += left_out(written, evidence)
    return problems


def reworded(written: Evidence, evidence: Evidence) -> list[Clause]:
    """The clauses of all sentences but those that were copied."""
    copied = {_wording(sentence) for sentence in evidence.sentences}
    return [clause for sentence in written.sentences if _wording(sentence) not in copied for clause in sentence]


def _wording(sentence: list[Clause]) -> tuple[str, ...]:
    """A table's row is the same only under the same column names."""
    return tuple(text for clause in sentence for text in (*clause.labels, clause.text))
