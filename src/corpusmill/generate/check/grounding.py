"""Whether a text says only what its source says."""

from typing import TYPE_CHECKING, TypeAlias

from corpusmill.generate.check.problem import Problem

if TYPE_CHECKING:
    from corpusmill.generate.check.entailment.model import EntailmentModel

CheckModel: TypeAlias = "EntailmentModel | None"

_DETAIL_CHARS = 120


def check_grounding(text: str, source: str, *, whole: bool = False, model: CheckModel = None) -> list[Problem]:
    """With `whole`, the text must also cover the source's main facts."""
    from corpusmill.generate.check.comparison import departures  # slow to import, and needless without a model

    problems = (Problem(reason, detail[:_DETAIL_CHARS]) for reason, detail in departures(text, source, whole, model))
    return list(dict.fromkeys(problems))
