"""A window as the model's tokens."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer  # type: ignore[import-untyped]

from corpusmill.core import UsageError
from corpusmill.generate.check.entailment.windows import Window
from corpusmill.generate.check.passage import Places

MOST_PIECES = 768


class Pieces(NamedTuple):
    ids: Places
    marks: Places  # 2 on the text's side, and 1 more if the other side has the same characters
    clauses: Places  # the window's clause that each is part of, or -1
    offsets: Places


def load_tokenizer(folder: Path) -> Tokenizer:
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises no narrower type
        raise UsageError(f"llm.check_model: {folder / 'tokenizer.json'} is damaged ({error})") from None
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_PIECES)
    tokenizer.encode_special_tokens = True  # a [SEP] in a record stays text
    return tokenizer


def read_pieces(window: Window, tokenizer: Tokenizer) -> Pieces:
    sides = window.source, window.text
    encoded, lower = tokenizer.encode(*sides), [side.lower() for side in sides]
    marks = [
        0 if side is None else 2 * side + (sides[side][start:end].strip().lower() in lower[1 - side])
        for side, (start, end) in zip(encoded.sequence_ids, encoded.offsets, strict=True)
    ]
    offsets, clauses = np.array(encoded.offsets), np.full(len(marks), -1)
    is_text = np.array(marks) >= 2
    for number, (start, end) in enumerate(window.spans):
        clauses[is_text & (offsets[:, 0] < end) & (offsets[:, 1] > start)] = number
    return Pieces(np.array(encoded.ids), np.array(marks), clauses, offsets)
