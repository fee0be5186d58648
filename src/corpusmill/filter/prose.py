"""The parts of a text that are measured."""

import re

PROSE_KINDS = frozenset(("heading", "paragraph", "item", "turn"))

_SAMPLE_PIECES = 3
_NOT_PROSE = (  # each starts with a literal, which makes separate passes faster than one alternation
    ("`", re.compile(r"`[^`\n]{1,500}+`")),
    ("/", re.compile(r"https?://[!-~]+")),
    ("$", re.compile(r"\$(?=[^$\n]{0,100}[\\_^])[^$\n]{1,500}\$")),
    ("_", re.compile(r"\[[A-Z_]{1,30}_MASKED\]")),
)


def only_words(text: str) -> str:
    """Prose less its inline code, links, formulas and masks."""
    for needed, pattern in _NOT_PROSE:
        if needed in text:
            text = pattern.sub(" ", text)
    return text


def spread_sample(text: str, size: int) -> list[str]:
    """Pieces from the start, the middle and the end, of `size` characters together."""
    if len(text) <= size:
        return [text]
    piece = size // _SAMPLE_PIECES
    step = (len(text) - piece) // (_SAMPLE_PIECES - 1)
    return [text[start : start + piece] for start in range(0, step * _SAMPLE_PIECES, step)]
