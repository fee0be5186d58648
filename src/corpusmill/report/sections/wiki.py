"""Wiki pages beside their sources, and the replies that failed the check."""

import re

from corpusmill.report.facts import Facts
from corpusmill.report.figures import number, percent
from corpusmill.report.layout import (
    Section,
    badge,
    card,
    cards,
    fold,
    note,
    side_by_side,
    table,
    tight,
    tiles,
    with_masks,
)
from corpusmill.report.markup import Content, Html, code, join, name, tag
from corpusmill.report.sampling import largest
from corpusmill.report.shards import Page
from corpusmill.report.wording import Words

_FIRST_PAGES = 5
_REASONS = 15
_CODE_OR_HEADING = re.compile(r"(^ *`{3,}.*?(?:^ *`{3,}$|\Z))|^#{1,6} ([^\n]+)", re.MULTILINE | re.DOTALL)


def wiki(facts: Facts, words: Words) -> Section:
    if not facts.metric("wiki.kept"):
        return Section("wiki", note(words("wiki.none")))
    methods = facts.counts("wiki.methods").items()
    figures = [(words.label("method", method), number(count), words("wiki.pages")) for method, count in methods]
    figures += [(words(f"wiki.{key}"), number(facts.metric(f"wiki.{key}")), "wiki.md") for key in ("topics", "entries")]
    if replies := facts.metric("wiki.failed") + facts.metric("wiki.accepted"):
        failed = percent(facts.metric("wiki.failed"), replies)
        figures.append((words("wiki.failed"), failed, words("wiki.of_replies", count=number(replies))))
    if judged := facts.metric("wiki.spot_check.judged"):
        accepted = percent(facts.metric("wiki.spot_check.accuracy"))
        figures.append((words("wiki.spot_check"), accepted, words("wiki.of_judged", count=number(judged))))
    pages = [_page(page, words, place == 0) for place, page in enumerate(facts.pages)]
    more = (
        fold(words("wiki.more", count=len(pages) - _FIRST_PAGES), pages[_FIRST_PAGES:])
        if pages[_FIRST_PAGES:]
        else None
    )
    return Section("wiki", (tiles(figures), pages[:_FIRST_PAGES], more, _failures(facts, words)))


def _page(page: Page, words: Words, is_open: bool) -> Html:
    method = page.metadata["method"]
    summary = (
        badge(words.label("method", method), "warned" if method == "fallback" else "plain"),
        tag("span", name(page.metadata["title"])),
    )
    sides = side_by_side(
        ((words("wiki.source"), " · ", code(page.metadata["source"])), with_masks(tight(page.input))),
        ((words("wiki.page"), " · ", code(f"pages/{page.id}.md")), _with_headings(tight(page.article))),
    )
    return fold(summary, sides, is_open=is_open)


def _with_headings(article: str) -> Html:
    """Headings are bold. All other Markdown stays as it was typed, so that no link or image is ever live."""
    parts = enumerate(_CODE_OR_HEADING.split(article))
    return join(tag("b", part) if place % 3 == 2 else with_masks(part) for place, part in parts if part)


def _failures(facts: Facts, words: Words) -> Content:
    counts, examples = facts.failures.counts, facts.failures.examples
    rows = (
        [
            code(reason),
            number(counts[reason]),
            tag("div.quotes", (tag("div", one.text, " ", code(one.source)) for one in examples.of(reason))),
        ]
        for reason in largest(counts, _REASONS)
    )
    heads = [words("drops.reason"), words("count"), words("drops.examples")]
    return (
        cards(card(words("wiki.failures"), table(heads, rows, "tnt"), note="data/wiki/failed.jsonl"))
        if counts
        else None
    )
