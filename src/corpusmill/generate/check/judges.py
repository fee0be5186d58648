"""Small networks that weigh the suspects of each kind. benchmarks/grounding/fit.py fits them."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.meaning import Floats
from corpusmill.generate.check.placement import figures
from corpusmill.generate.check.polarity import denials
from corpusmill.generate.check.support import Habits, new_words
from corpusmill.generate.check.suspects import Suspects

WEIGHTS = Path(__file__).with_name("weights.npz")
REASONS = ("unsupported", "contradicted", "misplaced_number")
_USUAL_CLAUSES = 12


class Judge(NamedTuple):
    """Several networks, one along each array's first axis, whose scores are averaged."""

    first: Floats
    first_bias: Floats
    second: Floats
    second_bias: Floats
    last: Floats
    last_bias: Floats

    def scores(self, suspects: Suspects) -> Floats:
        """Each suspect is seen alone, then beside the others of its clause. Above zero, it is a fault."""
        alone = (suspects.features @ self.first + self.first_bias).clip(0)
        together = np.zeros((suspects.clauses.max() + 1, len(alone), alone.shape[2]), np.float32)
        np.add.at(together, suspects.clauses, alone.swapaxes(0, 1))
        both = np.concatenate([alone, np.log1p(together[suspects.clauses].swapaxes(0, 1))], axis=2)
        scores: Floats = ((both @ self.second + self.second_bias).clip(0) @ self.last + self.last_bias).mean(0)[:, 0]
        return scores


@cache
def _fitted() -> tuple[Habits, list[Judge]]:
    with np.load(WEIGHTS) as saved:
        habits = Habits(dict(zip(saved["words"].tolist(), saved["counts"].tolist(), strict=True)), saved["directions"])
        return habits, [Judge(*(saved[f"{reason}.{part}"] for part in Judge._fields)) for reason in REASONS]


def find_suspects(aligned: Alignment, habits: Habits) -> list[Suspects]:
    """In the order of REASONS."""
    return [new_words(aligned, habits), denials(aligned), figures(aligned)]


def doubt(clauses: int) -> float:
    """A long text has more clauses to refuse by mistake, so each needs stronger evidence."""
    return 0.6 * math.log(max(1, clauses / _USUAL_CLAUSES))


def clause_scores(aligned: Alignment) -> Floats:
    """For each written clause and each reason, the score of its worst suspect."""
    habits, judges = _fitted()
    worst = np.full((len(aligned.written.clauses), len(REASONS)), -np.inf, np.float32)
    for column, (judge, suspects) in enumerate(zip(judges, find_suspects(aligned, habits), strict=True)):
        if len(suspects.clauses):
            np.maximum.at(worst[:, column], suspects.clauses, judge.scores(suspects))
    return worst
