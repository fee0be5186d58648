"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator

from charset_normalizer import from_bytes

from corpusmill.readers.base import Refusal, UnreadableError

# Left to choose among all encodings, the library misreads short files. Each number is added to the mess that it
# measures: bytes are seldom UTF-8 by chance, and nearly always valid UTF-16. cp950 is Big5 as Windows writes it.
_HANDICAPS = {
    "utf_8": -2.0, "utf_16": 0, "utf_32": 0, "gb18030": 0, "cp1252": 0.001, "cp950": 0.002,
    "utf_16_le": 0.2, "utf_16_be": 0.2,
}  # fmt: skip
_MAX_MESS = 0.2
_SAMPLE_BYTES = 1 << 20
_EXCERPTS, _EXCERPT_LINES = 8, 32
_LINE_ENDS = bytes.maketrans(b",.", b"\n\n")  # so that minified JSON has lines too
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
        matches = from_bytes(excerpt, steps=1, threshold=2, cp_isolation=list(_HANDICAPS), preemptive_behaviour=False)
        fitting = [match for match in matches if match.chaos < _MAX_MESS or match.encoding == "utf_8"]
        if best := min(fitting, key=lambda match: match.chaos + _HANDICAPS[match.encoding], default=None):
            return "utf_8_sig" if best.encoding == "utf_8" else best.encoding
    message = "the bytes are not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252: save it as UTF-8"
    raise UnreadableError("not_text", message)


def _excerpts(data: bytes) -> Iterator[bytes]:
    """What the library is shown. It weighs only the start, and gives no answer if it meets one bad byte."""
    lines = [line for line in data.translate(_LINE_ENDS).split(b"\n") if not line.isascii()]
    is_sparse = 0 < sum(map(len, lines)) < 0.9 * len(data) and b"\0" not in data  # UTF-16 can't be cut at a byte
    yield b"\n".join(lines) if is_sparse else data
    step = max(2, len(lines) // _EXCERPT_LINES)
    yield from (b"\n".join(lines[start::step]) for start in range(min(step, _EXCERPTS, len(lines))))


def bad_bytes(line: int) -> Refusal:
    return Refusal("bad_bytes", "it holds bytes that are not in the file's encoding: save it as UTF-8", line=line)
