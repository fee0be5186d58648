"""Whether a text says only what its source says."""

from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.invented import invented_facts
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.support import left_out, unsupported

_DETAIL_CHARS = 120


def check_grounding(text: str, source: str, *, whole: bool = False) -> list[Problem]:
    """With `whole`, the text must also cover the source's main facts."""
    written, evidence = Evidence(text), Evidence(source)
    problems = [problem for clause in written.clauses for problem in invented_facts(clause, evidence)]
    problems += unsupported(written, evidence)
    if whole:
        problems += left_out(written, evidence)
    return list(dict.fromkeys(Problem(reason, detail[:_DETAIL_CHARS]) for reason, detail in problems))
