"""How much the profile lists, and what counts as a new word."""

from typing import Annotated

from msgspec import Meta, field

from corpusmill.core import Count, Params

Bits = Annotated[float, Meta(ge=0)]


class NewWordParams(Params, frozen=True):
    max_words: Count = 300
    min_count: Annotated[int, Meta(ge=2)] = 5
    min_pmi: Bits = 5.0
    min_entropy: Bits = 1.5


class ProfileParams(Params, frozen=True):
    top_words: Count = 100
    keywords: Count = 30
    new_words: NewWordParams = field(default_factory=NewWordParams)
