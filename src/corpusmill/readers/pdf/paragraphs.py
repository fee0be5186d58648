"""Which lines belong together, within a column and across columns and pages."""

import re
from collections import defaultdict
from itertools import pairwise
from statistics import median_low

from msgspec import Struct

from corpusmill.core.text import UNSPACED
from corpusmill.readers.labels import BULLET, CAPTION, CONTENTS_ENTRY, TICK_BOX, WORDING, ends_sentence, is_numbered
from corpusmill.readers.pdf.geometry import Run

_MAX_PITCH = 3.2  # ems from one line to the next, as are the widths below
_MIN_MEASURE = 14  # narrower lines are a list of names or an address, not wrapped text
_MAX_INDENT = 5
_MAX_ASIDES = 12  # footnotes, captions and tables that may lie between the halves of a paragraph
_FIRST_WORD = re.compile(f"[^ {UNSPACED}]*")
_PUNCTUATION = re.compile(r"[，。；！？]|[a-z][,.](?: |$)")
_FIELD = re.compile(rf"[{UNSPACED}]{{2,8}}：|[A-Z][A-Za-z ]{{1,20}}: ")


class Column(Struct):
    page: int
    lines: list[Run]
    left: float
    right: float
    turned: bool  # it runs across the rest of its page, as a stamp in the margin does


class Line(Struct):
    run: Run
    column: Column
    spaced: bool  # more space lies above it than lines of its size have
    measure: float  # the right edge of the lines around it


Paragraph = list[Line]


def group_paragraphs(columns: list[Column], body_size: float) -> list[Paragraph]:
    pitches = _usual_pitches(columns)
    paragraphs: list[Paragraph] = []
    current: Paragraph = []
    for column in columns:
        for line in _measure_lines(column, pitches):
            if not (current and _continues(current, line)):
                current = _interrupted(paragraphs, line, body_size)
                if not current:
                    paragraphs.append(current)
            current.append(line)
    return paragraphs


def _usual_pitches(columns: list[Column]) -> dict[float, float]:
    """For each size of type, the step from a line that breaks off in a sentence to the next."""
    steps = defaultdict(list)
    for column in columns:
        for above, below in pairwise(column.lines):
            if above.size == below.size and _is_long(above) and not ends_sentence(above.text):
                steps[above.size].append(below.bottom - above.bottom)
    return {size: min(median_low(found), 2.4 * size) for size, found in steps.items()}


def _measure_lines(column: Column, pitches: dict[float, float]) -> list[Line]:
    stacks: list[list[Run]] = []
    for run in column.lines:
        above = stacks[-1][-1] if stacks else None
        pitch = pitches.get(run.size, 1.5 * run.size) + 0.25 * run.size
        if above and _alike(above, run) and run.bottom - above.bottom < pitch:
            stacks[-1].append(run)
        else:
            stacks.append([run])
    measures = [max(run.right for run in stack) if _is_prose(stack) else column.right for stack in stacks]
    return [
        Line(run, column, spaced=run is stack[0] and stack is not stacks[0], measure=measure)
        for stack, measure in zip(stacks, measures, strict=True)
        for run in stack
    ]


def _is_prose(stack: list[Run]) -> bool:
    return any(_PUNCTUATION.search(run.text) for run in stack)


def _alike(one: Run, other: Run) -> bool:
    slack = 0.04 if one.weight and other.weight else 0.09  # levels of headings may differ by little
    return not (one.cells or other.cells) and abs(one.size - other.size) < slack * one.size


def _is_aside(paragraph: Paragraph, body_size: float) -> bool:
    first = paragraph[0].run
    small = first.size < 0.93 * body_size
    return small or paragraph[0].column.turned or bool(CAPTION.match(first.text)) or not WORDING.search(first.text)


def _interrupted(paragraphs: list[Paragraph], line: Line, body_size: float) -> Paragraph:
    """The paragraph of an earlier column that `line` takes up after footnotes or a table; else a new one."""
    for paragraph in reversed(paragraphs[-_MAX_ASIDES:]):
        if not _is_aside(paragraph, body_size):
            last = paragraph[-1]
            broke_off = last.column is not line.column and not ends_sentence(last.run.text)
            return paragraph if broke_off and _continues(paragraph, line) else []
    return []


def _continues(paragraph: Paragraph, line: Line) -> bool:
    last = paragraph[-1]
    above, run = last.run, line.run
    same_column = last.column is line.column
    if above.face == run.face == "math":
        return same_column and run.top - above.bottom < run.size
    if not _alike(above, run) or line.column.page - last.column.page > 1:
        return False
    if same_column and run.bottom - above.bottom > _MAX_PITCH * run.size:
        return False
    if above.face == run.face == "mono":
        return True
    in_running_text = (_fills(last, line) or above.text.endswith(",")) and _is_flush(line) and not line.spaced
    if above.face != run.face and not in_running_text:
        return False
    if BULLET.match(run.text) or TICK_BOX.match(run.text) or CONTENTS_ENTRY.search(above.text):
        return False
    if (line.spaced or not same_column) and (CAPTION.match(run.text) or is_numbered(run.text)):
        return False
    return _follows_stop(paragraph, line) if ends_sentence(above.text) else _finishes_sentence(last, line)


def _follows_stop(paragraph: Paragraph, line: Line) -> bool:
    """A sentence may end just where the line does."""
    last, run = paragraph[-1], line.run
    if (
        line.spaced
        or is_numbered(run.text)
        or _is_short_title(line)
        or _FIELD.match(run.text)
        or run.weight != last.run.weight
    ):
        return False
    shift = (run.left - line.column.left) - (last.run.left - last.column.left)
    opening = paragraph[0].run.text
    hanging = len(paragraph) == 1 and (BULLET.match(opening) or is_numbered(opening)) and last.run.text.isascii()
    if len(paragraph) > 1 or hanging:
        in_line = shift > 0 if hanging else abs(shift) < 0.6 * run.size
    else:
        in_line = shift < -run.size or (shift < 0.6 * run.size and run.text.isascii() and _is_flush(line))
        in_line = in_line and (shift < -run.size or last.column is line.column)
    return (in_line or run.text[0].islower()) and _fills(last, line)


def _finishes_sentence(last: Line, line: Line) -> bool:
    above, run = last.run, line.run
    fills = _fills(last, line)
    if is_numbered(run.text) and not (fills and _is_flush(line) and not is_numbered(above.text)):
        return False
    if above.weight != run.weight and (line.spaced or not fills or not _is_prose([above, run])):
        return False
    if line.spaced:
        long = above.width > 0.7 * (last.column.right - last.column.left) and "，" in above.text
        return (fills and _is_flush(line)) or (long and run.left < above.left + run.size)
    if last.column is not line.column:
        return fills or _reads_on(above, run)
    if above.left - run.left > _MAX_INDENT * run.size and not fills:  # a centred title
        return False
    wide = last.measure - above.left > _MIN_MEASURE * above.size
    nearly_fills = wide and last.measure - above.right < max(0.15 * above.width, _first_word_width(run))
    if _FIELD.match(run.text):
        return fills and not _FIELD.match(above.text)
    return fills or nearly_fills or _reads_on(above, run)


def _reads_on(above: Run, run: Run) -> bool:
    return above.text[-1] in ",，、" or (run.text[0].islower() and (_is_long(above) or above.text[-1] == "-"))


def _fills(last: Line, following: Line) -> bool:
    """Whether the next line's first word had no room in this line's column."""
    run = last.run
    room = last.column.right - run.right
    at_the_right = run.left - last.column.left > run.width  # a signature or a date
    return room < _first_word_width(following.run) and _is_long(run) and not at_the_right


def _first_word_width(run: Run) -> float:
    word = _FIRST_WORD.match(run.text)
    return run.size * (1.6 + (0.6 if run.face == "mono" else 0.5) * len(word[0] if word else ""))


def _is_short_title(line: Line) -> bool:
    return not (ends_sentence(line.run.text) or _is_long(line.run))


def _is_long(run: Run) -> bool:
    return run.width > _MIN_MEASURE / 2 * run.size


def _is_flush(line: Line) -> bool:
    return line.run.left - line.column.left < line.run.size
