"""A step's samples, each made to fit `cutoff_len`, since LLaMA-Factory cuts a longer one without a word."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from corpusmill.core import Drop, Message, id_fraction
from corpusmill.core.shards import encode_rows
from corpusmill.core.text import split_sentences
from corpusmill.train.examples import Example, as_row, read_examples
from corpusmill.train.params import Settings, Step
from corpusmill.train.tokenizer import ModelTokenizer

# A named template is known only to LLaMA-Factory, and may be wordier than the model's own.
_NAMED_TEMPLATE_ROOM = 32
# `transformers` rebuilds a tokenizer by its class, and may then count a token or two more than its file does.
_FILL = 0.97


def write_samples(source: Path, target: Path, step: Step, tokenizer: ModelTokenizer, ledger: BinaryIO) -> Counter[str]:
    """Write the step's samples to `target`, and a ledger row for each row that was dropped, whole or in part."""
    settings = step.settings
    counts = Counter(dict.fromkeys(("rows", "chosen", "overlong", "split", "dropped", "samples", "tokens"), 0))
    fitter = Fitter(tokenizer, settings)
    with target.open("wb") as samples:
        for example in _chosen(read_examples(source), settings, counts):
            length = fitter.length(example)
            pieces, whole = [example], True
            if length > fitter.limit:
                pieces, whole = fitter.split(example) if settings.overlong == "split" else ([], False)
                counts.update({"overlong": 1, "split" if pieces else "dropped": 1})
            if not whole:
                detail = {"step": step.name, "tokens": length, "cutoff_len": settings.cutoff_len}
                reason = "overlong_turns" if pieces else "overlong"
                ledger.write(encode_rows([Drop(example.id, example.source, reason, detail)]))
            samples.write(encode_rows([as_row(piece) for piece in pieces]))
            counts.update(chosen=1, samples=len(pieces))
            counts["tokens"] += length if pieces == [example] else sum(map(fitter.length, pieces))
    return counts


def _chosen(examples: Iterable[Example], settings: Settings, counts: Counter[str]) -> Iterable[Example]:
    """`max_samples` rows from all over the file, in its order. LLaMA-Factory would take the first ones."""

    def numbered() -> Iterator[tuple[int, Example]]:
        for number, example in enumerate(examples):
            counts["rows"] += 1
            yield number, example

    rows: Iterable[tuple[int, Example]] = numbered()
    if settings.max_samples:
        rows = sorted(heapq.nsmallest(settings.max_samples, rows, lambda row: id_fraction(row[1].id, settings.seed)))
    return (example for _, example in rows)


class Fitter:
    """Measures samples as LLaMA-Factory will, and splits them."""

    def __init__(self, tokenizer: ModelTokenizer, settings: Settings) -> None:
        self._tokenizer, self._settings = tokenizer, settings
        self.limit: float = settings.cutoff_len - 1  # so a sample that comes out at full length is one that was cut
        if settings.stage == "pt" and settings.packing:
            self.limit = math.inf  # packed text runs on into the next block
        elif settings.stage == "sft" and settings.template:
            self.limit -= _NAMED_TEMPLATE_ROOM

    def length(self, example: Example) -> int:
        tokenizer = self._tokenizer
        if not example.turns:
            return len(tokenizer.start_ids) + tokenizer.count(example.text) + 1
        parts = tokenizer.chat_parts(example.system or self._settings.default_system or "", example.turns)
        return sum(map(tokenizer.count, parts))

    def split(self, example: Example) -> tuple[list[Example], bool]:
        """Pieces that fit, and whether they hold all of the example."""
        if example.turns:
            return self._split_turns(example)
        room = int(self.limit * _FILL) - len(self._tokenizer.start_ids) - 1
        return [replace(example, text=text) for text in split_text(example.text, room, self._tokenizer)], True

    def _split_turns(self, example: Example) -> tuple[list[Example], bool]:
        """Runs of whole exchanges. An answer is never cut: its first half would teach the model to stop short."""
        runs: list[list[Message]] = [[]]
        for start in range(0, len(example.turns), 2):
            exchange = example.turns[start : start + 2]
            if self.length(replace(example, turns=runs[-1] + exchange)) <= self.limit:
                runs[-1] += exchange
            else:
                runs.append(exchange if self.length(replace(example, turns=exchange)) <= self.limit else [])
        return [replace(example, turns=turns) for turns in runs if turns], sum(map(len, runs)) == len(example.turns)


def split_text(text: str, room: int, tokenizer: ModelTokenizer) -> Iterator[str]:
    """Pieces of at most `room` tokens that hold all of `text`, cut after a line or a sentence where one is near."""
    start = 0
    while start < len(text):
        end = start + fitting_chars(text[start : start + room * 16], room, tokenizer)
        if end < len(text):
            at_break = start + _last_break(text[start:end])
            end = at_break if tokenizer.count(text[start:at_break]) <= room else end
        if text[start:end].strip():
            yield text[start:end]
        start = end


def fitting_chars(text: str, room: int, tokenizer: ModelTokenizer) -> int:
    """How many characters from the start of `text` take at most `room` tokens; one at least."""
    end = len(text)
    while end > 1 and len(encoded := tokenizer.encode(text[:end])) > room:
        end = max(1, min(end - 1, encoded.offsets[room][0]))
    return end


def _last_break(text: str) -> int:
    line, space = text.rfind("\n") + 1, text.rfind(" ") + 1
    sentence = len(text) - len(split_sentences(text)[-1])
    return next((end for end in (line, sentence, space) if end > len(text) / 2), len(text))
