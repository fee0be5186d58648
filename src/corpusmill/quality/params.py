"""The `checker` and `score` sections."""

from typing import Annotated

import msgspec

from corpusmill.core import Count, Params, Share, SourceParams

Rating = Annotated[float, msgspec.Meta(ge=0, le=5)]
Level = Annotated[float, msgspec.Meta(ge=0)]


class CheckerParams(Params, frozen=True):
    folds: Annotated[int, msgspec.Meta(ge=2, le=20)] = 5
    corruptions: Annotated[int, msgspec.Meta(ge=1, le=20)] = 3
    seed: Count = 0


class ClassifierParams(Params, frozen=True):
    model: str = ""
    label: str = ""


class PerplexityParams(Params, frozen=True):
    model: str = ""
    min: Level = 3.0
    max: Level = 80.0

    def __post_init__(self) -> None:
        if self.min > self.max:
            raise ValueError("min must not be above max")


class ScoreParams(SourceParams, frozen=True):
    min_score: Share = 0.7
    min_density: Share = 0.3
    grade_a: Rating = 4.0
    grade_b: Rating = 3.0
    easy_below: Level = 8.0
    hard_above: Level = 12.0
    classifier: ClassifierParams = ClassifierParams()
    perplexity: PerplexityParams = PerplexityParams()

    def __post_init__(self) -> None:
        if self.grade_b > self.grade_a:
            raise ValueError("grade_b must not be above grade_a")
        if self.easy_below > self.hard_above:
            raise ValueError("easy_below must not be above hard_above")
        for changes in self.by_source.values():
            band = changes.get("perplexity")
            if "classifier" in changes or (isinstance(band, dict) and "model" in band):
                raise ValueError("by_source can change limits, but not models")

    def grade(self, rating: float) -> str:
        return "A" if rating >= self.grade_a else "B" if rating >= self.grade_b else "C"

    def band(self, difficulty: float) -> str:
        return "easy" if difficulty < self.easy_below else "hard" if difficulty > self.hard_above else "medium"
