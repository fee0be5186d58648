"""The markers that carry structure in chunks and pre-training text."""

import re
from typing import Annotated

import msgspec

from corpusmill.core.blocks import Block, markdown_syntax
from corpusmill.core.params import Params

Marker = Annotated[str, msgspec.Meta(min_length=1, max_length=30)]

MASK = re.compile(r"\[[A-Z][A-Z0-9_]{0,40}_MASKED\]")


class Markers(Params, frozen=True):
    """`{}` stands for the marker's value, and `{level}` for a heading's level."""

    heading_start: Marker = "<h{level}>"
    heading_end: Marker = "</h{level}>"
    list_item: Marker = "[LIST]"
    code_start: Marker = "<CODE_START>"
    code_end: Marker = "<CODE_END>"
    section: Marker = "[SECTION: {}]"
    subsection: Marker = "[SUBSECTION: {}]"
    id: Marker = "[ID: {}]"
    ref: Marker = "[REF: {}]"

    def __post_init__(self) -> None:
        for name in ("section", "subsection", "id", "ref"):
            if getattr(self, name).count("{}") != 1:
                raise ValueError(f"{name} must hold {{}} once, where its value goes")
        if self.code_start == self.code_end:
            raise ValueError("code_start and code_end must differ")

    def heading(self, level: int) -> tuple[str, str]:
        return self.heading_start.replace("{level}", str(level)), self.heading_end.replace("{level}", str(level))

    def syntax(self, block: Block) -> tuple[str, str]:
        """What goes before and after a block's text in a chunk."""
        match block.kind:
            case "paragraph":
                return "", ""
            case "heading":
                return self.heading(block.level)
            case "item":
                return markdown_syntax(block)[0] + self.list_item, ""
            case "code":
                return f"{self.code_start}{block.label}\n", f"\n{self.code_end}"
        return markdown_syntax(block)

    def tokens(self) -> list[str]:
        """The markers that have no value inside them, which a tokenizer can hold as single tokens."""
        headings = (part for level in range(1, 7) for part in self.heading(level))
        return list(dict.fromkeys([*headings, self.list_item, self.code_start, self.code_end]))

    def pattern(self) -> re.Pattern[str]:
        """Matches any one marker."""
        valued = (self.section, self.subsection, self.id, self.ref)
        forms = [r"[^\n]{0,200}?".join(map(re.escape, marker.split("{}"))) for marker in valued]
        return re.compile("|".join([*forms, *map(re.escape, self.tokens())]))
