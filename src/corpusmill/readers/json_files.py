"""JSON and JSON Lines, a record at a time."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from corpusmill.readers.base import MB, Raw, ReadParams, Refusal
from corpusmill.readers.decoding import BAD_BYTE, bad_bytes, open_text
from corpusmill.readers.json_cursor import DECODER, invalid_json
from corpusmill.readers.json_wrappers import JsonRecords, records_in
from corpusmill.readers.packing import BUFFER_BYTES, open_unpacked
from corpusmill.readers.records import Numbered, read_records

_SPREAD_OUT = re.compile(r"[\s\ufeff]*(?:[\[{]+ *\n|\[\s*\{.*\},\n)")
_PADDING = " \t\n\ufeff\x1a,"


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
        yield from read_records(_unwrapped(JsonRecords(open_text(stream), params).read(), params), params)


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
                yield number, DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                yield invalid_json(error, number)


def _unwrapped(items: Iterator[Numbered | Refusal], params: ReadParams) -> Iterator[Numbered | Refusal]:
    for item in items:
        if isinstance(item, Refusal):
            yield item
        else:
            line, value = item
            yield from ((line, record) for record in records_in(value, params) or [value])
