"""Which tokenizer the arrays are made with."""

from typing import Annotated

from msgspec import Meta

from corpusmill.core import Params, Positive


class TokenizeParams(Params, frozen=True):
    enabled: bool = False
    model: str = ""
    vocab_size: Annotated[int, Meta(ge=400, le=1_000_000)] = 50_000
    sample_chars: Positive = 30_000_000
    end_token: str = ""
