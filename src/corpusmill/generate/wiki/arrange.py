"""An article made of the source's own sentences: questions and answers, steps, or sections."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from corpusmill.core import Block, render_markdown
from corpusmill.core.markers import MASK
from corpusmill.generate.dialogue import Thread, is_request, read_threads
from corpusmill.generate.markdown import as_item, as_label, as_text, inert, keep_lines
from corpusmill.generate.wiki.titles import short_title, width
from corpusmill.generate.wording import Wording
from corpusmill.generate.words import content_words

_EVENT_START = re.compile(r"\n(?![ \t])")  # an indented line, as in a stack trace, carries on its event
_ROUTINE_LEVEL = re.compile(r"^\[?(?:INFO|DEBUG|TRACE|NOTICE)\b\]?[ :-]*")
_FIELD = re.compile(r"[^\s，。：:,.][^，。：:,.\n]{0,11}(?:：|: )[^。\n]{1,100}")
_MASKED_FIELD = re.compile(rf"[^，,：:\[]{{0,12}}[：:]? ?{MASK.pattern}")
_LEAD = re.compile(r"([^\s，。：:,.][^，。：:,.\n]{3,11})：(?=.)")
_CAUTION = re.compile(
    r"问题|注意|坑|风险|故障|切勿|不要|(?i:\b(?:problem|issue|warning|caution|beware|risk|gotcha)s?\b)"
)
_NEXT = re.compile(
    r"后续|下一步|待办|还没定|尚未确定|二期|下次|(?i:\b(?:next steps?|to ?do|follow-up|open questions?)\b)"
)
_FIRST_CLAUSE = re.compile(r"[^，。：,.:]*")
_WIDEST_HEADING = 72  # columns; a wider question gives way to its title, if it has one
_LONGEST_HEADING = 120


class Section(NamedTuple):
    question: str
    heading: str
    body: str


def question_sections(blocks: Sequence[Block], words: Wording) -> list[Section]:
    """One section a thread, so that a question that leans stays below the answer that names its subject."""
    return [_thread_section(thread, words) for thread in read_threads(blocks)]


def _thread_section(thread: Thread, words: Wording) -> Section:
    (question, answer, _), *follow_ups = thread
    heading, parts = as_label(question).rstrip("。."), [as_text(answer)]
    short = as_label(short_title(question)) if width(heading) > _WIDEST_HEADING else ""
    if not short and (len(heading) > _LONGEST_HEADING or "```" in heading):
        short = heading.partition("```")[0][:_LONGEST_HEADING].rstrip("\\ ") + "…"
    if short:
        heading = short
        parts.insert(0, _labelled(words.question, question, words))
    for exchange in follow_ups:
        label = words.follow_up if is_request(exchange.question) else words.added
        parts += (_labelled(label, exchange.question, words), as_text(exchange.answer))
    return Section(question, heading, keep_lines("\n\n".join(parts)))


def _labelled(label: str, turn: str, words: Wording) -> str:
    gap = "\n\n" if turn.lstrip().startswith(("```", "~~~")) else ""
    return as_text(f"**{label}**{words.colon}{gap}{turn}")


def log_body(blocks: Sequence[Block], words: Wording) -> str:
    """One numbered step an event, with a run of the same event as one. Empty if the log has a structure already."""
    if any(block.kind not in ("paragraph", "turn") for block in blocks):
        return ""
    lines = (line for block in blocks for line in _EVENT_START.split(render_markdown([block])))
    events = filter(None, (_ROUTINE_LEVEL.sub("", line.strip()) for line in lines))
    steps = []
    for number, (event, run) in enumerate(groupby(events), 1):
        count = len(list(run))
        step = as_item(event) + (words.repeated.format(count) if count > 1 else "")
        steps.append(f"{number}. " + step.replace("\n", "\n    "))
    return "\n".join([f"## {words.steps}\n", *steps]) if steps else ""


def note_body(blocks: Sequence[Block], words: Wording) -> str:
    """The source's own sections. Where it has none, headings go where the matter changes; the order stays."""
    levels = sorted({block.level for block in blocks if block.kind == "heading"})
    arranged: list[Block] = []
    section, has_own_heading, had_details = "", False, False
    for block in blocks:
        if block.kind == "heading":
            has_own_heading = True
            arranged.append(Block("heading", as_label(block.text), min(6, levels.index(block.level) + 2)))
            continue
        if not has_own_heading and (heading := _heading_for(block, section, words)) != section:
            section = heading
            arranged.append(Block("heading", words.more if had_details and heading == words.details else heading, 2))
            had_details |= heading == words.details
            block = replace(block, text=block.text.removeprefix(heading + "：") or block.text)
        if section == words.facts and block.kind == "paragraph" and not has_own_heading:
            arranged += (Block("item", as_item(line)) for line in block.text.split("\n") if not _is_all_masks(line))
        else:
            arranged.append(_as_text(block))
    # Its facts may all have been personal data.
    bare = len(arranged) > 1 and arranged[0].text == words.facts and arranged[1].kind == "heading"
    return render_markdown(arranged[bare:])


def _is_all_masks(line: str) -> bool:
    """Whether a line of fields has labels, and a mask for every value."""
    values = _MASKED_FIELD.sub("", line)
    return values != line and not content_words(values)


def _as_text(block: Block) -> Block:
    if block.kind in ("code", "formula"):
        return block
    escape = {"table": inert, "item": as_item}.get(block.kind, as_text)
    return replace(block, text=escape(block.text), label=as_text(block.label))


def _heading_for(block: Block, section: str, words: Wording) -> str:
    if block.kind != "paragraph":
        return section or words.overview
    lines = block.text.split("\n")
    opening = _FIRST_CLAUSE.findall(block.text[:40])[0]
    if _NEXT.search(opening):
        return words.next_steps
    if _CAUTION.search(opening):
        return words.cautions
    if section in ("", words.facts) and _FIELD.fullmatch(lines[0]) and not block.text.endswith(("。", ".")):
        return words.facts
    if section in ("", words.facts):
        return words.overview
    return as_label(lead[1]) if (lead := _LEAD.match(block.text)) else words.details
