"""The `evaluate` section."""

from typing import Annotated

from msgspec import Meta

from corpusmill.core import Count, Params, Positive


class EvaluateParams(Params, frozen=True):
    max_rows: Count = 24
    max_tokens: Annotated[int, Meta(ge=16)] = 256
    sampled_questions: Count = 3
    answer_tokens: Positive = 48
    worst_rows: Count = 5
