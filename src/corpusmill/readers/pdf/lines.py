"""Words to lines, with spaces where the language has them."""

import re
from collections import Counter
from itertools import pairwise

from corpusmill.core.text import UNSPACED
from corpusmill.readers.pdf.geometry import Face, Run, group_rows, main_style, share_a_line
from corpusmill.readers.pdf.labels import DIVISION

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
    return [join_runs(group) for group in groups]


def _follows(last: Run, word: Run) -> bool:
    reach = (1.3 if word.face == "mono" else _WIDE_GAP) * max(last.size, word.size)
    return last.left <= word.left < last.right + reach and (last.top == word.top or share_a_line(last, word))


def text_lines(runs: list[Run]) -> list[str]:
    return [join_runs(row).text for row in group_rows(runs)]


def join_runs(runs: list[Run]) -> Run:
    """One run from several that stand from left to right."""
    first = runs[0]
    if len(runs) == 1:
        return first
    size, _ = main_style(runs)
    model = next(run for run in runs if run.size == size)
    parts = [first.text]
    for before, run in pairwise(runs):
        if _is_raised(run, before):
            parts.append(run.text.translate(_SUPERSCRIPTS))
            continue
        if _has_space(before, run) or (run.left - before.right > 0.2 * size and _ends_division(parts)):
            parts.append(" ")
        parts.append(run.text)
    right, weight = max(run.right for run in runs), _weight(runs)
    return Run(
        "".join(parts), first.left, model.top, right, model.bottom, size, weight, _face(runs), first.spaced, first.order
    )


def _is_raised(run: Run, before: Run) -> bool:
    """Exponents and footnote marks must not run into the number before them."""
    small = run.size < 0.85 * before.size and run.bottom < before.bottom - 0.25 * before.size
    return small and run.left - before.right < 0.5 * before.size and _RAISABLE.fullmatch(run.text) is not None


def _ends_division(parts: list[str]) -> bool:
    return len(parts) < 9 and _DIVISION_AT_END.match("".join(parts)) is not None


def _has_space(before: Run, run: Run) -> bool:
    gap = (run.left - before.right) / max(before.size, run.size)
    ends = before.text[-1], run.text[0]
    if (ends[0] + ends[1]).isascii():
        return run.spaced or gap > (0.2 if (ends[0] + ends[1]).isalnum() else 0.4)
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
    has_words = any(run.face == "text" and re.search(f"[A-Za-z]{{4}}|[{UNSPACED}]", run.text) for run in runs)
    return "math" if counts["math"] and not has_words else "text"
