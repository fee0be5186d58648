"""The `report` section of params.yaml."""

from typing import Literal

from corpusmill.core import Count, Params

Language = Literal["en", "zh"]


class ReportParams(Params, frozen=True):
    language: Language = "en"
    examples: Count = 20
    seed: int = 0
    embedding_model: str = ""
