"""Everything that can be said of a row on its own."""

import re

import msgspec
import numpy as np
from msgspec import Struct

from corpusmill.clean.mask import MaskParams
from corpusmill.core import Markers
from corpusmill.dataset.pieces import Piece
from corpusmill.dataset.rows import ROW_TYPES, Row, ShareGptRow, TextRow
from corpusmill.dataset.text import CONTROL, content_key, end_token_pattern, hash_text
from corpusmill.validate.marks import MarkReader
from corpusmill.validate.personal import find_personal_data

FACTS = np.dtype(
    [
        ("line", "<u4"),
        ("id", "<u8"),
        ("document", "<u8"),
        ("origin", "<u8"),  # the chunk, or a page's document
        ("content", "<u8"),
        ("chars", "<u4"),
        ("markers", "<i4"),
        ("items", "<i4"),
        ("code_blocks", "<i4"),
        ("unbalanced", "<i4"),
    ]
)
SENTENCES = np.dtype([("line", "<u4"), ("key", "<u8"), ("chars", "<u4")])
_SENTENCE_END = re.compile(r"[\n。]|\. ")
_SHORTEST_SENTENCE = 15  # shorter ones recur by chance


class Checked(Struct):
    """Lines are numbered from 1 within the piece."""

    lines: int
    facts: bytes
    sentences: bytes
    faults: list[tuple[int, str, str]]  # line, check, cause


def check_rows(piece: Piece, form: str, end_tokens: tuple[str, ...], markers: Markers, mask: MaskParams) -> Checked:
    decode = msgspec.json.Decoder(ROW_TYPES[form]).decode
    marker, end_token, reader = markers.pattern(), end_token_pattern(end_tokens), MarkReader(markers)
    lines, facts, sentences, faults, exposed = piece.lines(), [], [], [], []
    for number, line in enumerate(lines, 1):
        try:
            row: Row = decode(line)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            fault = "wrong_fields" if isinstance(error, msgspec.ValidationError) else "not_json"
            faults.append((number, "bad_rows", fault if line.strip() else "blank_line"))
            exposed.append([line.decode(errors="replace")])
            continue
        texts, about = row.texts(), row.metadata
        spoken = texts if isinstance(row, TextRow) else [row.system, *texts]
        said = "\n".join(spoken)
        if fault := _fault(row, texts, said, end_token):
            faults.append((number, "bad_rows", fault))
        exposed.append([*spoken, about.source])
        keys = map(hash_text, (row.id, about.document, about.chunk or about.document))
        facts.append((number, *keys, content_key(texts, marker), sum(map(len, texts)), *reader.read(said)))
        parts = map(str.strip, _SENTENCE_END.split(marker.sub("", "\n".join(texts))))
        sentences += [(number, hash_text(part), len(part)) for part in parts if len(part) >= _SHORTEST_SENTENCE]
    faults += ((place + 1, "personal_data", kind) for place, kind in find_personal_data(exposed, markers, mask))
    return Checked(len(lines), np.array(facts, FACTS).tobytes(), np.array(sentences, SENTENCES).tobytes(), faults)


def _fault(row: Row, texts: list[str], said: str, end_token: re.Pattern[str]) -> str:
    if not (texts and all(text.strip() for text in (*texts, row.id, row.metadata.source, row.metadata.document))):
        return "blank_text"
    if isinstance(row, ShareGptRow) and [t.speaker for t in row.conversations] != ["human", "gpt"] * (len(texts) // 2):
        return "bad_turns"
    if CONTROL.search(said):
        return "control_character"
    return "end_token" if end_token.search(said) else ""
