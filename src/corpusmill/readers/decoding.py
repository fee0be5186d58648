"""Bytes to text."""

import codecs
import io
import re

from corpusmill.readers.base import Refusal, UnreadableError

# Left to choose among all encodings, the library misreads short files.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs", "cp1252"]
# ASCII reads the same in most of them, and an opening such as "BMS" would pass for a picture's signature.
# This matches the first two characters, or the middle of a run; opening with a class lets the engine skip ahead.
_ASCII_RUN = re.compile(rb"[\t-~](?:(?<!..)[\t-~]|(?<=[\t-~].)[\t-~]{15,}(?=[\t-~]{2}))", re.DOTALL)
_HEAD_BYTES = 1 << 20
_EVIDENCE_BYTES = 1000
BAD_BYTE = "\udcff"  # no decoder gives this for good input, whereas good files do hold U+FFFD

codecs.register_error("corpusmill.mark", lambda error: (BAD_BYTE, getattr(error, "end", 0)))


def decode_text(data: bytes) -> str:
    return data.decode(_encoding(data), "replace")


def open_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """A stream's text in the encoding of its first megabyte, with BAD_BYTE in place of what does not fit it."""
    return io.TextIOWrapper(stream, _encoding(stream.peek(_HEAD_BYTES)), "corpusmill.mark")


def _encoding(data: bytes) -> str:
    import chardet  # slow to load, and a stage with nothing to do decodes nothing

    found = chardet.detect(
        _evidence(data),
        max_bytes=_EVIDENCE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    if found["encoding"] is None:
        message = "the bytes are not text in UTF-8, UTF-16, GB18030, Big5 or Windows-1252: save it as UTF-8"
        raise UnreadableError("not_text", message)
    return found["encoding"]


def _evidence(data: bytes) -> bytes:
    """The opening of `data` with its runs of ASCII cut short: enough for the detector, and no more is read."""
    enough = size = _EVIDENCE_BYTES + 32  # a run that the cut divides changes only the last few bytes
    while len(evidence := _ASCII_RUN.sub(b"  ", data[:size])) < enough and size < len(data):
        size *= 4
    return evidence


def bad_bytes(line: int) -> Refusal:
    return Refusal("bad_bytes", "it holds bytes that are not in the file's encoding: save it as UTF-8", line=line)
