"""What goes into the dataset, how often, and on which side."""

from typing import Annotated, Literal

from msgspec import Meta, field

from corpusmill.core import Count, Params, Share
from corpusmill.core.records import DocumentKind

Factor = Annotated[float, Meta(ge=0, le=100)]
Band = Literal["easy", "medium", "hard"]
Format = Literal["sharegpt", "alpaca"]
Facet = Literal[
    "domain", "origin", "scenario", "folder", "language", "kind", "document_kind", "difficulty_band", "grade"
]


class Weights(Params, frozen=True):
    scale: Factor = 1.0
    trust: Annotated[float, Meta(ge=0, le=10)] = 1.0
    domain: Factor = 1.0
    difficulty: dict[Band, Factor] = field(default_factory=lambda: {"easy": 0.8, "medium": 1.0, "hard": 1.2})


class Strata(Params, frozen=True):
    share: Share = 0.5
    min_rows: Count = 50
    max_rows: Count = 0

    def __post_init__(self) -> None:
        if 0 < self.max_rows < self.min_rows:
            raise ValueError("max_rows must be 0, or at least min_rows")


class Mix(Params, frozen=True):
    method: Literal["all", "weights", "strata", "temperature", "proportions"] = "all"
    seed: int = 0
    by: Annotated[tuple[Facet, ...], Meta(min_length=1)] = ("domain",)
    unit: Literal["rows", "chars"] = "rows"
    max_repeats: Annotated[int, Meta(ge=1, le=100)] = 4
    weights: Weights = Weights()
    strata: Strata = Strata()
    temperature: Share = 0.75
    proportions: dict[str, Annotated[float, Meta(ge=0, le=1e12)]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.method == "proportions" and not any(self.proportions.values()):
            raise ValueError("proportions must give some groups a share, such as {manuals: 0.7, support: 0.3}")


class Split(Params, frozen=True):
    val_share: Annotated[float, Meta(ge=0, lt=1)] = 0.05
    seed: int = 0


class Coverage(Params, frozen=True):
    min_samples: Count = 50
    grades: tuple[Literal["A", "B", "C"], ...] = ("A", "B")


class DatasetParams(Params, frozen=True):
    format: Format = "sharegpt"
    parquet: bool = False
    system: str = ""
    wiki: bool = True
    exclude_kinds: tuple[DocumentKind, ...] = ("minutes",)
    exclude_sources: tuple[str, ...] = ()
    end_tokens: tuple[Annotated[str, Meta(min_length=2)], ...] = ("</s>", "<eos>", "<end_of_turn>")
    split: Split = Split()
    mix: Mix = Mix()
    coverage: Coverage = Coverage()
