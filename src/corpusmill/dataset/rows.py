"""The rows of the export. Every field is always present, with one type, or Arrow refuses the file."""

from typing import Literal

from msgspec import Struct, field

from corpusmill.core import Message

FILES = ("pt_train", "pt_val", "sft_train", "sft_val")
INFO_FILE = "dataset_info.json"


class Metadata(Struct, forbid_unknown_fields=True, gc=False):
    source: str
    document: str
    chunk: str  # "" for a wiki page
    sample: str  # the id of the sample or the page
    kind: str  # text, page, qa, continuation or dialogue
    document_kind: str
    domain: str
    scenario: str
    language: str
    method: str
    grade: str  # a page is not scored: this and the next are "", and the last two are 0
    difficulty_band: str
    trust_score: float
    domain_weight: float
    quality_score: float


class TextRow(Struct, forbid_unknown_fields=True):
    id: str
    text: str
    metadata: Metadata

    def texts(self) -> list[str]:
        return [self.text]


class Turn(Struct, forbid_unknown_fields=True, gc=False):
    speaker: Literal["human", "gpt"] = field(name="from")
    value: str


class ShareGptRow(Struct, forbid_unknown_fields=True):
    id: str
    conversations: list[Turn]
    system: str
    metadata: Metadata

    def texts(self) -> list[str]:
        return [turn.value for turn in self.conversations]


class AlpacaRow(Struct, forbid_unknown_fields=True):
    id: str
    instruction: str
    input: str
    output: str
    system: str
    history: list[tuple[str, str]]
    metadata: Metadata

    def texts(self) -> list[str]:
        question = "\n".join(filter(None, (self.instruction, self.input)))
        return [*(turn for exchange in self.history for turn in exchange), question, self.output]


Row = TextRow | ShareGptRow | AlpacaRow
ROW_TYPES: dict[str, type[Row]] = {"text": TextRow, "sharegpt": ShareGptRow, "alpaca": AlpacaRow}
COLUMNS = {
    "text": {"prompt": "text"},
    "sharegpt": {"messages": "conversations", "system": "system"},
    "alpaca": {
        "prompt": "instruction",
        "query": "input",
        "response": "output",
        "system": "system",
        "history": "history",
    },
}


class Labelled(Struct):
    """A row of any form, without its text."""

    id: str
    metadata: Metadata


def form_of(name: str, sft_format: str) -> str:
    """The key in `ROW_TYPES` of the file `name`."""
    return "text" if name.startswith("pt_") else sft_format


def takes_turns(messages: list[Message]) -> bool:
    """Whether the user opens, the two alternate and the assistant closes. LLaMA-Factory skips any other row."""
    return bool(messages) and [message.role for message in messages] == ["user", "assistant"] * (len(messages) // 2)


def conversation_row(sft_format: str, row_id: str, turns: list[str], system: str, metadata: Metadata) -> Row:
    if sft_format == "alpaca":
        *history, (question, answer) = zip(turns[::2], turns[1::2], strict=True)
        return AlpacaRow(row_id, question, "", answer, system, history, metadata)
    spoken = [Turn("gpt" if place % 2 else "human", turn) for place, turn in enumerate(turns)]
    return ShareGptRow(row_id, spoken, system, metadata)
