"""What the dataset holds, and which scenarios it has too little of."""

from corpusmill.report.charts import bar, ranked_bars
from corpusmill.report.facts import Facts
from corpusmill.report.figures import compact, number
from corpusmill.report.layout import Section, badge, card, cards, note, table, tiles
from corpusmill.report.markup import Content, name
from corpusmill.report.wording import Words

_SCENARIOS = 30
_FILES = ("pt_train", "pt_val", "sft_train", "sft_val")


def coverage(facts: Facts, words: Words) -> Section:
    rows, chars = facts.counts("dataset.rows"), facts.counts("dataset.chars")
    files = tiles(
        (words(f"coverage.{file}"), number(rows[file]), words("coverage.size", file=file, chars=compact(chars[file])))
        for file in _FILES
    )
    charts = cards(
        card(words("coverage.scenarios"), _scenarios(facts, words), note=words("coverage.scenarios_note")),
        card(words("coverage.kinds"), ranked_bars(words, facts.counts("dataset.kinds"), "sample")),
        card(words("coverage.domains"), ranked_bars(words, facts.counts("dataset.domains"))),
    )
    return Section("coverage", (files, charts))


def _scenarios(facts: Facts, words: Words) -> Content:
    """The thinnest come first, so the ones that `dataset` counted as thin are the first so many."""
    counts, thin = facts.counts("dataset.coverage"), facts.metric("dataset.thin_scenarios")
    named, most = sorted(counts, key=lambda one: (counts[one], one))[:_SCENARIOS], max(counts.values(), default=0)

    def row(scenario: str, is_thin: bool) -> list[Content]:
        count = counts[scenario]
        picture = bar(most, lost=count) if is_thin else bar(most, main=count)
        return [name(scenario), picture, number(count), badge(words("coverage.thin"), "warned") if is_thin else ""]

    rest = note(words("unlisted", count=number(len(counts) - len(named)))) if len(counts) > len(named) else None
    return table([], (row(scenario, place < thin) for place, scenario in enumerate(named)), "tbnn"), rest
