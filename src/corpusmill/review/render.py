"""A diff for a terminal and for a pull request."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import msgspec

from corpusmill.review.result import Counts, Diff, Example, Story
from corpusmill.review.wording import describe_detail, describe_factor, show_change
from corpusmill.review.words import shorten

MARKDOWN_BYTES = 60_000  # a comment may have 65,536 characters; the rest is left for the gates' verdicts
_COLUMNS = ("added", "removed", "changed", "moved", "dropped")
_SIGNS = {"added": "+", "removed": "-", "changed": "~", "moved": ">", "dropped": "x", "undropped": "o"}
_BRACKETS = {"removed": "[-{}-]", "added": "{{+{}+}}"}
_LINE_CHARS = 1500
_NAME_CHARS = 160
# Control characters, and those that turn the direction of the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class _Room(NamedTuple):
    stories: int
    examples: int
    sources: int


def plain(text: str) -> str:
    """One line that a terminal can only print."""
    return _UNSAFE.sub(lambda found: {"\n": "⏎", "\t": " "}.get(found[0], "\ufffd"), shorten(text, _LINE_CHARS))


def as_json(result: msgspec.Struct) -> str:
    """Chinese stays readable, and whatever a terminal would act on is escaped."""
    text = json.dumps(msgspec.to_builtins(result), ensure_ascii=False, indent=2)
    return _UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def _code(text: str) -> str:
    """In a code span, Markdown makes no link, mention or HTML."""
    return "`" + plain(text).replace("`", "'") + "`"


def _effect(counts: Counts) -> str:
    parts = [f"{_SIGNS[name]}{count:,}" for name in _COLUMNS[:3] if (count := getattr(counts, name))]
    parts += [f"{counts.moved:,} moved"] if counts.moved else []
    if not parts:
        parts = [f"{counts.dropped:,} dropped" if counts.dropped else f"{counts.undropped:,} fewer dropped"]
    return " ".join(parts)


def _listed(sources: Mapping[str, int], most: int) -> str:
    names = [shorten(name, _NAME_CHARS) + (f" ({count:,})" if count > 1 else "") for name, count in sources.items()]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _example(example: Example) -> Iterator[str]:
    source = f"{example.old_source} → {example.source}" if example.old_source else example.source
    verdict = "" if example.change == "dropped" or not example.rule else f"was {example.rule}: "
    verdict = f"{example.rule}: " if example.change == "removed" and example.rule else verdict
    yield f"{_SIGNS[example.change]} {source}  {example.id[:10]}  {verdict}{describe_detail(example.detail)}".rstrip()
    if example.text:
        yield f"    {example.text}"
    if example.words:
        yield "    " + "".join(_BRACKETS.get(part.op, "{}").format(part.text) for part in example.words)
    if example.fields:
        yield "    " + "; ".join(f"{name}: {show_change(*pair)}" for name, pair in example.fields.items())


def _story(story: Story, room: _Room) -> Iterator[str]:
    yield " · ".join(f"{stage} {_effect(counts)}" for stage, counts in story.stages.items())
    yield f"in {_listed(story.sources, room.sources)}"
    for example in story.examples[: room.examples]:
        yield from _example(example)
    for drops in story.rules:
        where = "" if drops.sources == story.sources else f" in {_listed(drops.sources, room.sources)}"
        yield f"{drops.stage} drops {drops.count:,} as {drops.rule}{where}"
        # A rule that only meets what the cause brought gets less room than the cause's own first effect.
        is_first = drops.stage == next(iter(story.stages))
        for example in drops.examples[: room.examples if is_first else min(room.examples, 1)]:
            if example.text or is_first or "limit" in example.detail:
                yield from _example(example)


def _title(story: Story) -> str:
    files = len(story.sources)
    is_about_files = len(story.factors) == 1 and story.kind.startswith("file_")
    return f"{files:,} {story.text}s" if is_about_files and files > 1 else story.text


def _table(diff: Diff) -> list[list[str]]:
    rows = [[stage, one.unit, *(f"{getattr(one, n):,}" for n in _COLUMNS)] for stage, one in diff.stages.items()]
    return [["stage", "unit", *_COLUMNS], *rows]


def as_text(diff: Diff) -> str:
    lines = [f"{diff.old} → {diff.new}", *(f"Note: {note}" for note in diff.notes), ""]
    if diff.causes:
        lines += (f"{row[0]:<9}{row[1]:<10}" + "".join(f"{cell:>9}" for cell in row[2:]) for row in _table(diff))
    else:
        lines.append("No record differs.")
    for number, story in enumerate(diff.causes, 1):
        everything = _Room(len(diff.causes), len(story.examples) + sum(len(r.examples) for r in story.rules), 5)
        lines += ("", f"{number}. {_title(story)}", *(f"   {line}" for line in _story(story, everything)))
    if diff.without_effect:
        lines += (
            "",
            "Changed, with no effect on any record:",
            *(f"   {describe_factor(f)}" for f in diff.without_effect),
        )
    return "\n".join(map(plain, lines))


def as_markdown(diff: Diff) -> str:
    """With as much detail as fits. All that comes from documents or params stands in code."""
    rooms = [_Room(200, 100, 10), _Room(200, 2, 5), _Room(200, 1, 3), *(_Room(n, 0, 2) for n in (200, 50, 10, 2, 0))]
    texts = ("\n".join(_markdown(diff, room)) for room in rooms)
    return next(text for text in texts if len(text.encode()) <= MARKDOWN_BYTES)


def _markdown(diff: Diff, room: _Room) -> Iterator[str]:
    yield from (f"### Data diff: {_code(diff.old)} → {_code(diff.new)}", "")
    yield from (f"> {_code(note)}\n" for note in diff.notes)
    if diff.causes:
        header, *rows = (f"| {' | '.join(row)} |" for row in _table(diff))
        yield from (header, "|---|---|" + "--:|" * len(_COLUMNS), *rows)
    else:
        yield "No record differs."
    for number, story in enumerate(diff.causes[: room.stories], 1):
        yield from ("", f"#### {number}. {_code(_title(story))}", "", "```diff")
        # No line starts with a document's own text, so none can close the fence.
        yield from (plain(line).replace("```", "'''") for line in _story(story, room))
        yield "```"
    if left := len(diff.causes[room.stories :]):
        yield f"\n{left:,} smaller causes are left out: `corpusmill diff` shows them all."
    if diff.without_effect:
        yield from ("", "Changed, with no effect on any record:", "")
        yield from (f"- {_code(describe_factor(factor))}" for factor in diff.without_effect[: room.stories])
