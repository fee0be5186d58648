"""Why records were dropped, with examples to search."""

from collections.abc import Iterator, Mapping

from corpusmill.report.charts import bar
from corpusmill.report.facts import LEDGERS, MAX_REASONS, Example, Facts, Reason
from corpusmill.report.figures import number
from corpusmill.report.layout import Section, badge, cards, note, table, tight, with_masks
from corpusmill.report.markup import Content, Html, clip, code, join, name, tag
from corpusmill.report.sampling import largest
from corpusmill.report.wording import Words

_FOLDERS = 3
_DETAIL_CHARS = 280
_IDS = ("twin", "chunk", "document")


def drops(facts: Facts, words: Words) -> Section:
    if not facts.reasons:
        return Section("drops", note(words("drops.none")))
    places = {(reason.stage, reason.name): place for place, reason in enumerate(facts.reasons)}
    heads = [
        words("funnel.stage"),
        words("drops.reason"),
        words("drops.meaning"),
        "",
        words("count"),
        words("drops.from"),
    ]
    reasons = tag("div.card.whole", table(heads, _reason_rows(facts, words, places), "tttbnt"), id="reasons")
    return Section("drops", cards(reasons, _examples(facts, words, places) if facts.examples else None))


def _reason_rows(facts: Facts, words: Words, places: dict[tuple[str, str], int]) -> Iterator[list[Content]]:
    most = max(reason.folders.total() for reason in facts.reasons)
    shown = {(example.stage, example.drop.reason) for example in facts.examples}
    for stage in LEDGERS:
        own = [reason for reason in facts.reasons if reason.stage == stage]
        for reason in own[:MAX_REASONS]:
            key, count = (stage, reason.name), reason.folders.total()
            label = code(reason.name)
            yield [
                tag("b", stage) if reason is own[0] else tag("span.soft", stage),
                tag("button", label, type="button", data_reason=places[key]) if key in shown else label,
                words.label("reason", reason.name, ""),
                bar(most, lost=count),
                number(count),
                _folders(reason),
            ]
        if rest := own[MAX_REASONS:]:
            count = sum(reason.folders.total() for reason in rest)
            yield [tag("span.soft", stage), words("others", count=number(len(rest))), "", "", number(count), ""]


def _folders(reason: Reason) -> Html:
    named = [f"{clip(folder, 24)} {number(reason.folders[folder])}" for folder in largest(reason.folders, _FOLDERS)]
    return tag("small", " · ".join(named + ["…"] * (len(reason.folders) > _FOLDERS)))


def _examples(facts: Facts, words: Words, places: dict[tuple[str, str], int]) -> Html:
    dropped = sum(reason.folders.total() for reason in facts.reasons)
    search = tag(
        "div.search",
        tag("input", type="search", placeholder=words("drops.search"), aria_label=words("drops.search")),
        tag("output.soft", data_template=words("drops.matches", total=number(len(facts.examples)))),
        hidden=True,
        role="search",
    )
    # Examples with a text come first: they show the most.
    ordered = sorted(facts.examples, key=lambda example: not example.text)
    items = (_example(example, places[example.stage, example.drop.reason], words) for example in ordered)
    extent = words("drops.all" if dropped == len(ordered) else "drops.sampled", total=number(dropped))
    return tag(
        "div.card.whole",
        tag("h3", words("drops.examples"), tag("small", extent)),
        search,
        tag("ul.examples", items),
        tag("button.more", words("drops.more"), type="button", hidden=True),
        id="examples",
    )


def _example(example: Example, reason_place: int, words: Words) -> Html:
    drop = example.drop
    about = details(drop.detail, words)
    return tag(
        "li.example",
        join(badge(f"{example.stage} · {name(drop.reason)}", "warned"), " ", tag("b", name(drop.source)), " "),
        tag("p.soft", about, " · " * bool(about), code(drop.id), " "),
        tag("div.text", with_masks(tight(example.text))) if example.text else None,
        data_reason=reason_place,
        tabindex=-1,
    )


def details(detail: Mapping[str, object], words: Words) -> str:
    """A ledger row's detail on one line."""
    parts = (
        str(value) if key == "message" else f"{words.label('detail', key)} {_shown(value, words)}"
        for key, value in detail.items()
        if key not in _IDS and value not in ("", [])
    )
    return clip(" · ".join(parts), _DETAIL_CHARS)


def _shown(value: object, words: Words) -> str:
    if isinstance(value, bool):
        return words("yes" if value else "no")
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return number(value) if isinstance(value, float) else str(value)
