"""Bytes to text."""

import codecs
import io

from corpusmill.readers.base import Refusal, UnreadableError

# Left to choose among all encodings, the library misreads short files.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs", "cp1252"]
_MARK_ASCII = bytes(ord("\t") <= byte <= ord("~") for byte in range(256))
_LONG_RUN = b"\1" * 19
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
    enough = _EVIDENCE_BYTES + 32  # a run that the cut divides changes only the last few bytes
    size = 4 * enough
    while len(evidence := _with_short_runs(data[:size], enough)) < enough and size < len(data):
        size *= 4
    return evidence


def _with_short_runs(data: bytes, enough: int) -> bytes:
    """ASCII reads the same in most encodings, so a long run keeps only its ends. It stops once it has `enough`."""
    marks = data.translate(_MARK_ASCII) + b"\0"
    kept = b"  " if marks.startswith(b"\1\1") else b""  # an opening such as "BMS" would pass for a picture's signature
    position = len(kept)
    while len(kept) < enough and (start := marks.find(_LONG_RUN, max(position - 1, 0))) >= 0:
        kept += data[position : start + 1] + b"  "
        position = marks.find(0, start) - 2
    return kept + data[position : position + enough]


def bad_bytes(line: int) -> Refusal:
    return Refusal("bad_bytes", "it holds bytes that are not in the file's encoding: save it as UTF-8", line=line)
