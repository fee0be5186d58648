"""Verdicts in data/reviews. They are keyed by text, so they outlive rebuilds and lapse when the text changes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

import msgspec

from corpusmill.core import Message, UsageError, make_id
from corpusmill.core.cache import write_by_rename
from corpusmill.core.shards import encode_rows

REVIEWS = Path("data/reviews")
UNREVIEWED = Path("data/unreviewed")
MOST_REDOS = 5

Choice = Literal["accept", "reject", "regenerate", "edit"]

_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x000D_")
_TURN_MARK = re.compile(r"^[\[【]([QA])[\]】][ \t]*\n?", re.MULTILINE | re.IGNORECASE)


class Verdict(msgspec.Struct, omit_defaults=True):
    key: str
    verdict: Choice
    source: str = ""
    text: str = ""  # the edited text


class Ruling(NamedTuple):
    """The last word on a text, after any edits. `verdict` is empty if nobody has judged it."""

    verdict: Literal["", "accept", "reject", "regenerate"]
    edit: str = ""


def as_shown(text: str) -> str:
    """Without what a spreadsheet can't hold or does not keep."""
    return "\n".join(line.rstrip() for line in _UNSEEN.sub("", text).replace("\xa0", " ").split("\n")).strip()


def text_key(kind: Literal["page", "sample"], text: str) -> str:
    return f"{kind}-{make_id(as_shown(text))}"


def transcript(messages: Sequence[Message]) -> str:
    return "\n\n".join(f"[{'A' if message.role == 'assistant' else 'Q'}] {message.content}" for message in messages)


def read_transcript(text: str) -> list[str]:
    """The turns of a `transcript`, or none if its marks do not alternate from [Q] to a last [A]."""
    before, *parts = _TURN_MARK.split(text)
    marks, turns = "".join(parts[::2]).upper(), [turn.strip() for turn in parts[1::2]]
    return turns if not before.strip() and marks == "QA" * (len(marks) // 2) and all(turns) else []


class Verdicts:
    def __init__(self, folder: Path = REVIEWS) -> None:
        self._path = folder / "verdicts.jsonl"
        self._by_key: dict[str, Verdict] = {}
        lines = self._path.read_text("utf-8-sig", "replace").split("\n") if self._path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                self.add([msgspec.json.decode(line, type=Verdict)] if line.strip() else [])
            except msgspec.DecodeError as error:
                raise UsageError(f"{self._path}, line {number}, is no verdict ({error}): mend or remove it") from None

    @classmethod
    def from_file(cls, file: Path | None) -> Self:
        return cls(file.parent) if file else cls()

    @property
    def file(self) -> Path | None:
        """What a job is given in place of the verdicts, so that they are part of its key."""
        return self._path if self._path.exists() else None

    def add(self, verdicts: Iterable[Verdict]) -> None:
        self._by_key |= {verdict.key: verdict for verdict in verdicts}

    def save(self) -> None:
        """In the order of their keys, so that two reviewers' commits merge."""
        write_by_rename(self._path, encode_rows([self._by_key[key] for key in sorted(self._by_key)]))

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def first(self, kind: Literal["page", "sample"], text: str) -> Verdict | None:
        return self._by_key.get(text_key(kind, text)) if self else None

    def ruling(self, kind: Literal["page", "sample"], text: str) -> Ruling:
        edits: list[str] = []
        while (verdict := self.first(kind, edits[-1] if edits else text)) and verdict.text not in edits:
            if verdict.verdict != "edit":
                return Ruling(verdict.verdict, edits[-1] if edits else "")
            edits.append(verdict.text)
        return Ruling("accept", edits[-1]) if edits else Ruling("")
