"""Bytes to text."""

import io

from charset_normalizer import CharsetMatch, from_bytes

from corpusmill.readers.base import UnreadableError

# Left to choose among all encodings, the library misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "big5", "cp1252"]


def best_match(data: bytes) -> CharsetMatch:
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise UnreadableError(
            "not_text", "the bytes are not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252: save it as UTF-8"
        )
    return match


def decode_text(data: bytes) -> str:
    return str(best_match(data))


def open_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, "utf-8-sig", "replace")
