"""Fenced code in text that is otherwise no Markdown."""

import re
from collections.abc import Iterator

from corpusmill.core import Block

# In chat a fence also opens straight after a colon.
_FENCE = re.compile(
    r"(?:^(?P<indent> {0,8})|(?<=[:：]) ?)(?P<fence>`{3,}+|~~~(?=[a-z]))(?P<language>[\w+#.-]{0,30})[ \t]*\n"
    r"(?P<code>.*?)(?:(?:^ {0,8})?(?P=fence)[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)


def split_fences(text: str) -> Iterator[tuple[str, Block | None]]:
    """Each stretch of prose, with the code that follows it."""
    position = 0
    for found in _FENCE.finditer(text) if "```" in text or "~~~" in text else ():
        code = "\n".join(line.removeprefix(found["indent"] or "") for line in found["code"].strip("\n").split("\n"))
        yield text[position : found.start()], Block("code", code, label=found["language"]) if code.strip() else None
        position = found.end()
    yield text[position:], None
