"""The lines of one column, ready to be grouped into paragraphs."""

from itertools import pairwise

from corpusmill.readers.labels import LEADER, WORDING, ends_sentence, is_numbered
from corpusmill.readers.pdf.aligned_tables import lines_and_tables
from corpusmill.readers.pdf.geometry import Run, Sheet, group_rows
from corpusmill.readers.pdf.paragraphs import Column


def read_column(sheet: Sheet, region: list[Run]) -> Column:
    rows = group_rows(region)
    notes = _take_margin_notes(rows)
    lines = lines_and_tables(rows)
    for line in lines:
        if LEADER.search(line.text) and (line.face != "mono" or line.text[-1].isdigit()):
            line.face = "text"
            line.text = " … ".join(part.strip() for part in LEADER.split(line.text))
    _spread_formulas(lines)
    prose = [line for line in lines if not line.cells] or lines
    lefts, rights = sorted(line.left for line in prose), sorted(line.right for line in prose)
    strays = len(prose) // 10  # lines that stick out
    return Column(sheet.page, lines + notes, lefts[strays], rights[-1 - strays], sheet.turned)


def _take_margin_notes(rows: list[list[Run]]) -> list[Run]:
    """Take out numbers that stand beside the text in the middle of a sentence, such as line numbers."""
    notes = []
    for above, row in pairwise(rows):
        if len(above) != 1 or len(row) != 2 or ends_sentence(above[0].text):
            continue
        note, line = sorted(row, key=lambda run: run.width)
        beside = note.right < above[0].left or note.left > above[0].right
        in_step = abs(line.left - above[0].left) < line.size and above[0].right > line.right - line.size
        if beside and in_step and above[0].width > 14 * line.size and _is_note(note.text):
            row.remove(note)
            notes.append(note)
    return notes


def _is_note(text: str) -> bool:
    return text[0].isdigit() and not (WORDING.search(text) or is_numbered(text + " "))


def _spread_formulas(lines: list[Run]) -> None:
    """The parts of a fraction stand just above and below their formula, and may have no sign of their own."""
    for pair in [*pairwise(lines), *reversed(list(pairwise(lines)))]:
        touching = pair[1].top - pair[0].bottom < 0.1 * pair[0].size
        in_formula = touching and "math" in (pair[0].face, pair[1].face)
        if in_formula and not any(line.cells or WORDING.search(line.text) for line in pair):
            pair[0].face = pair[1].face = "math"
