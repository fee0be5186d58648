"""Records in JSON, also in a wrapper such as {"data": {"items": […]}} or {"id1": {…}, "id2": {…}}."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any, TextIO

from msgspec.structs import replace

from corpusmill.readers.base import ReadParams, Refusal, cut_short
from corpusmill.readers.decoding import bad_bytes
from corpusmill.readers.fields import Fields, is_filled
from corpusmill.readers.json_cursor import Cursor, invalid_json
from corpusmill.readers.messages import SPEAKER_FIELDS
from corpusmill.readers.records import Numbered, names_text
from corpusmill.readers.sessions import SESSION_FIELDS

Item = Numbered | Refusal

_WRAPPER_DEPTH = 3
_MAX_WRAPPER_CHARS = 200


class JsonRecords:
    """A small object is parsed at once. One that is large or faulty is walked, so that its records stream."""

    def __init__(self, text: TextIO, params: ReadParams) -> None:
        self._cursor, self._params = Cursor(text, params.max_file_mb), params

    def read(self) -> Iterator[Item]:
        with suppress(EOFError):
            yield from self._values(closing="")

    def _values(self, closing: str) -> Iterator[Item]:
        """The items of an array or, with no `closing`, the values that follow each other in the file."""
        cursor = self._cursor
        while (first := cursor.peek()) != closing:
            if not first:
                yield Refusal("truncated", "the array is never closed: export the file again", line=cursor.line)
                raise EOFError
            line, look = cursor.line, cursor.look()
            try:
                yield from self._outer_value(first) if not closing else [self._item()]
            except (ValueError, RecursionError) as error:
                goes_on = cursor.skip_to_sibling(*look)
                is_cut = not goes_on and (closing or first == "{") and cursor.ends_open()
                yield replace(cut_short("JSON").refusal, line=line) if is_cut else invalid_json(error, line)
                if not goes_on:
                    raise EOFError from None
        cursor.step()

    def _item(self) -> Item:
        line, bad_values = self._cursor.line, self._cursor.bad_values
        value = self._cursor.take()
        return (line, value) if self._cursor.bad_values == bad_values else bad_bytes(line)

    def _outer_value(self, first: str) -> Iterator[Item]:
        cursor = self._cursor
        line, bad_values = cursor.line, cursor.bad_values
        if first == "[":
            cursor.step()
            yield from self._values("]")
        elif first != "{":
            yield self._item()
        elif (value := cursor.take_if_plain()) is not None:
            yield line, value
        elif (value := (yield from self._members(_WRAPPER_DEPTH))) is not None:
            yield (line, value) if cursor.bad_values == bad_values else bad_bytes(line)

    def _members(self, depth: int) -> Generator[Item, None, dict[str, Any] | None]:
        """Gives out the records inside an object. Returns the rest of it, or None if it only wrapped them."""
        cursor, params = self._cursor, self._params
        cursor.step()
        rest: dict[str, Any] = {}
        wraps = has_text = False
        while cursor.peek() != "}":
            key = cursor.take_key()
            first, line, bad_values = cursor.peek(), cursor.line, cursor.bad_values
            if first == "[" and not has_text and self._holds_records(key):
                cursor.step()
                yield from self._values("]")
                wraps = True
                continue
            value = cursor.take_if_plain() if first == "{" and depth > 1 and not has_text else cursor.take()
            if value is None and first == "{" and (value := (yield from self._members(depth - 1))) is None:
                wraps = True
            elif not has_text and (records := records_in(value, params, depth - 1)):
                records = [{"id": key} | value] if records[0] is value else records
                yield from (
                    (line, record) if cursor.bad_values == bad_values else bad_bytes(line) for record in records
                )
                wraps = True
            else:
                rest[key] = value
                has_text = has_text or _is_record({key: value}, params) or _is_long_text(value)
        cursor.step()
        return None if wraps and not (has_text or _is_record(rest, params)) else rest

    def _holds_records(self, key: str) -> bool:
        return not names_text([key], self._params) and bool(records_in([self._cursor.first_item()], self._params))


def records_in(value: Any, params: ReadParams, depth: int = _WRAPPER_DEPTH) -> list[Any]:
    """The records in a value that has been parsed."""
    if _is_record(value, params):
        return [value]
    if isinstance(value, list):
        is_list = any(_is_record(item, params) for item in value) and not _is_chat(value[0])
        return value if is_list else []
    if not isinstance(value, dict) or not depth or any(map(_is_long_text, value.values())):
        return []
    if len(value) > 1 and all(_is_record(item, params) for item in value.values()):
        return [{"id": key} | item for key, item in value.items()]
    return [record for item in value.values() for record in records_in(item, params, depth - 1)]


def _is_long_text(value: Any) -> bool:
    """The sign of a record whose text has a name that the params lack."""
    return isinstance(value, str) and len(value) > _MAX_WRAPPER_CHARS


def _is_chat(first: Any) -> bool:
    fields = Fields(first if isinstance(first, dict) else {})
    return bool(fields.find(SPEAKER_FIELDS) and not fields.find(SESSION_FIELDS))


def _is_record(value: Any, params: ReadParams) -> bool:
    if not isinstance(value, dict):
        return False
    return names_text((name for name, item in value.items() if is_filled(item) and not isinstance(item, dict)), params)
