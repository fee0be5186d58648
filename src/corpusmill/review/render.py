"""A diff for a terminal and for a pull request: the counts, the causes in brief, then each with examples."""

import html
from collections.abc import Iterator

from corpusmill.review.printing import code_span, plain
from corpusmill.review.result import Diff, Story
from corpusmill.review.telling import effect, rules_in_brief, tell, title
from corpusmill.review.wording import describe_factor

MARKDOWN_BYTES = 60_000  # a comment may have 65,536 characters; the rest is left for the gates' verdicts
_COLUMNS = ("before", "after", "added", "removed", "changed", "moved", "dropped")
_FEWER_CAUSES = (100, 50, 20, 10, 5, 2, 0)
_IDLE = "Changed, with no effect on any record:"


def _table(diff: Diff) -> Iterator[list[str]]:
    yield ["stage", "unit", *_COLUMNS]
    for stage, own in diff.stages.items():
        counts = (getattr(own, name) for name in _COLUMNS)
        yield [stage, own.unit, *("" if count is None else f"{count:,}" for count in counts)]


def _on_dataset(story: Story) -> str:
    counts = story.stages.get("dataset")
    return effect(counts) if counts and counts.rows else "none"


def as_text(diff: Diff, examples: int) -> str:
    lines = [f"{diff.old} → {diff.new}", *(f"Note: {note}" for note in diff.notes), ""]
    if diff.causes:
        lines += (f"{row[0]:<9}{row[1]:<9}" + "".join(f" {cell:>8}" for cell in row[2:]) for row in _table(diff))
    else:
        lines.append("No record differs.")
    if len(diff.causes) > 1:
        width = max(len("dataset rows"), *(len(_on_dataset(story)) for story in diff.causes))
        lines += ("", f"     {'dataset rows':<{width}}  cause")
        for number, story in enumerate(diff.causes, 1):
            drops = f"; drops {rules_in_brief(story)}" if story.rules else ""
            lines.append(f"{number:>3}. {_on_dataset(story):<{width}}  {title(story)}{drops}")
    if diff.without_effect:
        lines += ("", _IDLE, *(f"     {describe_factor(factor)}" for factor in diff.without_effect))
    for number, story in enumerate(diff.causes, 1):
        lines += ("", f"{number}. {title(story)}", *(f"   {line}" for line in tell(story, examples)))
    return "\n".join(map(plain, lines))


def as_markdown(diff: Diff, examples: int) -> str:
    """With as much detail as fits. All that comes from documents or params stands in code."""
    rooms = [(200, most) for most in (examples, 2, 1, 0) if most <= examples] + [(n, 0) for n in _FEWER_CAUSES]
    texts = ("\n".join(_markdown(diff, *room)) for room in rooms)
    return next(text for text in texts if len(text.encode()) <= MARKDOWN_BYTES)


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _markdown(diff: Diff, most_causes: int, examples: int) -> Iterator[str]:
    stories = list(enumerate(diff.causes[:most_causes], 1))
    yield from (f"### Data diff: {code_span(diff.old)} → {code_span(diff.new)}", "")
    yield from (f"> {code_span(note)}\n" for note in diff.notes)
    if diff.causes:
        header, *rows = (_row(*row) for row in _table(diff))
        yield from (header, "|---|---|" + "--:|" * len(_COLUMNS), *rows)
        yield from ("", _row("#", "cause", "dataset rows", "drops"), "|--:|---|---|---|")
    else:
        yield "No record differs."
    for number, story in stories:
        drops = code_span(rules_in_brief(story)) if story.rules else ""
        yield _row(number, code_span(title(story)), code_span(_on_dataset(story)), drops)
    if left := len(diff.causes[most_causes:]):
        yield f"\n{left:,} smaller causes are left out: `corpusmill diff` shows them all."
    if diff.without_effect:
        yield from ("", _IDLE, "")
        yield from (f"- {code_span(describe_factor(factor))}" for factor in diff.without_effect[:most_causes])
    for number, story in stories:
        yield from ("", f"<details><summary>{number}. <code>{html.escape(plain(title(story)))}</code></summary>", "")
        yield from ("```diff", *(plain(line).replace("```", "'''") for line in tell(story, examples)), "```")
        yield from ("", "</details>")
