"""Personal data that was masked, by type."""

from corpusmill.report.charts import bar
from corpusmill.report.facts import Facts
from corpusmill.report.figures import number
from corpusmill.report.layout import Section, cards, note, table, with_masks
from corpusmill.report.markup import Content, name, tag
from corpusmill.report.sampling import largest
from corpusmill.report.wording import Words

_TYPES = 25


def masks(facts: Facts, words: Words) -> Section:
    counts = facts.counts("clean.masks")
    if not counts:
        return Section("masks", note(words("masks.none")))
    most = max(counts.values())

    def row(kind: str) -> list[Content]:
        quotes = (tag("div", with_masks(one.text), title=name(one.source)) for one in facts.masks.of(kind.lower()))
        return [
            words.label("mask", kind),
            bar(most, main=counts[kind]),
            number(counts[kind]),
            tag("div.quotes", quotes),
        ]

    heads = [words("masks.type"), "", words("count"), words("masks.context")]
    rest = note(words("unlisted", count=number(len(counts) - _TYPES))) if len(counts) > _TYPES else None
    return Section(
        "masks", cards(tag("div.card.quoted", table(heads, map(row, largest(counts, _TYPES)), "tbnt"), rest))
    )
