"""Chat messages, in the shapes that exports and data sets give them."""

from collections.abc import Iterator
from typing import Any

from corpusmill.core import Block
from corpusmill.readers.field_text import without_markup
from corpusmill.readers.fields import Fields
from corpusmill.readers.turns import role_of, split_speaker, turn_blocks

SPEAKER_FIELDS = ("role", "speaker", "from", "sender", "角色", "发言人", "说话人", "发送者", "发送方", "发送人", "身份")
SAID_FIELDS = ("content", "value", "text", "utterance", "message", "body", "内容", "消息内容", "消息", "发言内容")


def message_turns(messages: list[Any]) -> list[Block]:
    spoken = (pair for message in messages for pair in _spoken(message))
    return turn_blocks((speaker, without_markup(text)) for speaker, text in spoken)


def _spoken(message: Any) -> Iterator[tuple[str, str]]:
    match message:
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
                yield fields.take_text((*SPEAKER_FIELDS, "author", "name", "user")), _words(said)
            else:  # {"human": …, "assistant": …}
                yield from ((name, text) for name, text in message.items() if role_of(name) and isinstance(text, str))


def _words(content: Any) -> str:
    """Content can be a list of parts, of which pictures and tool calls have no words."""
    match content:
        case list():
            return "\n".join(filter(None, map(_words, content)))
        case dict():
            return _words(content.get("text", ""))
    return "" if content is None else str(content)
