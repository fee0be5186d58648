"""What the report takes from one shard. Each function is a cached job, and all its results are bounded."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import Struct

from corpusmill.core import Drop, Record, id_fraction, read_rows
from corpusmill.core.markers import MASK
from corpusmill.core.sources import top_folder
from corpusmill.report.markup import clip
from corpusmill.report.sampling import Samples

EXCERPT_CHARS = 400
RATING_STEPS = 2  # bins for each point of the rating
MASK_EXAMPLES = 3
PAGE_EXAMPLES = 24

_DETAIL_KEYS = 8
_DETAIL_CHARS = 160
_MASK_CONTEXT = 36
_PAGE_CHARS = 1800
_MASK_START = re.compile(r"\[[A-Z0-9_]*$")
_MASK_END = re.compile(r"^[A-Z0-9_]*\]")


class Survey(Struct):
    """`chars` leaves out Markdown and markers, so that documents and chunks compare."""

    ids: list[str]
    chars: int
    folders: dict[str, int]
    ratings: dict[int, int]


class Ledger(Struct):
    """By reason."""

    folders: dict[str, dict[str, int]]
    examples: Samples[Drop]


class Quote(Struct):
    source: str
    text: str


class Page(Struct):
    id: str
    input: str
    article: str
    metadata: dict[str, Any]


def survey(records: list[Record]) -> Survey:
    ratings = (record.metadata["rating"] for record in records if "rating" in record.metadata)
    return Survey(
        [record.id for record in records],
        sum(span.end - span.start for record in records for span in record.spans),
        Counter(top_folder(record.source) for record in records),
        Counter(int(rating * RATING_STEPS) for rating in ratings),
    )


def read_ledger(shard: Path, size: int, seed: int) -> Ledger:
    ledger = Ledger({}, Samples(size))
    for drop in read_rows(shard, Drop):
        ledger.folders.setdefault(drop.reason, Counter())[top_folder(drop.source)] += 1
        if ledger.examples.wants(drop.reason, draw := id_fraction(drop.id, seed, "report")):
            detail = {key: _short(value) for key, value in list(drop.detail.items())[:_DETAIL_KEYS]}
            ledger.examples.offer(drop.reason, draw, Drop(drop.id, drop.source, drop.reason, detail))
    return ledger


def _short(value: Any) -> Any:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    return value if isinstance(value, int | float) else clip(str(value), _DETAIL_CHARS)


def read_excerpts(shard: Path, ids: list[str]) -> dict[str, str]:
    wanted = set(ids)
    return {record.id: clip(record.text, EXCERPT_CHARS) for record in read_rows(shard, Record) if record.id in wanted}


def sample_masks(records: list[Record], seed: int) -> Samples[Quote]:
    """Each kind of mask among its neighbouring words, where a wrong one is plain to see."""
    samples = Samples[Quote](MASK_EXAMPLES)
    for record in (record for record in records if "_MASKED]" in record.text):
        draw, text = id_fraction(record.id, seed, "report"), record.text
        for mask, found in {found[0]: found for found in MASK.finditer(text)}.items():
            kind = mask.removeprefix("[").removesuffix("_MASKED]").lower()
            samples.offer(kind, draw, Quote(record.source, _in_context(text, *found.span())))
    return samples


def _in_context(text: str, start: int, end: int) -> str:
    """The part of its line around a mask, with no other mask cut in two."""
    before = text[max(start - _MASK_CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + _MASK_CONTEXT].partition("\n")[0]
    if len(before) == _MASK_CONTEXT:
        before = "…" + _MASK_END.sub("", before)
    if len(after) == _MASK_CONTEXT:
        after = _MASK_START.sub("", after) + "…"
    return before + text[start:end] + after


def sample_pages(shard: Path, seed: int) -> Samples[Page]:
    """By how the page was written."""
    samples = Samples[Page](PAGE_EXAMPLES)
    for page in read_rows(shard, Page):
        metadata = {key: page.metadata[key] for key in ("source", "title", "method")}
        shown = Page(page.id, clip(page.input, _PAGE_CHARS), clip(page.article, _PAGE_CHARS), metadata)
        samples.offer(metadata["method"], id_fraction(page.id, seed, "report"), shown)
    return samples
