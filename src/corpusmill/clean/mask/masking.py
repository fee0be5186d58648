"""Run the finders that a text gives cause for, and replace what they find."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

from corpusmill.clean.mask.folding import fold
from corpusmill.clean.mask.hits import PRIVATE_KEY, Hit, apply_hits, outside_masks
from corpusmill.clean.mask.params import MaskParams
from corpusmill.clean.mask.tables import TABLE, TABLE_RULE, cell_grid, cell_labels, header_labels

_ROUNDS = range(8)
_SHORT_CHARS = 40
_DIALLING = re.compile(r"^\(?(?:\+|00)86\)?|[\s().+-]")
_LABEL_REMARK = re.compile(r" ?[(（][^()（）]*[)）]$")


def mask_text(text: str, params: MaskParams, counts: Counter[str]) -> str:
    """Mask `text`, and add what was masked to `counts` by type. A second call changes nothing."""
    return Masker(params, counts).text(text)


@dataclass(slots=True)
class Masker:
    """Masks the parts of one document, and remembers the names that it met."""

    params: MaskParams
    counts: Counter[str] = field(default_factory=Counter)
    names: set[str] = field(default_factory=set)

    def text(self, text: str, label: str = "") -> str:
        """Mask `text` as if `label` stood before it: a field's key, a column's header or a speaker."""
        if TABLE_RULE not in text:
            return self._value(label, text)
        parts = TABLE.split(text)
        parts[::2] = (self._value(label if place == 0 else "", part) for place, part in enumerate(parts[::2]))
        parts[1::2] = map(self._table, parts[1::2])
        return "".join(parts)

    def suspects(self, texts: list[str]) -> Collection[int]:
        """The positions of the texts that `text` could change. Asking once is far quicker than masking each."""
        from corpusmill.clean.mask.cues import cued_texts  # compiles every finder's patterns

        return range(len(texts)) if self.params.patterns else cued_texts(texts)

    def replace(self, text: str, hits: Iterable[Hit]) -> str:
        """Mask those of `hits` that the params ask for. Nothing in an allowed value or an earlier mask is touched."""
        if not (hits := list(hits)):
            return text
        types = {*self.params.types, *map(str.lower, self.params.patterns)}
        spared = {place for hit in hits if self._allows(text[hit.start : hit.end]) for place in range(*hit[:2])}
        hits = [hit for hit in hits if hit.type in types and not spared.issuperset(range(hit.start, hit.end))]
        hits = outside_masks(text, hits)
        self.names.update(text[hit.start : hit.end] for hit in hits if hit.type == "name")
        return apply_hits(text, hits, self.counts)

    def _table(self, table: str) -> str:
        for _ in _ROUNDS:  # masking a cell can change its neighbour's label
            if not self.suspects([table]):
                break
            first, rule, *rows = cell_grid(table)
            self._cells([first], [])
            self._cells(rows, header_labels(first))
            before, table = table, "\n".join(map("|".join, (first, rule, *rows)))
            if table == before:
                break
        return table

    def _cells(self, rows: list[list[str]], header: list[str]) -> None:
        cells = [(row, *labelled) for row in rows for labelled in enumerate(cell_labels(row, header))]
        for position in self.suspects([f"{label}：{row[column]}" for row, column, label in cells]):
            row, column, label = cells[position]
            if value := row[column].strip():
                row[column] = row[column].replace(value, self._value(label, value), 1)

    def _value(self, label: str, value: str) -> str:
        for _ in _ROUNDS:  # a mask can lay bare a number that was glued to what it replaced
            hits = _remembered(label, value) if len(value) <= _SHORT_CHARS else _built_in(label, value)
            if self.params.patterns:
                hits = [*hits, *self._own(value)]
            if not hits or (masked := self.replace(value, hits)) == value:
                break
            value = masked
        return value

    def _own(self, text: str) -> Iterator[Hit]:
        for name, pattern in self.params.patterns.items():
            spans = (match.span(match.re.groupindex.get("value", 0)) for match in re.finditer(pattern, text))
            yield from (Hit(start, end, name.lower()) for start, end in spans if start < end)

    def _allows(self, found: str) -> bool:
        if not self.params.allow:
            return False
        spelling = _spelling(found)
        entries = (_spelling(str(entry)) for entry in self.params.allow)
        return any(spelling == entry or (entry.startswith("@") and spelling.endswith(entry)) for entry in entries)


def _built_in(label: str, value: str) -> list[Hit]:
    from corpusmill.clean.mask.cues import cued_lines

    text = f"{_LABEL_REMARK.sub('', label)}：{value}" if label else value
    as_one_line = PRIVATE_KEY in text  # nothing else reaches over a line's end
    cued = cued_lines(text, as_one_line)
    if not cued:
        return []
    lines = [text] if as_one_line else text.split("\n")
    lengths_before = list(accumulate(map(len, lines), initial=0))
    hits = []
    for number, finders in cued.items():
        folded, places = fold(lines[number])
        offset = lengths_before[number] + number + len(value) - len(text)  # of the line in `value`
        for finder in finders:
            for start, end, mask_type in finder(folded):
                if (last := offset + places[end - 1]) >= 0:
                    hits.append(Hit(max(0, offset + places[start]), last + 1, mask_type))
    return hits


_remembered = lru_cache(4096)(_built_in)  # keys, speakers and paths come again in every record


def _spelling(value: str) -> str:
    """The same for all the ways to write one phone number or address."""
    value = fold(value)[0].strip().lower()
    return value if "@" in value else _DIALLING.sub("", value).lstrip("0")
