"""A text in pieces that the model can read at once, each with the part of the source that it rests on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpusmill.core.text import count_han, has_han
from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.statements import Clause

_TEXT_SIZE, _SOURCE_SIZE = 240, 520  # in Han characters, or three of any other


class Window(NamedTuple):
    source: str
    text: str
    clauses: list[Clause]
    spans: list[tuple[int, int]]  # of each clause in `text`


def windows(written: Evidence, evidence: Evidence, aligned: Alignment) -> Iterator[Window]:
    prose = [sentence for sentence in written.sentences if sentence[0].place != "code"]
    ours, theirs = ([run for sentence in side for run in _cut(sentence)] for side in (prose, evidence.sentences))
    sizes = list(map(_size, theirs))
    for runs in _packed(ours):
        clauses = [clause for run in runs for clause in run]
        heading = [[clauses[0].heading]] if clauses[0].heading else []
        text, spans = render(heading + runs)
        source = theirs if sum(sizes) <= _SOURCE_SIZE else _relevant(theirs, sizes, clauses, aligned)
        yield Window(render(source)[0], text, clauses, spans[len(heading) :])


def render(sentences: list[list[Clause]]) -> tuple[str, list[tuple[int, int]]]:
    """A cell follows its column's name, so that a row can be read without the rest of its table."""
    text, spans = "", []
    for sentence in sentences:
        for place, clause in enumerate(sentence):
            if clause.place in ("cell", "heading"):
                text += " | " if place or clause.place == "cell" else "# "
            elif place:
                text += "，" if has_han(clause.text) else ", "
            text += f"{clause.column.text}: " if clause.column else ""
            spans.append((len(text), len(text) + len(clause.text)))
            text += clause.text
        text += " ¶ " if sentence[0].place != "prose" else " "  # the tokenizer drops line breaks
    return text, spans


def _size(clauses: list[Clause]) -> float:
    text = render([clauses])[0]
    return (len(text) + 2 * count_han(text)) / 3


def _cut(sentence: list[Clause]) -> Iterator[list[Clause]]:
    """Only a sentence that is too long for a window is cut."""
    if _size(sentence) <= _TEXT_SIZE:
        yield sentence
    else:
        yield from ([clause for (clause,) in runs] for runs in _packed([[clause] for clause in sentence]))


def _packed(runs: list[list[Clause]]) -> Iterator[list[list[Clause]]]:
    pack: list[list[Clause]] = []
    filled = 0.0
    for run, size in zip(runs, map(_size, runs), strict=True):
        if pack and filled + size > _TEXT_SIZE:
            yield pack
            pack, filled = [], 0
        pack.append(run)
        filled += size
    if pack:
        yield pack


def _relevant(
    sentences: list[list[Clause]], sizes: list[float], clauses: list[Clause], aligned: Alignment
) -> list[list[Clause]]:
    """The sentences that the clauses are best linked to, and then their neighbours, in the source's order."""
    links = aligned.clauses[aligned.written.numbers(clauses)]
    best = (links / (0.1 + links.max(1, keepdims=True))).max(0, initial=0)
    own = np.array([best[aligned.source.numbers(sentence)].max(initial=0) for sentence in sentences])
    ranked = np.argsort(-np.convolve(own, [0.1, 0.3, 1, 0.3, 0.1])[2:-2], kind="stable")
    fitting = np.searchsorted(np.cumsum(np.take(sizes, ranked)), _SOURCE_SIZE)
    return [sentences[place] for place in sorted(ranked[: max(1, fitting)])]
