"""Chat messages, in the shapes that exports and data sets give them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from corpusmill.core import Block
from corpusmill.readers.fences import split_fences
from corpusmill.readers.field_text import without_markup
from corpusmill.readers.fields import Fields, Names
from corpusmill.readers.text_lines import without_colours
from corpusmill.readers.turns import role_of, split_speaker, turn_blocks

SPEAKER_FIELDS = ("role", "speaker", "from", "sender", "角色", "发言人", "说话人", "发送者", "发送方", "发送人", "身份")
SAID_FIELDS = ("content", "value", "text", "utterance", "message", "body", "内容", "消息内容", "消息", "发言内容")
_NAME_FIELDS = (*SPEAKER_FIELDS, "author", "name", "user")
_MARKUP_SIGN = re.compile("[`~<&[\x1b\r]")  # a turn without any has no code, tags, colours or odd line ends


def message_turns(messages: list[Any]) -> list[Block]:
    turns = turn_blocks(pair for message in messages for pair in _spoken(message))
    return [block for turn in turns for block in (_around_code(turn) if _MARKUP_SIGN.search(turn.text) else [turn])]


def _around_code(turn: Block) -> Iterator[Block]:
    """The speaker is named once, even one who says nothing before the code."""
    for position, (prose, code) in enumerate(split_fences(turn.text.replace("\r\n", "\n"))):
        text = without_markup(prose).strip()
        if not position and (text or (code and turn.label)):
            yield replace(turn, text=text)
        elif text:
            yield Block("turn" if turn.role else "paragraph", text, role=turn.role)
        if code:
            yield replace(code, text=without_colours(code.text))


def _spoken(message: Any) -> Iterator[tuple[str, str]]:
    match message:
        case dict() if plain := _plain_message(message):
            yield plain
        case tuple((speaker, text)):
            yield speaker, text
        case str():
            speaker, said = split_speaker(message)
            yield (speaker, said) if role_of(speaker) else ("", message)
        case [str(first), str(second)]:  # a speaker and the words, or one exchange
            yield from [(first, second)] if role_of(first) else [("user", first), ("assistant", second)]
        case dict():
            fields = Fields(message)
            if (said := fields.take(SAID_FIELDS)) is not None:
                yield fields.take_text(_NAME_FIELDS), _words(said)
            else:  # {"human": …, "assistant": …}
                yield from ((name, text) for name, text in message.items() if role_of(name) and isinstance(text, str))


def _plain_message(message: dict[str, Any]) -> tuple[str, str] | None:
    """Most hold nothing but text, so their fields' names alone say which is the speaker and which the words."""
    for value in message.values():
        if type(value) is not str or not value or value.isspace():
            return None
    speaker, said = _speaker_and_said(tuple(message))
    return (message[speaker].strip(), message[said]) if speaker and said else None


@lru_cache(maxsize=64)
def _speaker_and_said(names: Names) -> tuple[str | None, str | None]:
    fields = Fields(dict.fromkeys(names, "filled"))
    return fields.find(_NAME_FIELDS), fields.find(SAID_FIELDS)


def _words(content: Any) -> str:
    """Content can be a list of parts, of which pictures and tool calls have no words."""
    match content:
        case str():
            return content
        case list():
            return "\n".join(filter(None, map(_words, content)))
        case dict():
            return _words(content.get("text", ""))
    return "" if content is None else str(content)
