"""Everything that can be said of a row on its own."""

import re
from collections import Counter

import msgspec
import numpy as np
from msgspec import Struct

from corpusmill.clean.mask import Masker, MaskParams
from corpusmill.core import Markers
from corpusmill.dataset.rows import ROW_TYPES, Row, ShareGptRow, TextRow
from corpusmill.dataset.text import CONTROL, content_key, end_token_pattern, hash_text
from corpusmill.validate.marks import MarkReader, Marks
from corpusmill.validate.pieces import Piece

FACTS = np.dtype(
    [
        ("line", "<u4"),
        ("id", "<u8"),
        ("document", "<u8"),
        ("chunk", "<u8"),
        ("content", "<u8"),
        ("chars", "<u4"),
        ("items", "<i4"),
        ("code_blocks", "<i4"),
        ("unbalanced", "<i4"),
    ]
)
PASSAGE = np.dtype([("line", "<u4"), ("key", "<u8"), ("chars", "<u4")])
_PASSAGE = re.compile(r"[^\n。]{20,}")  # shorter ones recur by chance


class Checked(Struct):
    lines: int
    facts: bytes
    passages: bytes
    faults: list[tuple[int, str]]  # a line of the piece, and a count's name


def check_rows(piece: Piece, form: str, end_tokens: tuple[str, ...], markers: Markers, mask: MaskParams) -> Checked:
    decode = msgspec.json.Decoder(ROW_TYPES[form]).decode
    marker, end_token, reader = markers.pattern(), end_token_pattern(end_tokens), MarkReader(markers)
    lines, facts, passages, faults = piece.lines(), [], [], []
    for number, line in enumerate(lines):
        try:
            row: Row = decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            fault = "wrong_fields" if isinstance(error, msgspec.ValidationError) else "not_json"
            faults.append((number, f"faults/{fault if line.strip() else 'blank_line'}"))
            continue
        texts, about = row.texts(), row.metadata
        said = "\n".join(texts if isinstance(row, TextRow) else [row.system, *texts])
        if fault := _fault(row, texts, said, end_token):
            faults.append((number, f"faults/{fault}"))
        faults += (
            (number, f"unmasked/{kind}") for kind in _personal_data(said, about.source, markers, mask).elements()
        )
        marks = reader.read(said) if isinstance(row, TextRow) else Marks(0, 0, 0)
        keys = hash_text(row.id), hash_text(about.document), hash_text(about.chunk), content_key(texts, marker)
        facts.append((number, *keys, sum(map(len, texts)), *marks))
        passages += (
            (number, hash_text(part), len(part)) for part in _PASSAGE.findall(marker.sub("", "\n".join(texts)))
        )
    return Checked(len(lines), np.array(facts, FACTS).tobytes(), np.array(passages, PASSAGE).tobytes(), faults)


def _fault(row: Row, texts: list[str], said: str, end_token: re.Pattern[str]) -> str:
    if not (texts and all(text.strip() for text in (*texts, row.id, row.metadata.source, row.metadata.document))):
        return "blank_text"
    if isinstance(row, ShareGptRow) and [t.speaker for t in row.conversations] != ["human", "gpt"] * (len(texts) // 2):
        return "bad_turns"
    if CONTROL.search(said):
        return "control_character"
    return "end_token" if end_token.search(said) else ""


def _personal_data(said: str, source: str, markers: Markers, mask: MaskParams) -> Counter[str]:
    masker = Masker(mask)
    masker.text(said)
    masker.text(source)
    return masker.counts
