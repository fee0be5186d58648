"""A place in a JSON text of any size. The standard parser is used since exports hold NaN and half emoji."""

import json
import re
from typing import Any, TextIO

from corpusmill.readers.base import Refusal, require_size
from corpusmill.readers.decoding import BAD_BYTE
from corpusmill.readers.packing import BUFFER_BYTES

DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_SPACE = re.compile(r"[\s,\ufeff]*")
_ARRAY_OPENING = re.compile(r"\[\s*(?=\S)")
_FIRST_KEY = re.compile(r'\{"[^"]{1,40}"')
_LONGEST_TOKEN = 16  # an end this near the end of the buffer may be a number, a literal or an escape cut in two


def invalid_json(error: Exception, line: int) -> Refusal:
    if isinstance(error, RecursionError):
        return Refusal("too_deep", "its fields are nested too deeply: flatten them", line=line)
    problem = (
        error.msg.removesuffix(" at").lower() if isinstance(error, json.JSONDecodeError) else "a number is too long"
    )
    return Refusal("invalid_json", f"not valid JSON ({problem}): mend the record or remove it", line=line)


class Cursor:
    """A buffer that slides over the text. Commas count as space."""

    def __init__(self, text: TextIO, limit_mb: int) -> None:
        self._text, self._limit_mb = text, limit_mb
        self._buffer, self._at, self._indent = "", 0, ""
        self.line = 1
        self.bad_values = 0  # how many of the values that were taken held bad bytes

    def peek(self) -> str:
        """The first character of the next token, or nothing at the end."""
        passed = ""
        while True:
            space = _SPACE.match(self._buffer, self._at)
            assert space is not None
            passed = passed[-200:] + space[0]
            self._move(space.end())
            if self._at < len(self._buffer) or not self._fill():
                self._indent = passed.rpartition("\n")[2]
                return self._buffer[self._at : self._at + 1]

    def step(self) -> None:
        self._move(self._at + 1)

    def take(self) -> Any:
        value, end = self._decode(0)
        self.bad_values += self._buffer.find(BAD_BYTE, self._at, end) >= 0
        self._move(end)
        return value

    def take_key(self) -> str:
        if not isinstance(key := self.take(), str) or self.peek() != ":":
            raise json.JSONDecodeError("Expecting a name and a colon", "", 0)
        self.step()
        return key

    def take_if_plain(self) -> Any:
        """The value if it is small and faultless. Else None, and the cursor stays."""
        if len(self._buffer) - self._at < BUFFER_BYTES:
            self._fill()
        try:
            value, end = DECODER.raw_decode(self._buffer, self._at)
        except (ValueError, RecursionError):
            return None
        if self._buffer.find(BAD_BYTE, self._at, end) >= 0:
            return None
        self._move(end)
        return value

    def first_item(self) -> Any:
        """Of the array at hand, which is not entered. None if it has none that can be read."""
        while not (opening := _ARRAY_OPENING.match(self._buffer, self._at)):
            if not self._fill():
                return None
        try:
            return self._decode(len(opening[0]))[0]
        except (ValueError, RecursionError):
            return None

    def look(self) -> tuple[str, str]:
        """How the value at hand opens, for `skip_to_sibling`."""
        return self._indent, self._buffer[self._at : self._at + 50]

    def skip_to_sibling(self, indent: str, opening: str) -> bool:
        """Move to the next object that starts a line at the same depth or, all on one line, has the same first key."""
        starts = [rf"\n{re.escape(indent)}(?=\{{)"]
        if first_key := _FIRST_KEY.match(opening):
            starts.append(rf"\}}, ?(?={re.escape(first_key[0])})")
        sibling = re.compile("|".join(starts))
        while not (found := sibling.search(self._buffer, self._at)):
            self._move(max(self._at, len(self._buffer) - 300))
            if not self._fill():
                return False
        self._move(found.start() + found[0].startswith("}"))
        return True

    def ends_open(self) -> bool:
        """Once all has been read, whether the text stops in mid-value."""
        return not self._buffer.rstrip().endswith(("]", "}"))

    def _decode(self, offset: int) -> tuple[Any, int]:
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at + offset)
            except json.JSONDecodeError as error:
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_TOKEN
                if not (cut_off and self._fill()):
                    raise
            else:
                if end <= len(self._buffer) - _LONGEST_TOKEN or not self._fill():
                    return value, end

    def _move(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._at, position)
        self._at = position

    def _fill(self) -> bool:
        held = len(self._buffer) - self._at
        require_size(held, self._limit_mb, "max_file_mb")
        if more := self._text.read(max(BUFFER_BYTES, held)):  # doubling keeps the parsing of one huge value linear
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
