"""Dropped copies beside the documents that were kept."""

from corpusmill.core import Drop
from corpusmill.report.facts import Facts
from corpusmill.report.figures import number, percent
from corpusmill.report.layout import Section, badge, fold, note, side_by_side, tiles, with_masks
from corpusmill.report.markup import Html, code, join, name, tag
from corpusmill.report.pairs import Pieces, Sides
from corpusmill.report.wording import Words

_OPEN = 2
_COUNTS = {
    "exact": "reasons.duplicate",
    "near": "reasons.near_duplicate",
    "numbers": "numbers_differ",
    "paragraphs": "removed_paragraphs",
}


def duplicates(facts: Facts, words: Words) -> Section:
    figures = tiles(
        (words(f"duplicates.{key}"), number(facts.metric(f"dedup.{metric}")), words(f"duplicates.{key}_note"))
        for key, metric in _COUNTS.items()
    )
    pairs = [_pair(drop, sides, words, place < _OPEN) for place, (drop, sides) in enumerate(facts.pairs)]
    copies = sum(facts.metric(f"dedup.{_COUNTS[key]}") for key in ("exact", "near"))
    rest = note(words("unlisted", count=number(copies - len(pairs)))) if copies > len(pairs) else None
    return Section("duplicates", (figures, pairs, rest))


def marked(pieces: Pieces, element: str) -> Html:
    return join(tag(element, text) if differs and text.strip() else with_masks(text) for differs, text in pieces)


def _pair(drop: Drop, sides: Sides, words: Words, is_open: bool) -> Html:
    is_exact = drop.reason == "duplicate"
    likeness = (
        words("duplicates.same") if is_exact else words("duplicates.alike", share=percent(drop.detail["similarity"]))
    )
    summary = (
        badge(likeness),
        badge(words("duplicates.numbers"), "warned") if drop.detail.get("numbers_differ") else None,
        tag("span", name(drop.source)),
    )
    texts = side_by_side(
        ((words("funnel.dropped"), " · ", code(drop.source)), marked(sides.dropped, "del")),
        ((words("funnel.kept"), " · ", code(drop.detail["twin_source"])), marked(sides.kept, "ins")),
    )
    return fold(summary, texts, is_open=is_open)
