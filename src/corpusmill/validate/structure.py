"""What each document's blocks call for, against the markers that its chunks have."""

from collections import Counter
from pathlib import Path

import numpy as np
from msgspec import Struct

from corpusmill.core import Markers, Record, read_rows
from corpusmill.core.blocks import lay_out
from corpusmill.dataset.text import hash_text
from corpusmill.validate.marks import MarkReader

# `literal` counts lone markers that are the source's own words, as in a page about HTML.
EXPECTED = np.dtype([("chunk", "<u8"), ("items", "<i4"), ("code_blocks", "<i4"), ("literal", "<i4")])
_MARKED_KINDS = {"item": "items", "code": "code_blocks"}


class Structure(Struct):
    expected: bytes
    counts: dict[str, int]
    lacking: list[str]  # the ids of documents with a block that no chunk marks


def compare_structure(documents: Path, chunks: Path, markers: Markers) -> Structure:
    reader, marked, expected = MarkReader(markers), Counter[tuple[str, str]](), []
    for chunk in read_rows(chunks, Record):
        kinds = Counter(span.kind for span in chunk.spans)
        for span in chunk.spans:
            if span.kind == "item":
                marked[chunk.metadata["document"], "item"] += chunk.text.endswith(markers.list_item, 0, span.start)
            elif span.kind == "code":
                opened = chunk.text.endswith(f"{markers.code_start}{span.label}\n", 0, span.start)
                marked[chunk.metadata["document"], "code"] += opened
        literal = (
            reader.read(chunk.text).unbalanced and reader.read(lay_out(chunk.blocks(), markers.syntax)[0]).unbalanced
        )
        expected.append((hash_text(chunk.id), kinds["item"], kinds["code"], literal))
    counts, lacking = Counter[str](), {}
    for document in read_rows(documents, Record):
        kinds = Counter(span.kind for span in document.spans)
        for kind, name in _MARKED_KINDS.items():
            counts[f"structure/{name}"] += kinds[kind]  # type: ignore[index]
            if (missing := kinds[kind] - marked[document.id, kind]) > 0:  # type: ignore[index]
                counts[f"structure/unmarked_{name}"] += missing
                lacking[document.id] = None
    return Structure(np.array(expected, EXPECTED).tobytes(), counts, list(lacking))
