"""Markdown as the clauses that it asserts, each with what stands around it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from corpusmill.core.blocks import Block, table_rows
from corpusmill.core.text import split_sentences
from corpusmill.generate.check.facts import Facts, read_facts
from corpusmill.generate.markdown import HEADING, scan
from corpusmill.generate.words import content_words

Place = Literal["prose", "heading", "cell", "code"]

_LINE_START = re.compile(
    r"[\s>]*(?:[-*+]\s+|\d{1,3}[.)]\s+|\d{1,3}、|[（(]\d{1,2}[）)]|[一二三四五六七八九十]{1,3}、)?"
)
_SECTION_NUMBER = re.compile(
    r"\d\d?(?:\.\d\d?)*[.、]?\s+(?![^\x00-\x7f]?[元天个年月]|days?\b)|第[一二三四五六七八九十\d]+部分"
)
_CLAUSE_BREAK = re.compile(r"[，；]|[,;] |(?<=[^\x00-\x7f])[,;]")
_PAIRED = re.compile(r"(?<=[a-z]) and (?=(?:[A-Za-z]+ ){1,4}[$€]?\d|[$€]\d)")  # books for 21 days and DVDs for 7
_FIGURE = re.compile(r"\d.{0,40} and ")
_DATE_COMMA = re.compile(r"(?<=[a-z] \d)(\d?), (?=\d{4}\b)")
_ASKER = re.compile(r"(?:用户|客户|顾客|买家|问|user|customer|human|q)[：:]", re.IGNORECASE)
_SPEAKER = re.compile(r"[^\W\d]{1,12}[：:]")
_TABLE_RULE = re.compile(r"[-:| ]+")


@dataclass
class Clause:
    text: str
    place: Place
    sentence: int
    heading: "Clause | None" = None
    row: "Clause | None" = None  # the cell that names a cell's row
    column: "Clause | None" = None
    asks: bool = False
    from_asker: bool = False
    speaker_end: int = 0  # where a label such as 客服： ends

    @property
    def labels(self) -> list[str]:
        return [label.text for label in (self.row, self.column) if label]

    @cached_property
    def facts(self) -> Facts:
        return read_facts(self.text)

    @cached_property
    def words(self) -> list[str]:
        """Its content words, less the facts, which are checked on their own."""
        return content_words(self.facts.rest)


def read_clauses(markdown: str) -> list[Clause]:
    clauses: list[Clause] = []
    header: list[Clause] = []
    heading, previous_fence = None, ""
    for line, fence in scan(markdown):
        sentence = len(clauses)
        opens_or_closes = fence and (not previous_fence or line.strip().startswith(fence))
        previous_fence = "" if opens_or_closes and previous_fence else fence
        line = line.strip() if fence else line.replace("**", "").strip()
        if opens_or_closes or _TABLE_RULE.fullmatch(line or "-"):
            header = header if line else []
        elif fence:
            clauses.append(Clause(line, "code", sentence))
        elif mark := HEADING.match(line):
            title = _after(_SECTION_NUMBER, _after(_LINE_START, line[mark.end() :]))
            clauses.append(heading := Clause(title, "heading", sentence, asks=title.endswith(("？", "?"))))
        elif line.startswith("|"):
            cells = list(_cells(table_rows(Block("table", f"|{line.strip('|')}|"))[0], header, sentence, heading))
            clauses += cells
            header = header or cells
        else:
            clauses += _prose(_after(_LINE_START, line), sentence, heading)
    _mark_speakers(clauses)
    return clauses


def _mark_speakers(clauses: list[Clause]) -> None:
    """A label is a speaker's if it comes back, or if two of them make up a talk."""
    labels = [(clause, found[0]) for clause in clauses if (found := _SPEAKER.match(clause.text))]
    counts = Counter(label for _, label in labels)
    for clause, label in labels:
        if clause.place == "prose" and (counts[label] > 1 or (labels[0][0] is clauses[0] and len(counts) == 2)):
            clause.speaker_end = len(label)


def _after(opening: re.Pattern[str], line: str) -> str:
    return line[mark.end() :] if (mark := opening.match(line)) else line


def _cells(cells: list[str], header: list[Clause], sentence: int, heading: Clause | None) -> Iterator[Clause]:
    row = None
    for place, cell in enumerate(cells):
        if not header:
            yield Clause(cell, "heading", sentence)
        elif place or not (cell.isdigit() and header[0].text.lower() in ("序号", "步骤", "#", "no.", "step")):
            yield (
                clause := Clause(cell, "cell", sentence, heading, row, header[place] if place < len(header) else None)
            )
            row = row or clause


def _prose(line: str, first: int, heading: Clause | None) -> Iterator[Clause]:
    count, from_asker = 0, bool(_ASKER.match(line))
    for sentence in split_sentences(_DATE_COMMA.sub(r"\1 ", line)):
        parts = [part for part in _CLAUSE_BREAK.split(sentence.strip()) if part]
        parts = [half for part in parts for half in (_PAIRED.split(part) if _FIGURE.search(part[:-1]) else [part])]
        for part in parts:
            yield Clause(part, "prose", first + count, heading, asks=part.endswith(("？", "?")), from_asker=from_asker)
        count += len(parts)
