"""What a back end is asked, and what it gives."""

from collections.abc import Iterator, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from corpusmill.core import Message


class Request(Struct):
    messages: list[Message]
    temperature: float
    seed: int


class Reply(Struct, omit_defaults=True):
    """`finish` is `length` if the token limit cut it off, and `too_long` or `error` if the prompt was refused."""

    text: str
    finish: Literal["stop", "length", "too_long", "error"]
    prompt_tokens: int = 0
    reply_tokens: int = 0


class Backend(Protocol):
    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Each request's position and its reply, as they finish. Raises CorpusmillError if the model can't answer."""
