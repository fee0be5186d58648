"""Words to lines, with spaces where the language has them."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from corpusmill.core.text import UNSPACED
from corpusmill.readers.fonts import Face
from corpusmill.readers.labels import DIVISION, ORDINAL, WORDING
from corpusmill.readers.pdf.geometry import Run, group_rows, share_a_line

_WIDE_GAP = 0.85  # ems; wider than a space, and narrower than the gutter between columns
_SUPERSCRIPTS = str.maketrans("0123456789+-−()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁿ")
_RAISABLE = re.compile(r"[0-9+\-−()]+|n")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_DIVISION_AT_END = re.compile(f"^{DIVISION}$")


def gather_runs(words: list[Run]) -> list[Run]:
    """Join words that were drawn one after another, as far as the next wide gap."""
    groups: list[list[Run]] = []
    for word in words:
        if groups and _follows(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [run for row in group_rows(map(join_runs, groups)) for run in _without_echoes(row)]


def _without_echoes(row: list[Run]) -> list[Run]:
    """A second impression of bold text may be cut up differently from the first."""
    kept = row[:1]
    for run in row[1:]:
        if run.left > kept[-1].right - run.size / 2:
            kept.append(run)
            continue
        part, whole = sorted((run, kept[-1]), key=lambda one: one.width)
        if part.text in whole.text and abs(part.top - whole.top) < 0.15 * run.size:
            kept[-1] = whole
        else:
            kept.append(run)
    return kept


def _follows(last: Run, word: Run) -> bool:
    reach = (1.3 if word.face == "mono" else _WIDE_GAP) * max(last.size, word.size)
    near = max(last.left, last.right - last.size) <= word.left < last.right + reach
    return near and (last.top == word.top or share_a_line(last, word))


def join_runs(runs: list[Run]) -> Run:
    """One run from several that stand from left to right."""
    first = runs[0]
    if len(runs) == 1:
        return first
    model = _model(runs)
    parts = [first.text.translate(_SUPERSCRIPTS) if _is_raised(first, model) else first.text]
    for before, run in pairwise(runs):
        if run.size < model.size and _is_raised(run, model):
            parts.append(run.text.translate(_SUPERSCRIPTS))
            continue
        if _has_space(before, run) or (run.left - before.right > 0.2 * model.size and _ends_division(parts)):
            parts.append(" ")
        parts.append(run.text)
    text, right = "".join(parts), max(run.right for run in runs)
    face: Face = "text" if text.startswith("•") or ORDINAL.match(text) else _face(runs)
    style = model.size, _weight(runs), face
    return Run(text, first.left, model.top, right, model.bottom, *style, first.spaced, first.order)


def _model(runs: list[Run]) -> Run:
    """A run in the line's own size: the largest that more than an initial or a bullet is set in."""
    lengths: dict[float, int] = defaultdict(int)
    for run in runs:
        lengths[run.size] += len(run.text)
    enough = sum(lengths.values()) / max(8, len(lengths))
    size = max(size for size, length in lengths.items() if length >= enough)
    return next(run for run in runs if run.size == size)


def _is_raised(run: Run, model: Run) -> bool:
    """Exponents and footnote marks must not run into the number before them."""
    raised = run.size < 0.85 * model.size and run.bottom < model.bottom - 0.25 * model.size
    return raised and _RAISABLE.fullmatch(run.text) is not None


def _ends_division(parts: list[str]) -> bool:
    return len(parts) < 9 and _DIVISION_AT_END.match("".join(parts)) is not None


def _has_space(before: Run, run: Run) -> bool:
    gap = (run.left - before.right) / max(before.size, run.size)
    ends = before.text[-1], run.text[0]
    if before.face == run.face == "mono":
        return gap > (0.25 if run.spaced else 0.4)
    if (pair := ends[0] + ends[1]).isascii():
        return run.spaced or gap > (0.22 if pair.isalnum() and not pair.isdigit() else 0.45)
    match sum(_UNSPACED.match(end) is not None for end in ends):
        case 2:  # a gap parts two fields, unless it only spreads out single characters
            return gap > _WIDE_GAP and (len(before.text) > 1 or len(run.text) > 1)
        case 1:
            return run.spaced or gap > 0.7
    return run.spaced or gap > 0.4


def _weight(runs: list[Run]) -> int:
    """The lightest weight among the words: a line with a bold opening is not a bold line."""
    chinese = [run.weight for run in runs if _UNSPACED.match(run.text) and run.text[0].isalpha()]
    return min(chinese or [run.weight for run in runs if run.text[0].isalpha()] or [runs[0].weight])


def _face(runs: list[Run]) -> Face:
    if all(run.face == "text" for run in runs):
        return "text"
    counts: Counter[Face] = Counter()
    for run in runs:
        counts[run.face] += len(run.text) if run.text.isascii() or run.face != "text" else 0
    if runs[0].face == "mono" and counts["mono"] > 4 * counts["text"]:
        return "mono"
    has_words = any(run.face == "text" and WORDING.search(run.text) for run in runs)
    return "math" if counts["math"] and not has_words else "text"
