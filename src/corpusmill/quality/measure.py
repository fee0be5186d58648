"""What is measured of each chunk. No threshold is known here, so changing one measures nothing again."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, reduce
from itertools import chain
from operator import or_
from pathlib import Path

import numpy as np

from corpusmill.core import Markers, Record
from corpusmill.core.metrics import share
from corpusmill.quality.checker import BAD, NOISE, Checker, overall
from corpusmill.quality.difficulty import difficulty
from corpusmill.quality.rating import rating
from corpusmill.quality.results import Measures
from corpusmill.quality.signals import density
from corpusmill.quality.tokens import Batch, Passage

_INLINE_CODE = re.compile(r"`[^`\n]*`")
_STRAY_MARKER_NOISE = 0.25  # one may be a mention; two drop the chunk
# Causes before their effects: mojibake and loops have no grammar either, so several judges may be sure at once.
_NAMING_ORDER = ("garbled", "looped", "stuffed", "menu", "empty", "shuffled", "unbalanced", BAD)
_SURE = 0.9
_RULES = "-=+_─━═"
_PADDING = re.compile(rf"[{_RULES}]{{8,}}|(?<=\S) {{8,}}")  # a terminal table's rules and blanks, but no indentation
_MAX_PADDING_SHARE = 0.9


def passage_of(chunk: Record) -> Passage:
    text, spans = chunk.text, chunk.spans
    kinds, texts = [span.kind for span in spans], [text[span.start : span.end] for span in spans]
    return Passage.from_kinds(kinds, texts, chunk.metadata.get("language", ""))


def measure_chunks(chunks: list[Record], checker_file: Path, markers: Markers) -> list[Measures]:
    if not chunks:
        return []
    checker, batch = Checker.load(checker_file), Batch(list(map(passage_of, chunks)))
    defects = checker.defects(checker.signals(batch), batch.languages)
    defects["unbalanced"] = np.minimum(_STRAY_MARKER_NOISE * np.array(stray_markers(chunks, markers)), 1)
    defects["empty"][batch.words == 0] = 1
    defects["empty"][_mere_padding(batch)] = 1
    columns = (
        overall(defects).round(3),
        (1 - defects["shuffled"]).round(3),
        density(batch).round(3),
        np.max([defects[name] for name in (*NOISE, "unbalanced")], axis=0).round(3),
        difficulty(batch).round(1),
        rating(batch, np.array(list(map(_linked_share, chunks)))).round(1),
        batch.words,
        np.array(_NAMING_ORDER)[np.argmax([defects[name].round(3).clip(max=_SURE) for name in _NAMING_ORDER], axis=0)],
    )
    return [Measures(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def _mere_padding(batch: Batch) -> list[int]:
    """The passages that are nearly all padding. Counting its characters rules out most without a search."""
    most = batch.characters.total(reduce(or_, (batch.codes == ord(character) for character in f"{_RULES} ")))
    limits = _MAX_PADDING_SHARE * (batch.characters.lengths - 1)
    suspects = np.flatnonzero(most > limits).tolist()
    return [place for place in suspects if sum(map(len, _PADDING.findall(batch.texts[place]))) > limits[place]]


def _linked_share(chunk: Record) -> float:
    linked = 0
    for span in chunk.spans:
        # A table whose cells are links still relates them to each other.
        if span.links and span.kind not in ("heading", "table"):
            linked += min(sum([link.rfind("](") - 1 for link in span.links]), span.end - span.start)
    return (
        share(linked, sum(span.end - span.start for span in chunk.spans if span.kind != "heading")) if linked else 0.0
    )


def stray_markers(chunks: list[Record], markers: Markers) -> list[int]:
    """For each chunk, how many heading and code markers lack their partner. Code may say what it likes."""
    unmatched = _unmatched_counter(markers)
    return [unmatched(chunk.text) and unmatched(_outside_code(chunk)) for chunk in chunks]


@cache
def _unmatched_counter(markers: Markers) -> Callable[[str], int]:
    pairs = {(markers.code_start, markers.code_end), *map(markers.heading, range(1, 7))}
    pattern = re.compile("|".join(map(re.escape, sorted(chain(*pairs), key=lambda marker: (-len(marker), marker)))))
    # Where either side has no {level} in it, all levels are one pair.
    if len(set(chain(*pairs))) < 2 * len(pairs):
        levels = [markers.heading(level) for level in range(1, 7)]
        sides = [({markers.code_start}, {markers.code_end}), ({a for a, _ in levels}, {b for _, b in levels})]
    else:
        sides = [({opening}, {closing}) for opening, closing in pairs]

    def unmatched(text: str) -> int:
        return surplus(tuple(pattern.findall(text)))

    @lru_cache(1000)
    def surplus(found: tuple[str, ...]) -> int:
        return sum(abs(sum(map(found.count, starts)) - sum(map(found.count, ends))) for starts, ends in sides)

    return unmatched


def _outside_code(chunk: Record) -> str:
    parts, start = [], 0
    for span in chunk.spans:
        if span.kind == "code":
            parts.append(chunk.text[start : span.start])
            start = span.end
    return _INLINE_CODE.sub("", "".join([*parts, chunk.text[start:]]))
