"""The markers that each document's blocks call for, against those in its chunks and in the export."""

from collections import Counter
from pathlib import Path

import numpy as np
from msgspec import Struct

from corpusmill.core import Markers, Record, read_rows
from corpusmill.dataset.text import hash_text
from corpusmill.validate.findings import Findings, Table
from corpusmill.validate.marks import MarkReader

# Of a chunk or a document. `literal` counts markers that are the source's own words, as in a page about HTML.
EXPECTED = np.dtype([("origin", "<u8"), ("items", "<i4"), ("code_blocks", "<i4"), ("literal", "<i4")])
_MARKED_KINDS = {"item": "items", "code": "code_blocks"}


class Structure(Struct):
    expected: bytes
    counts: dict[str, int]
    lacking: list[tuple[str, int]]  # a document's id, and how many of its blocks no chunk marks


def compare_with_source(documents: Path, chunks: Path | None, markers: Markers) -> Structure:
    reader, expected, lacking = MarkReader(markers), [], []
    marked: Counter[tuple[str, str]] = Counter()
    for chunk in read_rows(chunks, Record) if chunks else ():
        kinds = [span.kind for span in chunk.spans]
        literal = reader.count("\n".join(chunk.text[span.start : span.end] for span in chunk.spans))
        expected.append((hash_text(chunk.id), kinds.count("item"), kinds.count("code"), literal))
        for span in chunk.spans:
            if span.kind in _MARKED_KINDS:
                opening = markers.list_item if span.kind == "item" else f"{markers.code_start}{span.label}\n"
                marked[chunk.metadata["document"], span.kind] += chunk.text.endswith(opening, 0, span.start)
    counts: Counter[str] = Counter()
    for document in read_rows(documents, Record):
        # A wiki page has blocks of its own, but may quote any of its document's words, and its title twice.
        expected.append((hash_text(document.id), 0, 0, 2 * reader.count(document.text)))
        wanted = Counter(str(span.kind) for span in document.spans)
        counts.update({f"source_blocks/{name}": wanted[kind] for kind, name in _MARKED_KINDS.items()})
        if missing := sum(max(wanted[kind] - marked[document.id, kind], 0) for kind in _MARKED_KINDS):
            lacking.append((document.id, missing))
    return Structure(np.array(expected, EXPECTED).tobytes(), counts, lacking)


def check_markers(name: str, facts: Table, expected: Table, findings: Findings) -> None:
    """`expected` is sorted by origin, and ends with a row of zeros for origins that it does not know."""
    places = np.searchsorted(expected["origin"][:-1], facts["origin"])
    own = expected[np.where(expected["origin"][places] == facts["origin"], places, -1)]
    lines = facts["line"]
    if name.startswith("sft_"):
        findings.add_rows("markers_in_instructions", "", name, lines, facts["markers"] - own["literal"])
        return
    findings.add_rows("unbalanced_markers", "", name, lines, facts["unbalanced"] - own["literal"])
    for kind in _MARKED_KINDS.values():
        findings.add_rows("unmarked_blocks", kind, name, lines, own[kind] - facts[kind])
