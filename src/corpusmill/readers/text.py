"""Plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpusmill.readers.base import MB, Parsed, Raw, ReadParams, UnreadableError
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.fences import split_fences
from corpusmill.readers.packing import open_unpacked
from corpusmill.readers.text_blocks import line_blocks, settle_headings
from corpusmill.readers.text_lines import Line, split_line, without_colours

_PAGE_SOURCE = re.compile(r"\s*<(?:!doctype html|html)\b.*</html>\s*\Z", re.IGNORECASE | re.DOTALL)


def read_text(path: Path, params: ReadParams) -> Iterator[Raw]:
    limit = params.max_document_mb * MB
    with open_unpacked(path, params) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        message = f"the text is over {params.max_document_mb} MB: split it, or raise clean.read.max_document_mb"
        raise UnreadableError("too_large", message)
    text = decode_text(data)
    yield Raw(markup=text, syntax="html" if _PAGE_SOURCE.match(text) else "text")


def parse_text(text: str) -> Parsed:
    return parse_lines(without_colours(text.removeprefix("\ufeff").replace("\r\n", "\n")), is_file=True)


def parse_lines(text: str, *, is_file: bool) -> Parsed:
    """In a file a line that ends a sentence ends its paragraph. In a record's field it stays a line."""
    lines: list[Line] = []
    for prose, code in split_fences(text):
        lines += map(split_line, prose.splitlines())
        if code:
            lines.append(Line("", "", code=code))
    entries = sum(line.is_entry for line in lines)
    blocks = list(line_blocks(lines, is_file))
    title = settle_headings(blocks, is_file)
    return Parsed(blocks, title, {"log_entries": entries} if entries else {})
