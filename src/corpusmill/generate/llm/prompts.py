"""Prompt files. A record is never pasted into one: it is a message of its own, so its braces mean nothing."""

import re
from collections.abc import Sequence
from pathlib import Path

from corpusmill.core import Message, UsageError
from corpusmill.generate.check import Problem

_TURN = re.compile(r"^<!--\s*(source|reply)\s*-->[ \t]*$", re.MULTILINE | re.IGNORECASE)
_SOURCE_TAG = re.compile(r"<(?=\s*/?\s*source\s*>)|<(?=\|\w+\|>)", re.IGNORECASE)
_ADVICE = re.compile(r"^- (\w+): *(.+)$", re.MULTILINE)
_PROBLEMS_TOLD = 8


class Prompts:
    def __init__(self, folder: Path = Path("prompts")) -> None:
        self._folder = folder
        self._texts: dict[Path, str] = {}

    def messages(self, name: str, language: str, source: str, problems: Sequence[Problem] = ()) -> list[Message]:
        """The instructions and examples, which servers cache as a prefix; then the record; then what went wrong."""
        instructions, *turns = _TURN.split(self._read(name, language))
        roles = [role.lower() for role in turns[::2]]
        if not instructions.strip() or roles != ["source", "reply"] * (len(roles) // 2):
            raise UsageError(
                f"{self._path(name, language)} must hold instructions, "
                "then any examples, each as a <!-- source --> and a <!-- reply -->"
            )
        messages = [Message("system", instructions.strip())]
        for example, reply in zip(turns[1::4], turns[3::4], strict=True):
            messages += (Message("user", _quoted(example)), Message("assistant", reply.strip()))
        feedback = f"\n\n{self._feedback(language, problems)}" if problems else ""
        return [*messages, Message("user", _quoted(source) + feedback)]

    def _feedback(self, language: str, problems: Sequence[Problem]) -> str:
        text = self._read("retry", language)
        advice = dict(_ADVICE.findall(text))
        lines = (f"- {advice.get(reason, reason)} {detail}".rstrip() for reason, detail in problems[:_PROBLEMS_TOLD])
        return "\n".join([_ADVICE.sub("", text).strip(), *lines])

    def _path(self, name: str, language: str) -> Path:
        return self._folder / f"{name}.{language}.md"

    def _read(self, name: str, language: str) -> str:
        path = self._path(name, language)
        if path not in self._texts:
            try:
                self._texts[path] = path.read_text("utf-8-sig")
            except FileNotFoundError:
                raise UsageError(f"{path} is missing: restore it from git, or run `corpusmill upgrade`") from None
            except UnicodeDecodeError:
                raise UsageError(f"{path} is not UTF-8: save it as that") from None
        return self._texts[path]


def _quoted(source: str) -> str:
    """A record can't close its own quotation, or end its turn with a chat template's token."""
    return f"<source>\n{_SOURCE_TAG.sub('&lt;', source.strip())}\n</source>"
