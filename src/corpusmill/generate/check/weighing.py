"""The verdict on each reworded clause: from the rules' signs, the small judges and, in doubt, the entailment model."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.entailment.windows import windows
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.grounding import CheckModel
from corpusmill.generate.check.invented import doubtful_facts
from corpusmill.generate.check.judges import REASONS, clause_scores, doubt
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.opposites import opposites
from corpusmill.generate.check.passage import Passage
from corpusmill.generate.check.problem import Problem
from corpusmill.generate.check.renaming import altered_names
from corpusmill.generate.check.statements import Clause

# Chosen on benchmarks/grounding/calibration, which neither the judges nor the adapter were fitted to.
_IN_DOUBT = -2.5  # a judge's score from which the model is asked
_JUDGES_WEIGHT, _JUDGES_RANGE = 0.7, (-6.5, 3.5)
_SIGN_WEIGHT, _MISPLACED_WEIGHT, _LIMIT = 2, 4, 5.25
_FIGURE_LIMIT = -1.5  # a figure that the rules did not find stands only if the model is sure of it

_MISPLACED = REASONS.index("misplaced_number")


@dataclass
class Case:
    clause: Clause
    signs: list[Problem]  # what rules found that is most often a fault
    judged: Floats  # by reason
    read: Floats | None = None  # the same, from the model

    def is_in_doubt(self) -> bool:
        return bool(self.signs) or self.judged.max() > _IN_DOUBT

    def faults(self, allowance: float) -> list[Problem]:
        if self.read is None:
            return [*self.signs, *map(self._fault, np.flatnonzero(self.judged > allowance).tolist())]
        read, judged = np.logaddexp.reduce(self.read), self.judged.max().clip(*_JUDGES_RANGE)
        odds = read + _JUDGES_WEIGHT * judged
        if self.signs:  # the judges were not fitted to what rules find, so their silence is no evidence
            figures = [sign for sign in self.signs if sign.reason in ("invented_number", "invented_date")]
            if max(odds, read) + _SIGN_WEIGHT > _LIMIT + allowance:
                return self.signs
            if figures and read > _FIGURE_LIMIT:
                return figures
        if self.judged[_MISPLACED] > 0 and odds + _MISPLACED_WEIGHT > _LIMIT + allowance:
            return [self._fault(_MISPLACED)]
        return [self._fault(int((self.read + self.judged.clip(0)).argmax()))] if odds > _LIMIT + allowance else []

    def _fault(self, column: int) -> Problem:
        is_new_cell = REASONS[column] == "unsupported" and self.clause.place == "cell"
        quoted = " ".join([*self.clause.labels, self.clause.text])
        return Problem("invented_cell" if is_new_cell else REASONS[column], quoted)


def weighed_faults(clauses: list[Clause], written: Evidence, evidence: Evidence, model: CheckModel) -> list[Problem]:
    ours, theirs = Passage(written.clauses), Passage(evidence.clauses)
    unjudged = np.full(len(REASONS), -np.inf, np.float32)
    cases = {id(clause): Case(clause, signs, unjudged) for clause, signs in _signs(clauses, written, evidence)}
    if not theirs.tokens:
        for clause in filter(ours.places, clauses):
            cases[id(clause)].signs.append(Problem("unsupported", clause.text))
    elif cases and ours.tokens:
        aligned = Alignment(ours, theirs)
        for case, scores in _paired(cases, ours.clauses, clause_scores(aligned)):
            case.judged = scores
        if model:
            for window in windows(written, evidence, aligned):
                if any(cases[key].is_in_doubt() for key in cases.keys() & map(id, window.clauses)):
                    for case, scores in _paired(cases, window.clauses, model.scores(window)):
                        case.read = None if np.isnan(scores).any() else scores
    return [problem for case in cases.values() for problem in case.faults(doubt(len(ours.clauses)))]


def _paired(cases: dict[int, Case], clauses: list[Clause], scores: Floats) -> Iterator[tuple[Case, Floats]]:
    """A clause of a copied sentence has no case."""
    return ((cases[id(clause)], row) for clause, row in zip(clauses, scores, strict=True) if id(clause) in cases)


def _signs(clauses: list[Clause], written: Evidence, evidence: Evidence) -> Iterator[tuple[Clause, list[Problem]]]:
    altered = list(altered_names(written.original, evidence.original))
    opposed = set(map(id, opposites(clauses, written, evidence)))
    for clause in clauses:
        signs = list(doubtful_facts(clause, evidence))
        signs += (Problem("invented_name", name) for name in altered if name in clause.text)
        yield clause, signs + [Problem("contradicted", clause.text)] * (id(clause) in opposed)
