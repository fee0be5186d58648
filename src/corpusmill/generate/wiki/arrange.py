"""An article made of the source's own sentences: questions and answers, steps, or sections."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from corpusmill.core import Block, render_markdown
from corpusmill.generate.dialogue import Thread, read_threads
from corpusmill.generate.markdown import as_label, as_text, inert
from corpusmill.generate.wording import Wording

_STAMP = re.compile(
    r"(?:^|(?<=[\s。！？；]))[\[【(]?(?:(?P<date>\d{4}[-/.年]\d\d?[-/.月]\d\d?日?)[ T]?|^|(?<=[\[【。]))"
    r"(?P<time>\d\d?:\d\d(?::\d\d)?)(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?[\]】)]?(?:[ \t]+|(?<=[\]】]))",
    re.MULTILINE,
)
_ROUTINE_LEVEL = re.compile(r"^\[?(?:INFO|DEBUG|TRACE|NOTICE)\b\]?[ :-]*")
_FIELD = re.compile(r"[^\s，。：:,.][^，。：:,.\n]{0,11}(?:：|: )[^。\n]{1,100}")
_LEAD = re.compile(r"([^\s，。：:,.][^，。：:,.\n]{3,11})：(?=.)")
_CAUTION = re.compile(
    r"问题|注意|坑|风险|故障|切勿|不要|(?i:\b(?:problem|issue|warning|caution|beware|risk|gotcha)s?\b)"
)
_NEXT = re.compile(
    r"后续|下一步|待办|还没定|尚未确定|二期|下次|(?i:\b(?:next steps?|to ?do|follow-up|open questions?)\b)"
)
_FIRST_CLAUSE = re.compile(r"[^，。：,.:]*")
_LONGEST_HEADING = 120


class Section(NamedTuple):
    heading: str
    body: str


def question_sections(blocks: Sequence[Block], words: Wording) -> list[Section]:
    """One section a thread, so that a question that leans stays below the answer that names its subject."""
    return [_thread_section(thread, words) for thread in read_threads(blocks)]


def _thread_section(thread: Thread, words: Wording) -> Section:
    (question, answer, _), *follow_ups = thread
    heading, parts = as_label(question).rstrip("。."), [as_text(answer)]
    if len(heading) > _LONGEST_HEADING or "```" in heading:
        heading = heading.partition("```")[0][:_LONGEST_HEADING].rstrip("\\ ") + "…"
        parts.insert(0, as_text(question))
    for exchange in follow_ups:
        parts += (as_text(f"**{words.follow_up}**{words.colon}{exchange.question}"), as_text(exchange.answer))
    return Section(heading, "\n\n".join(parts))


def log_body(blocks: Sequence[Block], words: Wording) -> str:
    """Numbered steps, or nothing if the text has too few time stamps to be a log."""
    text = "\n".join(block.text for block in blocks)
    stamps = list(_STAMP.finditer(text))
    if len(stamps) < 2 or any(block.kind in ("table", "heading") for block in blocks):
        return ""
    ends = [*(stamp.start() for stamp in stamps[1:]), len(text)]
    events = [
        (stamp, _ROUTINE_LEVEL.sub("", text[stamp.end() : end].strip()))
        for stamp, end in zip(stamps, ends, strict=True)
    ]
    steps, day = [], stamps[0]["date"]
    for number, (message, run) in enumerate(groupby(events, key=lambda event: event[1]), 1):
        (stamp, _), *repeats = run
        when = stamp["time"] if stamp["date"] in (day, None) else _moment(stamp)
        day = stamp["date"] or day
        step = as_text(f"**{when}** {message}") + (words.repeated.format(len(repeats) + 1) if repeats else "")
        steps.append(f"{number}. " + step.replace("\n", "\n    "))
    overview = [
        as_text(text[: stamps[0].start()].strip()),
        words.period.format(_moment(stamps[0]), _moment(stamps[-1])),
    ]
    return "\n\n".join(filter(None, [f"## {words.overview}", *overview, f"## {words.steps}", "\n".join(steps)]))


def _moment(stamp: re.Match[str]) -> str:
    return f"{stamp['date'] or ''} {stamp['time']}".strip()


def note_body(blocks: Sequence[Block], words: Wording) -> str:
    """The source's own sections. Where it has none, headings go where the matter changes; the order stays."""
    levels = sorted({block.level for block in blocks if block.kind == "heading"})
    arranged: list[Block] = []
    section, has_own_heading = "", False
    for block in blocks:
        if block.kind == "heading":
            has_own_heading = True
            arranged.append(Block("heading", as_label(block.text), min(6, levels.index(block.level) + 2)))
            continue
        if not has_own_heading and (heading := _heading_for(block, section, words)) != section:
            section = heading
            arranged.append(Block("heading", heading, 2))
        if section == words.facts and block.kind == "paragraph" and not has_own_heading:
            arranged += (Block("item", as_text(line)) for line in block.text.split("\n"))
        else:
            arranged.append(_as_text(block))
    return render_markdown(arranged)


def _as_text(block: Block) -> Block:
    if block.kind in ("code", "formula"):
        return block
    escape = inert if block.kind == "table" else as_text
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
