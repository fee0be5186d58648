"""Finding a text whatever its spacing, punctuation, markup and case."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from corpusmill.core.markers import MASK
from corpusmill.core.text import HAN
from corpusmill.review.tables import Row

_RUN = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")
_CLAUSE_END = re.compile(r"[，。；：！？、\n|\[\]<>]|[,.;:!?](?=\s)")
_CLAUSE_BYTES = 15  # five Han characters, or three English words; a shorter clause is everywhere
_MOST_CLAUSES = 12
_ANCHORS_TRIED = 40
_SLACK_CHARS = 400  # of link targets, comments and the like between two clauses


def squeeze(text: str) -> str:
    return "".join(_RUN.findall(text)).lower()


def _clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_END.split(MASK.sub("\n", text)) if squeeze(clause)]


def _needle(text: str) -> bytes:
    return max((run[0].encode() for run in _RUN.finditer(text)), key=len)


def _forms(row: Row) -> tuple[str, str]:
    """With and without what stands between the blocks: markers, numbers of items and speakers."""
    return squeeze(row.content), "".join(squeeze(row.text[span.start : span.end]) for span in row.spans)


class Passage:
    """A text that is looked for, in each of its spellings."""

    def __init__(self, spellings: Iterable[str]) -> None:
        texts = [text for text in dict.fromkeys(spellings) if squeeze(text)]
        self._wholes = [squeeze(text) for text in texts]
        long = (clause for text in texts[-1:] for clause in _clauses(text))
        long = (clause for clause in long if len(squeeze(clause).encode()) >= _CLAUSE_BYTES)
        clauses = sorted(dict.fromkeys(long), key=len, reverse=True)[:_MOST_CLAUSES]
        self._clauses = [squeeze(clause) for clause in clauses]
        self.needles = {_needle(text) for text in texts}
        self.clause_needles = {_needle(clause) for clause in clauses}
        self.text = texts[-1] if texts else ""

    def is_in(self, row: Row) -> bool:
        return any(whole in form for form in _forms(row) for whole in self._wholes)

    def share_in(self, row: Row) -> float:
        """Of its longest clauses; 1 for the whole."""
        forms = _forms(row)
        if any(whole in form for form in forms for whole in self._wholes):
            return 1.0
        held = sum(len(clause) for clause in self._clauses if any(clause in form for form in forms))
        return 0.99 * held / max(sum(map(len, self._clauses)), 1)


def locate(text: str, units: Sequence[str]) -> tuple[int, int] | None:
    """The first and the last of the units, such as a file's lines, that a text stands in.

    The text may have been masked and cut. So its rarest long clause is found first, and the others from there.
    """
    squeezed = [squeeze(unit) for unit in units]
    whole, ends = "".join(squeezed), list(accumulate(map(len, squeezed)))
    clauses = [squeeze(clause) for clause in _clauses(text)]
    longest = sorted(range(len(clauses)), key=lambda place: -len(clauses[place]))[:_ANCHORS_TRIED]
    counts = {place: count for place in longest if (count := whole.count(clauses[place]))}
    if not counts:
        return None
    anchor = min(counts, key=counts.__getitem__)
    start = whole.find(clauses[anchor])
    end = start + len(clauses[anchor])
    slack = _SLACK_CHARS
    for clause in reversed(clauses[:anchor]):
        place = whole.rfind(clause, max(start - len(clause) - slack, 0), start)
        start, slack = (start, slack + len(clause)) if place < 0 else (place, _SLACK_CHARS)
    slack = _SLACK_CHARS
    for clause in clauses[anchor + 1 :]:
        place = whole.find(clause, end, end + len(clause) + slack)
        end, slack = (end, slack + len(clause)) if place < 0 else (place + len(clause), _SLACK_CHARS)
    return bisect_right(ends, start), bisect_right(ends, end - 1)
