"""The `wiki` section of params.yaml."""

from typing import Annotated

from msgspec import Meta

from corpusmill.core import Params, Positive
from corpusmill.core.records import DocumentKind
from corpusmill.core.text import matches_source


class WikiParams(Params, frozen=True):
    kinds: tuple[DocumentKind, ...] = ("dialogue", "log", "minutes")
    sources: tuple[str, ...] = ("notes",)
    title: str = ""
    part_chars: Annotated[int, Meta(ge=200)] = 1500
    max_file_chars: Positive = 200_000

    def chooses(self, source: str, kind: str | None) -> bool:
        """Whether a record gets a page."""
        return kind in self.kinds or any(matches_source(source, pattern) for pattern in self.sources)
