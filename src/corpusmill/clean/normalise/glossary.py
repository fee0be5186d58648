"""One term for each thing, whichever department wrote the document."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from ahocorasick_rs import AhoCorasick, MatchKind

from corpusmill.clean.normalise.characters import plain_characters
from corpusmill.clean.normalise.params import Glossary
from corpusmill.clean.normalise.spellings import URL
from corpusmill.core import UsageError
from corpusmill.readers import UnreadableError
from corpusmill.readers.decoding import decode_text

_TERM_COLUMN = re.compile("terms?|standard|preferred|(?:标准)?术语|标准词|标准名称|统一用语", re.IGNORECASE)
_VARIANT_COLUMN = re.compile(r"|(?:variants?|alias(?:es)?|synonyms?|别名|同义词|变体|其他写法)[ _]?\d*", re.IGNORECASE)
_NOTE_COLUMN = re.compile("notes?|comments?|department|备注|说明|部门|序号", re.IGNORECASE)
_IN_CELL = re.compile("[、|;；\n]")
_INSIDE_LATIN_WORD = re.compile("(?<=[A-Za-z0-9_])(?=[A-Za-z0-9_])")


def read_glossary(path: Path) -> Glossary:
    """Each row is a term, then the spellings that become it."""
    terms: dict[str, str] = {}
    for line, (term, *variants) in _rows(path):
        if "|" in term or "\n" in term:
            raise UsageError(f"{path}, line {line}: a term cannot hold | or a line break; put commas between cells")
        for spelling in (term, *variants):
            if terms.setdefault(spelling, term) != term:
                raise UsageError(f"{path}, line {line}: {spelling} already stands for {terms[spelling]}: list it once")
    return tuple(sorted(terms.items()))


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    try:
        lines = decode_text(path.read_bytes()).splitlines(keepends=True)
        lines = ["\n" if line.lstrip('" ').startswith(("#", "sep=", "```")) else line for line in lines]
        delimiter = max(",;\t，", key="".join(lines).count)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [(reader.line_num, [plain_characters(cell).strip() for cell in row]) for row in reader]
    except (UnreadableError, csv.Error) as error:
        raise UsageError(f"{path} is not readable as CSV: {error}") from None
    rows = [(line, row) for line, row in rows if any(row)]
    header = next((place for place, (_, row) in enumerate(rows) if any(map(_TERM_COLUMN.fullmatch, row))), -1)
    names = rows[header][1] if header >= 0 else []
    term = next((column for column, name in enumerate(names) if _TERM_COLUMN.fullmatch(name)), 0)
    notes = {column for column, name in enumerate(names) if _NOTE_COLUMN.fullmatch(name)}
    for column, name in enumerate(names):
        if column != term and column not in notes and not _VARIANT_COLUMN.fullmatch(name):
            raise UsageError(f"{path}: what is the column {name}? Call it variants or note")
    for line, row in rows[header + 1 :]:  # whatever is above a header is a title
        if not any(row[term : term + 1]):
            raise UsageError(f"{path}, line {line}: column {term + 1} must hold the term")
        cells = (cell for column, cell in enumerate(row) if column != term and column not in notes)
        yield line, [row[term], *filter(None, (word.strip() for cell in cells for word in _IN_CELL.split(cell)))]


@lru_cache(maxsize=1)
def term_unifier(glossary: Glossary) -> Callable[[str], str]:
    """The longest spelling wins, so a term that is listed alone shields the variants inside it."""
    automaton = AhoCorasick([spelling for spelling, _ in glossary], matchkind=MatchKind.LeftmostLongest)

    def unify(text: str) -> str:
        matches = automaton.find_matches_as_indexes(text.encode(errors="replace").decode())
        if not matches:
            return text
        in_urls = {place for url in URL.finditer(text) for place in range(*url.span())}
        parts: list[str] = []
        position = 0
        for entry, start, end in matches:
            if not (start in in_urls or _INSIDE_LATIN_WORD.match(text, start) or _INSIDE_LATIN_WORD.match(text, end)):
                parts += (text[position:start], glossary[entry][1])
                position = end
        return "".join(parts) + text[position:]

    return unify
