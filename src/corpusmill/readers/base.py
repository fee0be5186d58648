"""What a reader is given, and what it gives back."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from corpusmill.core import Block, Params, Positive
from corpusmill.core.errors import MachineError

MB = 1_000_000
_HARMLESS_BYTES = 50 * MB  # however tightly they were packed


class ReadParams(Params, frozen=True):
    text_fields: tuple[str, ...] = (
        *("text", "content", "utterances", "body", "messages", "conversations", "conversation", "dialogue", "dialog"),
        *("内容", "正文", "文本", "对话", "对话内容", "消息内容"),
    )
    question_fields: tuple[str, ...] = (
        "question",
        "instruction",
        "prompt",
        "query",
        "input",
        "问题",
        "问题描述",
        "提问",
    )
    answer_fields: tuple[str, ...] = ("answer", "output", "response", "completion", "答案", "回答", "回复", "解决方案")
    ocr: bool = True
    max_file_mb: Positive = 500  # for formats that are opened whole; record files and dumps stream
    max_document_mb: Positive = 50
    max_unpacked_mb: Positive = 20_000
    max_ratio: Positive = 200  # text packs about 4 to 1, logs up to 50 to 1, and a bomb 1,000 to 1
    max_nesting: Positive = 3
    max_seconds: Positive = 3600


class Raw(Struct, tag=True, omit_defaults=True):
    """One document as its reader found it: `blocks`, or `markup` in a `syntax` that `formats.PARSERS` names.

    Markup is parsed later, in small pieces, so that one huge file still keeps every worker busy.
    """

    blocks: list[Block] = field(default_factory=list)
    markup: str = ""
    syntax: str = ""
    title: str = ""
    fields: dict[str, Any] = field(default_factory=dict)  # front matter, other columns: JSON values only
    key: str | None = None  # None for a whole file; else the record's own id, or "" if it has none
    member: str = ""  # its path inside an archive or a mail
    line: int = 0


class Refusal(Struct, tag=True, omit_defaults=True):
    """A file, member or line that gives no document. `message` names the cause and the mend."""

    reason: str
    message: str
    member: str = ""
    line: int = 0
    retry: bool = False  # a tool was missing, so the verdict must not be cached


class UnreadableError(Exception):
    """Raised by a reader or a parser that can go no further."""

    def __init__(self, reason: str, message: str, *, retry: bool = False) -> None:
        super().__init__(message)
        self.refusal = Refusal(reason, message, retry=retry)


class Parsed(Struct):
    blocks: list[Block]
    title: str = ""
    fields: dict[str, Any] = field(default_factory=dict)


class Nest(Struct):
    """Where a file lies among archives and mails that hold each other."""

    packed: int  # the outermost one's bytes on disk
    depth: int = 0
    unpacked: int = 0  # bytes, over all of them


Reader = Callable[[Path, ReadParams], Iterator[Raw | Refusal]]
Parser = Callable[[str], Parsed]


def missing_tool(what: str, install: str) -> UnreadableError:
    message = f"{what}: {install}, then run `dvc repro --force --single-item clean` and `dvc repro`"
    return UnreadableError("missing_tool", message, retry=True)


def out_of_room(cause: object) -> MachineError:
    return MachineError(f"a file could not be read ({cause}): make room in the temporary folder, or set TMPDIR")


def cut_short(what: str) -> UnreadableError:
    return UnreadableError("truncated", f"the {what} ends early: copy or download it again")


def require_size(size: int, limit_mb: int, param: str) -> None:
    if size > limit_mb * MB:
        message = f"{size / MB:,.0f} MB is over the limit of {limit_mb:,}: split it, or raise clean.read.{param}"
        raise UnreadableError("too_large", message)


def require_unpackable(size: int, packed: int, params: ReadParams) -> None:
    require_size(size, params.max_unpacked_mb, "max_unpacked_mb")
    if size > max(_HARMLESS_BYTES, packed * params.max_ratio):
        message = f"it unpacks to over {params.max_ratio} times its size, as a ZIP bomb does: if you trust it, raise"
        raise UnreadableError("too_large", f"{message} clean.read.max_ratio")
