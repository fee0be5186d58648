"""Plain text."""

import re
from collections.abc import Iterator
from pathlib import Path

from corpusmill.core import Block
from corpusmill.core.text import join_wrapped
from corpusmill.readers.base import Parsed, Raw, ReadParams
from corpusmill.readers.decoding import decode_text


def read_text(path: Path, params: ReadParams) -> Iterator[Raw]:
    yield Raw(markup=decode_text(path.read_bytes()), syntax="text")


def parse_text(text: str) -> Parsed:
    return Parsed([Block("paragraph", join_wrapped(part.splitlines())) for part in re.split(r"\n\s*\n", text)])
