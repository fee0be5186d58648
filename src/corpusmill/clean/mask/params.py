"""What is masked, and what is spared."""

import re
from typing import Literal, get_args

from msgspec import field

from corpusmill.core import Params

MaskType = Literal["phone", "id_card", "bank_card", "email", "passport", "secret", "account", "name", "address"]


class MaskParams(Params, frozen=True):
    types: tuple[MaskType, ...] = get_args(MaskType)
    patterns: dict[str, str] = field(default_factory=dict)
    allow: tuple[str | int, ...] = ()  # YAML reads a hotline without hyphens as a number
    model: str = ""

    def __post_init__(self) -> None:
        for name, pattern in self.patterns.items():
            if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name):
                raise ValueError(f"the name of the pattern {name!r} must be Latin letters, digits and _")
            try:
                compiled = re.compile(pattern)
            except re.error as error:
                raise ValueError(f"patterns.{name} is no regular expression: {error}") from None
            if compiled.fullmatch(""):
                raise ValueError(f"patterns.{name} matches empty text: make it need at least one character")
