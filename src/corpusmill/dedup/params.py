"""The `dedup` section of params.yaml."""

from typing import Annotated, Literal

from msgspec import Meta, field

from corpusmill.core import Count, Params, Positive, Share

Similarity = Annotated[float, Meta(ge=0.5, le=1)]


class ShortParams(Params, frozen=True):
    max_chars: Annotated[int, Meta(ge=0, le=2000)] = 200
    similarity: Similarity = 0.9


class ParagraphParams(Params, frozen=True):
    enabled: bool = True
    min_chars: Positive = 40
    similarity: Similarity = 0.9
    max_share: Share = 0.3
    max_gaps: Count = 3


class EvaluationParams(Params, frozen=True):
    ngram: Annotated[int, Meta(ge=3, le=100)] = 13
    overlap: Annotated[float, Meta(gt=0, le=1)] = 0.5


class DedupParams(Params, frozen=True):
    method: Literal["minhash", "simhash", "exact"] = "minhash"
    similarity: Similarity = 0.85
    short: ShortParams = field(default_factory=ShortParams)
    paragraphs: ParagraphParams = field(default_factory=ParagraphParams)
    evaluation: EvaluationParams = field(default_factory=EvaluationParams)
