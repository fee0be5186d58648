"""A row as tokens, and which of them count.

Markers and prompts are context only. Otherwise a model would seem to gain most by learning our own formatting.
"""

from dataclasses import dataclass
from statistics import fmean

from corpusmill.core import Markers
from corpusmill.train.examples import Example
from corpusmill.train.tokenizer import ModelTokenizer


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    start: int
    end: int
    scored: bool


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    tokens: list[Token]
    cut: bool

    def pieces(self, losses: list[float]) -> list[tuple[str, float | None]]:
        """The text in pieces with their mean loss. Tokens that share a character, as bytes do, are one piece."""
        remaining = iter(losses)
        starts: list[int] = []
        grouped: list[list[float]] = []
        end = 0
        for token in self.tokens:
            if not starts or token.start >= end > starts[-1]:
                starts.append(end if starts else token.start)
                grouped.append([])
            end = max(end, token.end)
            if token.scored:
                grouped[-1].append(next(remaining))
        return [
            (self.text[start:stop], round(fmean(group), 2) if group else None)
            for start, stop, group in zip(starts, [*starts[1:], end], grouped, strict=True)
        ]


class Encoder:
    """Both models are scored on the tuned model's tokens. `spellings` gives the base model's for those it lacks."""

    def __init__(self, tuned: ModelTokenizer, base: ModelTokenizer, markers: Markers, max_tokens: int) -> None:
        self.tokenizer, self._markers, self._max_tokens = tuned, markers.pattern(), max_tokens
        known = base.added_tokens()
        added = {number: text for number, text in tuned.added_tokens().items() if number not in known}
        self.spellings: dict[int, list[int]] = {number: base.encode(text).ids for number, text in added.items()}

    def passage(self, row: Example) -> Passage:
        """At most `max_tokens`, of which at most half go before the first that counts."""
        parts = self.tokenizer.chat_parts(row.system, row.turns) if row.turns else ["", row.text]
        tokens = [] if row.turns else [Token(number, 0, 0, False) for number in self.tokenizer.start_ids]
        offset = 0
        for place, part in enumerate(parts):
            tokens += self._tokens(part, offset, counts=place % 2 == 1)
            offset += len(part)
        first = next((place for place, token in enumerate(tokens) if token.scored), 0)
        start = max(0, first - self._max_tokens // 2)
        window = tokens[start : start + self._max_tokens]
        window[:1] = [Token(token.id, token.start, token.end, False) for token in window[:1]]  # nothing predicts it
        return Passage("".join(parts), window, len(window) < len(tokens))

    def _tokens(self, text: str, offset: int, counts: bool) -> list[Token]:
        marked = {place for marker in self._markers.finditer(text) for place in range(*marker.span())}
        encoded = self.tokenizer.encode(text)
        return [
            Token(
                number,
                offset + start,
                offset + end,
                counts and number not in self.spellings and marked.isdisjoint(range(start, end)),
            )
            for number, (start, end) in zip(encoded.ids, encoded.offsets, strict=True)
        ]
