"""How much is left after each stage."""

from collections.abc import Iterator

from corpusmill.report.charts import bar, legend
from corpusmill.report.facts import OUTPUTS, Facts
from corpusmill.report.figures import compact, number, percent
from corpusmill.report.layout import Section, cards, fold, table
from corpusmill.report.markup import Content, code, tag
from corpusmill.report.sampling import largest
from corpusmill.report.wording import Words

# What each stage counts. Bars compare only within a unit.
UNITS = {
    "collect": "urls",
    "clean": "documents",
    "filter": "documents",
    "dedup": "documents",
    "score": "chunks",
    "samples": "chunks",
    "wiki": "documents",
    "dataset": "samples",
}
_FOLDERS = 40


def funnel(facts: Facts, words: Words) -> Section:
    heads = [words(f"funnel.{key}") for key in ("stage", "unit")]
    heads += ["", *(words(f"funnel.{key}") for key in ("in", "kept", "dropped", "share", "chars"))]
    stages = table(heads, _stage_rows(facts, words), "ttbnnnnn")
    key = legend({"main": words("funnel.kept"), "lost": words("funnel.dropped")})
    return Section("funnel", (cards(tag("div.card", stages, key)), _by_folder(facts, words)))


def _stage_rows(facts: Facts, words: Words) -> Iterator[list[Content]]:
    entered = {stage: facts.metric(f"{stage}.in") for stage in UNITS}
    for stage, unit in UNITS.items():
        if not entered[stage]:
            continue
        kept, dropped = facts.metric(f"{stage}.kept"), facts.metric(f"{stage}.dropped")
        most = max(entered[other] for other in UNITS if UNITS[other] == unit)
        yield [
            (tag("b", stage), " ", tag("span.soft", words(f"stage.{stage}"))),
            words(f"unit.{unit}"),
            bar(most, main=kept, lost=dropped),
            *map(number, (entered[stage], kept, dropped)),
            percent(kept, entered[stage]),
            compact(facts.totals[stage].chars) if stage in facts.totals else "",
        ]


def _by_folder(facts: Facts, words: Words) -> Content:
    """A folder of which nothing could be read is listed too."""
    counts = [facts.totals[stage].folders for stage in OUTPUTS]
    entered = counts[0].copy()
    for reason in (reason for reason in facts.reasons if reason.stage == "clean"):
        entered.update(reason.folders)
    named = largest(entered, _FOLDERS)
    groups: list[tuple[Content, list[str]]] = [(code(folder), [folder]) for folder in named]
    if rest := sorted(entered.keys() - set(named)):
        groups.append((words("others", count=number(len(rest))), rest))

    def row(label: Content, folders: list[str]) -> list[Content]:
        values = [sum(column[folder] for folder in folders) for column in (entered, *counts)]
        return [label, bar(values[0], main=values[3], lost=values[0] - values[3]), *map(number, values)]

    heads = [
        words("folder"),
        words("funnel.share"),
        words("funnel.in"),
        *(words(f"funnel.after.{one}") for one in OUTPUTS),
    ]
    summary = words("funnel.by_folder", count=number(len(entered)))
    return fold(summary, table(heads, (row(*group) for group in groups), "tbnnnnnn"))
