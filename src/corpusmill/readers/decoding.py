"""Bytes to text."""

import codecs
import io

from charset_normalizer import CharsetMatch, from_bytes

from corpusmill.readers.base import Refusal, UnreadableError

# Left to choose among all encodings, the library misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "gb18030", "big5", "cp1252"]
_SAMPLE_BYTES = 1 << 20
BAD_BYTE = "\udcff"  # no decoder gives this for good input, whereas good files do hold U+FFFD

codecs.register_error("corpusmill.mark", lambda error: (BAD_BYTE, getattr(error, "end", 0)))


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
    """A stream's text in the encoding of its first megabyte, with BAD_BYTE in place of what does not fit it."""
    match = best_match(_sample(stream.peek(_SAMPLE_BYTES)))
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    return io.TextIOWrapper(stream, encoding, "corpusmill.mark")


def _sample(head: bytes) -> bytes:
    """The library rules an encoding out for one bad byte, so it is shown neither a cut character nor a stray one."""
    if len(head) >= _SAMPLE_BYTES // 2 and (end := max(head.rfind(b"\n"), head.rfind(b","))) > 0:
        head = head[: end + end % 2]
    utf8 = head.decode(errors="ignore").encode()
    beyond_ascii = len(utf8) - len(utf8.decode("ascii", "ignore"))
    return utf8 if (len(head) - len(utf8)) * 10 < beyond_ascii else head


def bad_bytes(line: int) -> Refusal:
    return Refusal("bad_bytes", "it holds bytes that are not in the file's encoding: save it as UTF-8", line=line)
