"""Whether a text says only what its source says."""

from corpusmill.generate.check.coverage import left_out
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.invented import invented_facts
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.reversal import contradicted
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.check.support import unsupported

_DETAIL_CHARS = 120


def check_grounding(text: str, source: str, *, whole: bool = False) -> list[Problem]:
    """With `whole`, the text must also cover the source's main facts."""
    written, evidence = Evidence(text), Evidence(source)
    copied = {_wording(sentence) for sentence in evidence.sentences}
    sentences = [sentence for sentence in written.sentences if _wording(sentence) not in copied]
    clauses = [clause for sentence in sentences for clause in sentence]
    problems = [problem for clause in clauses for problem in invented_facts(clause, evidence)]
    problems += (*unsupported(sentences, written, evidence), *contradicted(clauses, written, evidence))
    if whole:
        problems += left_out(written, evidence)
    return list(dict.fromkeys(Problem(reason, detail[:_DETAIL_CHARS]) for reason, detail in problems))


def _wording(sentence: list[Clause]) -> tuple[str, ...]:
    """A table's row is the same only under the same column names."""
    return tuple(text for clause in sentence for text in (*clause.context, clause.text))
