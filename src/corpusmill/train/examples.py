"""Rows of the exported dataset, in one shape whatever their format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from corpusmill.core import CorpusmillError, Message, make_id

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {"system": "system", "human": "user", "gpt": "assistant"}


class _Turn(msgspec.Struct):
    speaker: Literal["system", "human", "gpt"] = msgspec.field(name="from")
    value: str


class _Row(msgspec.Struct):
    id: str | int = ""
    text: str = ""
    system: str = ""
    conversations: list[_Turn] = []
    instruction: str = ""
    input: str = ""
    output: str = ""
    history: list[tuple[str, str]] = []
    metadata: dict[str, Any] = {}


@dataclass(frozen=True, slots=True)
class Example:
    """Pre-training `text`, or else `turns` that go user, assistant, user, assistant."""

    id: str
    metadata: dict[str, Any]
    text: str = ""
    system: str = ""
    turns: list[Message] = field(default_factory=list)

    @property
    def stage(self) -> str:
        return "sft" if self.turns else "pt"

    @property
    def source(self) -> str:
        return str(self.metadata.get("source", ""))

    def content_id(self) -> str:
        return make_id(self.text, *(turn.content for turn in self.turns))


def read_examples(path: Path) -> Iterator[Example]:
    """Pre-training, ShareGPT and Alpaca rows, which one file may mix."""
    decode = msgspec.json.Decoder(_Row).decode
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if line := line.removeprefix(b"\xef\xbb\xbf").strip():
                try:
                    yield _example(decode(line))
                except (msgspec.DecodeError, ValueError) as error:
                    raise CorpusmillError(f"{path}, line {number}: {error}") from None


def _example(row: _Row) -> Example:
    turns = [Message(_ROLES[turn.speaker], turn.value) for turn in row.conversations]
    if row.output:
        question = "\n".join(filter(None, (row.instruction, row.input)))
        for asked, answered in (*row.history, (question, row.output)):
            turns += Message("user", asked), Message("assistant", answered)
    system = turns.pop(0).content if turns and turns[0].role == "system" else row.system
    if not turns and not row.text.strip():
        raise ValueError("a row needs `text`, `conversations`, or `instruction` and `output`")
    if [turn.role for turn in turns] != ["user", "assistant"] * (len(turns) // 2):
        raise ValueError("`conversations` must go human, gpt, human, gpt, and end with gpt")
    row_id = str(row.id) or make_id(row.text, *(turn.content for turn in turns))
    return Example(row_id, row.metadata, "" if turns else row.text, system, turns)


def as_row(example: Example) -> dict[str, Any]:
    """As LLaMA-Factory reads it, with `DATASET_INFO`."""
    if not example.turns:
        return {"text": example.text}
    speakers = {role: speaker for speaker, role in _ROLES.items()}
    turns = [{"from": speakers[turn.role], "value": turn.content} for turn in example.turns]
    return {"conversations": turns, "system": example.system}


DATASET_INFO: dict[str, dict[str, Any]] = {
    "pt": {"columns": {"prompt": "text"}},
    "sft": {"formatting": "sharegpt", "columns": {"messages": "conversations", "system": "system"}},
}
