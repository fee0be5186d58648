"""Lines of plain text: what terminals and loggers add to them, and which were broken only to fit a margin."""

import re
from typing import NamedTuple
from unicodedata import category

from corpusmill.core import Block
from corpusmill.core.text import join_wrapped
from corpusmill.readers.turns import split_speaker

_COLOUR = re.compile(
    r"(?:\x1b|␛|\\(?:033|x1[bB]|u001[bB]))\[[\d;?]{0,40}[A-Za-z]|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)"
)
_DATE = r"(?:\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d-\d\d|[A-Z][a-z]{2} {1,2}\d\d?)[ T_]{1,2}"
_ZONE = r"(?:[.,:]\d{1,9})?(?: ?[AP]M)?(?: ?(?:Z|UTC|GMT|CST|[+-]\d\d:?\d\d(?!\d)))?"
# A bare time must have a date and seconds, or the `09:30 开会` of an agenda would lose its hour.
TIMESTAMP = (
    rf"(?:[\[【(](?:{_DATE})?\d\d?:\d\d:\d\d{_ZONE}[\]】)]|\[{_DATE}\d\d?:\d\d\]|{_DATE}\d\d?:\d\d:\d\d{_ZONE}(?!\S))"
)
_LEVEL = r"\[?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)\]?"
_STAMPED = re.compile(
    rf"(?:(?P<level>{_LEVEL}) {{0,3}})?(?:{TIMESTAMP}|\d\d:\d\d:\d\d{_ZONE}(?= +{_LEVEL}))(?:\s+[-|]\s)?\s*"
)
_UNTIMED = re.compile(rf"{_LEVEL}[ :]")
_FINISHED = re.compile(r"[。！？!?.…：:；;][”’」』）)\"']{0,2}$")
_SENTENCE_END = re.compile(r"[。！？]|[.!?](?:\s|$)|[：；]$|[a-z] \w+[:;]$")
_CODE = re.compile(
    r"[{};]$|\w\(.{0,200}\):?$|\w [-+]?= |^(?:def|class|for|if|else|return|import)\b[ -~]*$|^[a-z_-]+:(?: \S+)?$"
)
_MAX_MARGIN = 200


class Line(NamedTuple):
    text: str  # without its indent and its timestamp
    indent: str
    is_entry: bool = False  # of a log
    code: Block | None = None  # a fenced block, which takes the place of one empty line


def without_colours(text: str) -> str:
    return _COLOUR.sub("", text) if "[" in text or "\x1b" in text else text


def split_line(line: str) -> Line:
    text = line.strip()
    indent = line[: len(line) - len(line.lstrip())]
    if found := _STAMPED.match(text):
        return Line(f"{found['level'] or ''} {text[found.end() :]}".strip(), indent, is_entry=True)
    return Line(text, indent, is_entry=_UNTIMED.match(text) is not None)


def is_finished(line: str) -> bool:
    return _FINISHED.search(line[-3:]) is not None


def columns(line: str) -> int:
    """Its width on screen, where a Han character of three bytes takes two columns."""
    return (len(line.encode(errors="replace")) + len(line)) // 2


def unwrap(lines: list[str], min_margin: int) -> list[str]:
    """Join the lines that run up to a common margin in mid-sentence. All other line ends were meant."""
    if len(lines) < 2:
        return lines
    broken = [
        width for line in lines[:-1] if not is_finished(line) and min_margin <= (width := columns(line)) <= _MAX_MARGIN
    ]
    if not broken:
        return lines
    margin = sorted(broken)[len(broken) // 2]
    runs = [[lines[0]]]
    for line in lines[1:]:
        if _runs_on(runs[-1], line, margin):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [line for run in runs for line in ([join_wrapped(run)] if _is_prose(run) else run)]


def _runs_on(run: list[str], line: str, margin: int) -> bool:
    width = columns(run[-1])
    if category(line[0]) == "So" or line[0] == "|":  # ★ and the like open a line
        return False
    if columns(line) > 1.6 * width and "，" not in run[-1]:  # a caption above its text
        return False
    if split_speaker(line)[0] and (split_speaker(run[0])[0] or is_finished(run[-1])):  # the fields of a form
        return False
    if is_finished(run[-1]):  # a sentence may end just at the margin
        next_word = len(line.split()[0]) + 1 if line.isascii() else 2
        return margin - next_word <= width <= 1.25 * margin
    return width >= 0.6 * margin


def _is_prose(run: list[str]) -> bool:
    return any(map(_SENTENCE_END.search, run)) and not all(map(is_code, run[:2]))


def is_code(line: str) -> bool:
    return _CODE.search(line) is not None
