"""A text as a run of words, names and figures, with the negations that stand between them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from corpusmill.core.markers import MASK
from corpusmill.generate.check.meaning import is_listed
from corpusmill.generate.check.quantities import Quantity
from corpusmill.generate.check.statements import Clause
from corpusmill.generate.words import content_words, is_function_word

NEGATION = re.compile(
    r"不(?!相同|好意思|客气|[同过少足断仅但论错久然止如锈良]|适(?![用合宜应])|管[是多怎有])"
    r"(?:可以|能够|需要|允许|[会能得可再要应必予用需是宜许准])?"
    r"|无(?![论线菌糖]|理由|条件|障碍|人机)[法需须]?|没(?!关系|收)[有法]?|未(?!来|成年)能?|[而并绝]非|禁止|严禁|[切请]?勿"
    r"|(?<![分区特级类性识个告差派辨鉴判])别(?![的人处名墅])[用再]?"
    r"|\b(?:no longer|not|no(?! (?:more|later|less|fewer) than)|never|cannot|without|neither|nor|nothing|nobody|none)\b"
    r"|\b[a-z]+n['’]t\b|rather than|instead of|\bun(?=able\b|(?!it|der)[a-z]{3,}(?:ed|[ai]ble)\b)"
)
_ASKING = re.compile(r"(?<=(.))[不没](?=\1)|(?<=有)无|(?:不|没有?)(?=[？?])")  # 能不能, 行不？
NAME_TAGS = "nr", "ns", "nz", "nt"
_LONGEST_WORD = 4


class Token(NamedTuple):
    start: int
    word: str
    tag: str  # its part of speech, by jieba's letters; or "id", "=" for a figure, "who" for a speaker
    quantity: Quantity | None = None
    whole: str = ""  # the compound or name that it is a piece of, or else the word itself
    is_capitalised: bool = False


def negations(clause: Clause) -> list[re.Match[str]]:
    return list(NEGATION.finditer(_ASKING.sub(" ", clause.facts.rest)))


def read_tokens(clause: Clause) -> list[Token]:
    if clause.place == "code":
        return []
    facts, text = clause.facts, clause.text.lower()
    tokens = [Token(max(0, text.find(name)), name, "id") for name in (*facts.identifiers, *facts.urls)]
    tokens = [token for token in tokens if not MASK.fullmatch(f"[{token.word.upper()}]")]
    tokens += (Token(quantity.start, f"={quantity.value}", "=", quantity) for quantity in facts.quantities)
    words = _words(NEGATION.sub(lambda found: " " * len(found[0]), facts.rest), clause.text)
    tokens += (word._replace(tag="who") if word.start < clause.speaker_end else word for word in words)
    return sorted(tokens, key=lambda token: token.start)


def _words(text: str, as_written: str) -> Iterator[Token]:
    import rjieba

    start = 0
    for cut, tag in rjieba.tag(text):
        for piece in [cut] if cut.isascii() else _pieces(cut):
            yield from (
                Token(start, word, tag, None, cut, as_written[start : start + 1].isupper()) for word in _content(piece)
            )
            start += len(piece)


def _content(piece: str) -> list[str]:
    return content_words(piece) if piece.isascii() else [piece] * (piece[0].isalnum() and not is_function_word(piece))


def _pieces(cut: str) -> list[str]:
    """The segmenter makes up words, 须于, and keeps compounds whole, 电源模块. Both are cut into listed words."""
    pieces = []
    while cut:
        sizes = range(min(_LONGEST_WORD, len(cut)), 1, -1)
        size = next((size for size in sizes if is_listed(cut[:size])), 1)
        pieces.append(cut[:size])
        cut = cut[size:]
    return pieces
