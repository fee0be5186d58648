"""JSON and JSON Lines, a record at a time. The standard parser is used since exports hold NaN and half emoji."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from corpusmill.readers.base import MB, Raw, ReadParams, Refusal, require_size
from corpusmill.readers.decoding import BAD_BYTE, bad_bytes, open_text
from corpusmill.readers.fields import Fields, is_filled
from corpusmill.readers.messages import SPEAKER_FIELDS
from corpusmill.readers.packing import BUFFER_BYTES, open_unpacked
from corpusmill.readers.records import Numbered, names_text, read_records
from corpusmill.readers.sessions import SESSION_FIELDS

_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_SPREAD_OUT = re.compile(r"[\s\ufeff]*(?:[\[{]+ *\n|\[\s*\{.*\},\n)")
_SPACE = re.compile(r"[\s,\ufeff]*")
_PADDING = " \t\n\ufeff\x1a,"
_LONGEST_TOKEN = 16  # an error this near the end of the buffer may be a literal or an escape cut in two
_WRAPPER_DEPTH = 3
_MAX_WRAPPER_CHARS = 200


def read_json_lines(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with open_unpacked(path, params) as stream:
        spread_out = _SPREAD_OUT.match(open_text(stream).readline(BUFFER_BYTES))
    if spread_out:
        yield from read_json(path, params)
        return
    with open_unpacked(path, params) as stream:
        yield from read_records(_unwrapped(_lines(open_text(stream), params), params), params)


def read_json(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with open_unpacked(path, params) as stream:
        yield from read_records(_unwrapped(_Values(open_text(stream), params).read(), params), params)


def _lines(text: TextIO, params: ReadParams) -> Iterator[Numbered | Refusal]:
    limit = params.max_document_mb * MB
    for number, line in enumerate(iter(lambda: text.readline(limit), ""), 1):
        if len(line) == limit and not line.endswith("\n"):
            while (rest := text.readline(BUFFER_BYTES)) and not rest.endswith("\n"):
                pass
            message = f"the line is over {params.max_document_mb} MB: split it, or raise clean.read.max_document_mb"
            yield Refusal("too_large", message, line=number)
        elif BAD_BYTE in line:
            yield bad_bytes(number)
        elif line := line.strip(_PADDING):
            try:
                yield number, _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield _invalid(error, number)


def _invalid(error: Exception, line: int) -> Refusal:
    if isinstance(error, RecursionError):
        return Refusal("too_deep", "its fields are nested too deeply: flatten them", line=line)
    problem = (
        error.msg.removesuffix(" at").lower() if isinstance(error, json.JSONDecodeError) else "a number is too long"
    )
    return Refusal("invalid_json", f"not valid JSON ({problem}): mend the record or remove it", line=line)


class _Values:
    """The items of a top-level array, or values that follow each other, from a buffer that slides over the text."""

    def __init__(self, text: TextIO, params: ReadParams) -> None:
        self._text, self._limit_mb = text, params.max_file_mb
        self._buffer, self._at, self._line = "", 0, 1
        self._indent = ""  # of the value at hand

    def read(self) -> Iterator[Numbered | Refusal]:
        in_array = False
        while first := self._next_character():
            if first == ("]" if in_array else "["):
                in_array = not in_array
                self._move(self._at + 1)
                continue
            line = self._line
            try:
                value, end = self._decode()
            except (ValueError, RecursionError) as error:
                yield _invalid(error, line)
                if not self._skip_to_sibling():
                    return
            else:
                yield bad_bytes(line) if self._buffer.find(BAD_BYTE, self._at, end) >= 0 else (line, value)
                self._move(end)
        if in_array:
            yield Refusal("truncated", "the array is never closed: export the file again", line=self._line)

    def _next_character(self) -> str:
        passed = ""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            assert space is not None
            passed = passed[-200:] + space[0]
            self._move(space.end())
            if self._at < len(self._buffer) or not self._fill():
                self._indent = passed.rpartition("\n")[2]
                return self._buffer[self._at : self._at + 1]

    def _decode(self) -> tuple[Any, int]:
        while True:
            try:
                return _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_TOKEN
                if not (cut_off and self._fill()):
                    raise

    def _skip_to_sibling(self) -> bool:
        """Move to the next object that starts a line at the same depth or, all on one line, has the same first key."""
        first_key = re.match(r'\{"[^"]{1,40}"', self._buffer[self._at : self._at + 50])
        starts = [rf"\n{re.escape(self._indent)}(?=\{{)"]
        sibling = re.compile("|".join([*starts, rf"\}}, ?(?={re.escape(first_key[0])})"] if first_key else starts))
        while not (found := sibling.search(self._buffer, self._at)):
            self._move(max(self._at, len(self._buffer) - 300))
            if not self._fill():
                return False
        self._move(found.start() + found[0].startswith("}"))
        return True

    def _move(self, position: int) -> None:
        self._line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _fill(self) -> bool:
        held = len(self._buffer) - self._at
        require_size(held, self._limit_mb, "max_file_mb")
        more = self._text.read(max(BUFFER_BYTES, held))  # doubling keeps the parsing of one huge value linear
        self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


def _unwrapped(items: Iterator[Numbered | Refusal], params: ReadParams) -> Iterator[Numbered | Refusal]:
    for item in items:
        if isinstance(item, Refusal):
            yield item
        else:
            line, value = item
            yield from ((line, record) for record in _records_in(value, params, _WRAPPER_DEPTH) or [value])


def _records_in(value: Any, params: ReadParams, depth: int) -> list[Any]:
    """The records in a wrapper such as {"data": {"items": […]}} or {"id1": {…}, "id2": {…}}."""
    if _is_record(value, params):
        return [value]
    if isinstance(value, list):
        is_list = any(_is_record(item, params) for item in value) and not _is_chat(value[0])
        return value if is_list else []
    if not isinstance(value, dict) or not depth:
        return []
    if any(isinstance(item, str) and len(item) > _MAX_WRAPPER_CHARS for item in value.values()):
        return []  # a record whose text has a name that the params lack
    if len(value) > 1 and all(_is_record(item, params) for item in value.values()):
        return [{"id": key} | item for key, item in value.items()]
    return [record for item in value.values() for record in _records_in(item, params, depth - 1)]


def _is_chat(first: Any) -> bool:
    fields = Fields(first if isinstance(first, dict) else {})
    return bool(fields.find(SPEAKER_FIELDS) and not fields.find(SESSION_FIELDS))


def _is_record(value: Any, params: ReadParams) -> bool:
    if not isinstance(value, dict):
        return False
    return names_text((name for name, item in value.items() if is_filled(item) and not isinstance(item, dict)), params)
