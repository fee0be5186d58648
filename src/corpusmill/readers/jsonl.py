"""JSON Lines."""

import json
from collections.abc import Iterator
from pathlib import Path

from corpusmill.readers.base import Raw, ReadParams, Refusal
from corpusmill.readers.decoding import open_text
from corpusmill.readers.packing import open_unpacked
from corpusmill.readers.turns import turn_blocks


def read_jsonl(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with open_unpacked(path, params) as stream:
        for number, line in enumerate(open_text(stream), 1):
            if not line.strip():
                continue
            try:
                fields = dict(json.loads(line))
            except (ValueError, TypeError):
                yield Refusal("invalid_json", "the line is not a JSON object: mend it", line=number)
                continue
            name = next((name for name in params.text_fields if fields.get(name)), None)
            if name is None:
                yield Refusal("no_text", "no text field is filled: see clean.read.text_fields", line=number)
                continue
            text, key = fields.pop(name), str(fields.pop("id", ""))
            if isinstance(text, list):
                turns = turn_blocks((m["role"], m["content"]) if isinstance(m, dict) else ("", m) for m in text)
                yield Raw(turns, fields=fields, key=key, line=number)
            else:
                yield Raw(markup=str(text), syntax="text", fields=fields, key=key, line=number)
