"""The parts that sections are made of."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from corpusmill.core.markers import MASK
from corpusmill.report.markup import Content, Html, join, tag

_MASK = re.compile(f"({MASK.pattern})")


class Section(NamedTuple):
    """`key` is its anchor, and the group of wording.toml that holds its `title` and `lead`."""

    key: str
    body: Content


def card(title: Content, *contents: Content, note: str = "", wide: bool = False) -> Html:
    heading = tag("h3", title, tag("small", note) if note else None)
    return tag("div.card.whole" if wide else "div.card", heading, contents)


def cards(*contents: Content) -> Html:
    return tag("div.cards", contents)


def tiles(figures: Iterable[tuple[str, str, Content]]) -> Html:
    """Each is a label, a figure and a line below it."""
    return tag(
        "dl.tiles",
        (
            tag("div", tag("dt", label), tag("dd", tag("b", figure), tag("small", note)))
            for label, figure, note in figures
        ),
    )


def table(heads: Sequence[str], rows: Iterable[Sequence[Content]], kinds: str) -> Html:
    """`kinds` has a letter for each column: text, number or bar. With no `heads`, it is drawn as a chart."""
    styles = [{"t": "", "n": ".num", "b": ".wide"}[kind] for kind in kinds]
    body = (tag("tr", (tag(f"td{style}", cell) for style, cell in zip(styles, row, strict=True))) for row in rows)
    if not heads:
        return tag("table.bars", tag("tbody", body))
    head = tag("tr", (tag(f"th{style}", text, scope="col") for style, text in zip(styles, heads, strict=True)))
    return tag("div.scroll", tag("table", tag("thead", head), tag("tbody", body)))


def badge(text: str, tone: str = "plain") -> Html:
    return tag(f"span.badge.{tone}", text)


def fold(summary: Content, *contents: Content, is_open: bool = False) -> Html:
    return tag("details", tag("summary", summary), contents, open=is_open)


def tight(text: str) -> str:
    """Without the blank lines between blocks, so that more of it is in view."""
    return text.replace("\n\n", "\n")


def with_masks(text: str) -> Html:
    """A document's text, with its masks picked out."""
    return join(tag("u", part) if place % 2 else part for place, part in enumerate(_MASK.split(text)))


def side_by_side(*sides: tuple[Content, Content]) -> Html:
    """Each side is a caption and a text."""
    return tag("div.sides", (tag("figure", tag("figcaption", title), tag("div.text", text)) for title, text in sides))


def fitting(parts: Iterable[Html], room: int) -> list[Html]:
    """As many of the first parts as `room` bytes hold."""
    kept = []
    for part in parts:
        if (room := room - len(part.encode())) < 0:
            break
        kept.append(part)
    return kept


def note(text: str) -> Html:
    return tag("p.soft", text)
