"""Lengths, quality and grades."""

from corpusmill.report import bins
from corpusmill.report.charts import bars, histogram, ranked_bars
from corpusmill.report.facts import Facts
from corpusmill.report.figures import compact
from corpusmill.report.layout import Section, card, cards
from corpusmill.report.markup import Html
from corpusmill.report.wording import Words

_COLUMNS = 12


def distributions(facts: Facts, words: Words) -> Section:
    def chart(key: str, picture: Html) -> Html:
        return card(words(f"distributions.{key}"), picture, note=words(f"distributions.{key}_note"))

    def binned(key: str, counts: bins.Bins) -> Html:
        return chart(key, histogram([(compact(start), count) for start, count in bins.merged(counts, _COLUMNS)]))

    corpus = facts.profile["corpus"]
    bands = [(words(f"band.{band}"), count) for band, count in bins.difficulty(facts)]
    return Section(
        "distributions",
        cards(
            binned("document_length", bins.document_length(facts)),
            binned("chunk_length", bins.chunk_length(facts)),
            binned("quality", bins.quality(facts)),
            binned("rating", bins.rating(facts)),
            chart("grades", bars(bins.grades(facts))),
            chart("difficulty", bars(bands)),
            chart("languages", ranked_bars(words, corpus["languages"], "language")),
            chart("kinds", ranked_bars(words, corpus["kinds"], "kind")),
            chart("formats", ranked_bars(words, facts.counts("clean.formats"))),
        ),
    )
