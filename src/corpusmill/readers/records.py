"""From the records of any format to documents: a text, a question with its answer, or a dialogue."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.fields import Fields, plain_name
from corpusmill.readers.messages import SAID_FIELDS, SPEAKER_FIELDS, message_turns
from corpusmill.readers.sessions import SESSION_FIELDS, Sessions
from corpusmill.readers.turns import role_of

Numbered = tuple[int, Any]  # a record, after the line on which it starts

_KEY_FIELDS = ("id", "uid", "uuid", "doc_id", "qid", "unique_key", "编号", *SESSION_FIELDS)
_TITLE_FIELDS = ("title", "subject", "标题")
_PROSE_FIELDS = {"text", "content", "body", "内容", "正文", "文本"}  # a list of strings there is paragraphs
_NAMES_IN_MESSAGE = 12


def read_records(records: Iterable[Numbered | Refusal], params: ReadParams) -> Iterator[Raw | Refusal]:
    with closing(Sessions()) as sessions:
        try:
            for item in records:
                if document := item if isinstance(item, Refusal) else _read_record(*item, sessions, params):
                    yield document
        except UnreadableError as error:  # the dialogues before the fault are still good
            yield error.refusal
        yield from sessions.dialogues()


def _read_record(line: int, record: Any, sessions: Sessions, params: ReadParams) -> Raw | Refusal | None:
    fields = Fields(_as_object(record))
    if _is_message(fields, params):
        sessions.add(line, fields, (*params.text_fields, *SAID_FIELDS))
        return None
    document = _document(fields, params) or _no_text(record)
    document.line = line
    return document


def names_text(names: Iterable[str], params: ReadParams) -> bool:
    """Whether columns of these names make each row a record."""
    fields = Fields(dict.fromkeys(names, "filled"))
    return bool(fields.find(params.text_fields) or _is_exchange(fields, params) or _is_message(fields, params))


def _as_object(record: Any) -> dict[str, Any]:
    if isinstance(record, dict):
        return record
    name = "messages" if isinstance(record, list) else "text"
    return {name: record} if isinstance(record, str | list) else {}


def _is_message(fields: Fields, params: ReadParams) -> bool:
    speaker = fields.find(SPEAKER_FIELDS, (str, int))
    if speaker is None or not fields.find((*params.text_fields, *SAID_FIELDS), (str, int, float)):
        return False
    return bool(fields.find(SESSION_FIELDS) or (role_of(str(fields.rest[speaker])) and not fields.find(_KEY_FIELDS)))


def _is_exchange(fields: Fields, params: ReadParams) -> bool:
    return bool(fields.find((*params.question_fields, *_TITLE_FIELDS), str) and fields.find(params.answer_fields))


def _document(fields: Fields, params: ReadParams) -> Raw | None:
    if name := fields.find(params.text_fields, (str, list)):
        raw = _text(name, fields)
    elif _is_exchange(fields, params):
        raw = Raw(message_turns(_exchange(fields, params)))
    else:
        return None
    raw.key, raw.title, raw.fields = fields.take_text(_KEY_FIELDS), fields.take_text(_TITLE_FIELDS), fields.rest
    return raw if raw.blocks or raw.markup else None


def _text(name: str, fields: Fields) -> Raw:
    value = fields.rest.pop(name)
    if isinstance(value, str) and value.startswith(("[{", '["')):  # a list that was written into a cell
        with suppress(ValueError, RecursionError):
            if message_turns(listed := json.loads(value)):
                value = listed
    if isinstance(value, str):
        return Raw(markup=value, syntax="field")
    if plain_name(name) in _PROSE_FIELDS and all(isinstance(part, str) for part in value):
        return Raw(markup="\n\n".join(value), syntax="field")
    return Raw(message_turns([("system", fields.take(("system",), str) or ""), *value]))


def _exchange(fields: Fields, params: ReadParams) -> list[Any]:
    question = fields.take_text((*params.question_fields, *_TITLE_FIELDS))
    answer = fields.take(params.answer_fields)
    return [
        ("system", fields.take_text(("system",))),
        *(fields.take(("history",), list) or []),
        ("user", f"{question}\n{fields.take_text(('input',))}"),
        {"role": "assistant", "content": answer},
    ]


def _no_text(record: Any) -> Refusal:
    if not isinstance(record, dict) or not record:
        return Refusal("no_text", "the record is empty or a bare value: remove it")
    names = ", ".join(name[:40] for name in list(record)[:_NAMES_IN_MESSAGE])
    return Refusal(
        "no_text", f"no text among its fields ({names}): fill one, or add its name to clean.read.text_fields"
    )
