"""Bytes to text. The library alone says which encoding it is."""

import codecs
import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from corpusmill.readers.base import Refusal, UnreadableError

# Left to choose among all encodings, the library misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "cp950", "cp1252"]  # cp950: Big5 with 裏
_SAMPLE_BYTES = 1 << 20
_EXCERPTS, _EXCERPT_LINES = 8, 32
BAD_BYTE = "\udcff"  # no decoder gives this for good input, whereas good files do hold U+FFFD

codecs.register_error("corpusmill.mark", lambda error: (BAD_BYTE, getattr(error, "end", 0)))


def decode_text(data: bytes) -> str:
    return data.decode(_encoding(data), "replace")


def open_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """A stream's text in the encoding of its first megabyte, with BAD_BYTE in place of what does not fit it."""
    head = stream.peek(_SAMPLE_BYTES)
    if len(head) >= _SAMPLE_BYTES // 2 and (end := max(head.rfind(b"\n"), head.rfind(b","))) > 0:
        head = head[: end + end % 2]  # not inside a character
    return io.TextIOWrapper(stream, _encoding(head), "corpusmill.mark")


def _encoding(data: bytes) -> str:
    for excerpt in _excerpts(data):
        if match := from_bytes(excerpt, cp_isolation=_ENCODINGS).best():
            return "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    message = "the bytes are not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252: save it as UTF-8"
    raise UnreadableError("not_text", message)


def _excerpts(data: bytes) -> Iterator[bytes]:
    """All of it, then some of its lines at a time, since the library gives no answer if it meets one bad byte."""
    yield data
    lines = [line for line in re.split(rb"[\n,]", data) if not line.isascii()]
    step = max(2, len(lines) // _EXCERPT_LINES)
    yield from (b"\n".join(lines[start::step]) for start in range(min(step, _EXCERPTS, len(lines))))


def bad_bytes(line: int) -> Refusal:
    return Refusal("bad_bytes", "it holds bytes that are not in the file's encoding: save it as UTF-8", line=line)
