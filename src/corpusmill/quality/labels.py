"""The checker's labels: documents in folders named after a verdict, and tables of texts with verdicts or grades."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from corpusmill.core import Block, CorpusmillError, Markers
from corpusmill.quality.checker import BAD, DEFECTS
from corpusmill.quality.tokens import Passage
from corpusmill.readers import Raw, ReadParams, Refusal, UnreadableError, parse, read_file
from corpusmill.readers.decoding import decode_text

GOOD = "good"
_VERDICTS = {name: name for name in (GOOD, BAD, *DEFECTS)} | {"keep": GOOD, "drop": BAD, "好": GOOD, "差": BAD}
_GRADE_BADNESS = {1: 1.0, 2: 0.8, 3: 0.25, 4: 0.0, 5: 0.0}  # a 3 is just good enough to keep
_COLUMNS = {"文本": "text", "内容": "text", "标签": "label", "verdict": "label", "评分": "grade"}
_PASSAGE_CHARS = 1200


class Label(NamedTuple):
    passage: Passage
    verdict: str
    badness: float  # from 0 to 1: a grade can lie between good and bad


def read_labels(folder: Path, markers: Markers) -> list[Label]:
    """Every label below `folder`. Of two labels on the same text, the one in the later file counts."""
    labels: dict[str, Label] = {}
    for path in sorted(filter(Path.is_file, folder.rglob("*")), key=Path.as_posix):
        parts = path.relative_to(folder).parts
        if path.stem.lower() == "readme" or any(part.startswith((".", "~$")) for part in parts):
            continue
        verdict = next((_VERDICTS[part.lower()] for part in reversed(parts[:-1]) if part.lower() in _VERDICTS), "")
        try:
            found = list(_documents(path, verdict) if verdict else _table(path, markers))
        except UnreadableError as error:
            raise CorpusmillError(f"{path}: {error}") from None
        labels |= {label.passage.text: label for label in found if label.passage.text.strip()}
    return list(labels.values())


def _documents(path: Path, verdict: str) -> Iterator[Label]:
    for raw in read_file(path, ReadParams()):
        if isinstance(raw, Refusal):
            raise UnreadableError(raw.reason, f"line {raw.line}: {raw.message}" if raw.line else raw.message)
        for blocks in _passages(parse(raw).blocks):
            yield Label(Passage.from_blocks(blocks), verdict, float(verdict != GOOD))


def _passages(blocks: list[Block]) -> Iterator[list[Block]]:
    """Cut at headings, and at about a chunk's length."""
    passage: list[Block] = []
    length = 0
    for block in blocks:
        if length and (block.kind == "heading" or length + len(block.text) > _PASSAGE_CHARS):
            yield passage
            passage, length = [], 0
        passage.append(block)
        length += 0 if block.kind == "heading" else len(block.text)
    yield passage


def _table(path: Path, markers: Markers) -> Iterator[Label]:
    if path.suffix.lower() not in (".jsonl", ".csv", ".tsv"):
        raise CorpusmillError(f"{path} has no verdict: move it into good/ or bad/, or save a table as CSV or JSONL")
    text = decode_text(path.read_bytes()).removeprefix("\ufeff")
    for line, row in _json_rows(text, path) if path.suffix.lower() == ".jsonl" else _csv_rows(text, path):
        cells = {_column(name): str(value).strip() for name, value in row.items() if value is not None}
        if "text" not in cells or not {"label", "grade"} & set(map(_column, row)):
            raise CorpusmillError(f"{path}, line {line}: a row needs `text`, and `label` or `grade`")
        if cells.get("label") or cells.get("grade"):  # else nobody has judged it yet
            markup = _as_markdown(cells["text"].encode(errors="replace").decode(), markers)
            blocks = parse(Raw(markup=markup, syntax="markdown")).blocks
            yield Label(Passage.from_blocks(blocks), *_verdict(cells, f"{path}, line {line}"))


def _column(name: str) -> str:
    return _COLUMNS.get(name.strip().lower(), name.strip().lower())


def _verdict(cells: dict[str, str], place: str) -> tuple[str, float]:
    if label := cells.get("label", "").lower():
        if label not in _VERDICTS:
            raise CorpusmillError(f"{place}: `label` must be one of {', '.join((GOOD, BAD, *DEFECTS))}")
        return _VERDICTS[label], float(_VERDICTS[label] != GOOD)
    if not re.fullmatch(r"[1-5](?:[.,]0+)?", cells["grade"]):
        raise CorpusmillError(f"{place}: `grade` must be a whole number from 1 to 5")
    badness = _GRADE_BADNESS[int(cells["grade"][0])]
    return (BAD if badness > 0.5 else GOOD), badness


def _json_rows(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if line.strip():
            try:
                row = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                row = None
            if not isinstance(row, dict):
                raise CorpusmillError(f"{path}, line {number}: each line must be one JSON object")
            yield number, row


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The separator is the one that gives a header with a `text` column. Rows above that header are titles."""
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
        try:
            header = next((row for row in rows if len(row) > 1 and "text" in map(_column, row)), None)
            for row in rows if header else ():
                if any(map(str.strip, row[len(header or ()) :])):
                    raise csv.Error("the row has more cells than the header; put its text in quotes")
                if any(map(str.strip, row)) and row != header:
                    yield rows.line_num, dict.fromkeys(header or (), "") | dict(zip(header or (), row, strict=False))
        except csv.Error as error:
            raise CorpusmillError(f"{path}, line {rows.line_num}: {error}") from None
        if header:
            return
    raise CorpusmillError(f"{path} needs a header with `text`, and `label` or `grade`")


def _as_markdown(text: str, markers: Markers) -> str:
    """A verdict is often on a chunk as it was written, markers and all."""
    text = text.replace(markers.code_start, "```").replace(markers.code_end, "```")
    headings, any_marker = _marker_patterns(markers)
    for level, heading in enumerate(headings, 1):
        text = heading.sub("#" * level + " ", text)
    return any_marker.sub("", text)


@cache
def _marker_patterns(markers: Markers) -> tuple[list[re.Pattern[str]], re.Pattern[str]]:
    return [re.compile(f"(?m)^{re.escape(markers.heading(level)[0])}") for level in range(1, 7)], markers.pattern()
