"""Markdown as the clauses that it asserts, each with what stands around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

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
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_ASKER = re.compile(r"(?:用户|客户|顾客|买家|问|user|customer|human|q)[：:]", re.IGNORECASE)
_TABLE_RULE = re.compile(r"[-:| ]+")


@dataclass
class Clause:
    text: str
    place: Place
    sentence: int
    context: list[str] = field(default_factory=list)  # a cell's row name and column name
    heading: str = ""
    asks: bool = False
    from_asker: bool = False
    carried: set[str] = field(default_factory=set)  # the name that an earlier clause of its sentence was about

    @cached_property
    def facts(self) -> Facts:
        return read_facts(self.text)

    @cached_property
    def words(self) -> list[str]:
        """Its content words, less the facts, which are checked on their own."""
        return content_words(self.facts.rest)

    @cached_property
    def subject(self) -> set[str]:
        """All that says what a figure in it is the figure of."""
        around = [read_facts(text) for text in self.context]
        names = (name for facts in (self.facts, *around) for name in facts.identifiers)
        return {*self.words, *names, *(word for facts in around for word in content_words(facts.rest))}


def read_clauses(markdown: str) -> list[Clause]:
    clauses: list[Clause] = []
    header: list[str] = []
    heading, previous_fence = "", ""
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
            heading = _after(_SECTION_NUMBER, _after(_LINE_START, line[mark.end() :]))
            clauses.append(Clause(heading, "heading", sentence, asks=heading.endswith(("？", "?"))))
        elif line.startswith("|"):
            cells = [cell.strip() for cell in _CELL_BORDER.split(line.strip("|"))]
            clauses += _cells(cells, header, sentence, heading)
            header = header or cells
        else:
            clauses += _prose(_after(_LINE_START, line), sentence, heading)
    return clauses


def _after(opening: re.Pattern[str], line: str) -> str:
    return line[mark.end() :] if (mark := opening.match(line)) else line


def _cells(cells: list[str], header: list[str], sentence: int, heading: str) -> Iterator[Clause]:
    for column, cell in enumerate(cells):
        if not header:
            yield Clause(cell, "heading", sentence)
        elif column or not (cell.isdigit() and header[0].lower() in ("序号", "步骤", "#", "no.", "step")):
            yield Clause(cell, "cell", sentence, [cells[0] if column else "", *header[column : column + 1]], heading)


def _prose(line: str, first: int, heading: str) -> Iterator[Clause]:
    count = 0
    for sentence in split_sentences(_DATE_COMMA.sub(r"\1 ", line)):
        parts = [part for part in _CLAUSE_BREAK.split(sentence.strip()) if part]
        parts = [half for part in parts for half in (_PAIRED.split(part) if _FIGURE.search(part[:-1]) else [part])]
        carried: set[str] = set()
        for part in parts:
            clause = Clause(part, "prose", first + count, heading=heading, asks=part.endswith(("？", "?")))
            clause.from_asker = bool(_ASKER.match(line))
            clause.carried = carried = set(clause.facts.identifiers) or carried
            yield clause
        count += len(parts)
