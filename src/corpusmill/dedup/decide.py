"""The corpus-wide verdicts, and each shard's own slice of them."""

from typing import Any

import numpy as np
from msgspec import Struct, field

from corpusmill.core import Output, Record
from corpusmill.dedup.corpus import Corpus
from corpusmill.dedup.hashing import Indexes
from corpusmill.dedup.holes import removable
from corpusmill.dedup.join import are_shared, first_copies, match_near
from corpusmill.dedup.params import DedupParams, ParagraphParams
from corpusmill.dedup.sketch import PARAGRAPH_BANDS, block_texts
from corpusmill.dedup.verify import compare_documents, same_paragraph

Verdict = tuple[str, dict[str, Any]]  # a ledger row's reason and detail


class Slice(Struct):
    """By row of the shard."""

    drops: dict[int, Verdict] = field(default_factory=dict)
    repeats: dict[int, dict[int, bool]] = field(default_factory=dict)


def duplicate_documents(corpus: Corpus, ranks: Indexes, gone: list[int], params: DedupParams) -> dict[int, Verdict]:
    """The verdict on each copy. Documents in `gone` are dropped already, so they can be nobody's keeper."""
    present = np.setdiff1d(np.arange(len(ranks)), gone)
    firsts = present[first_copies(corpus.documents["content"][present], ranks[present])]
    is_first = np.zeros(len(ranks), bool)
    is_first[firsts] = True

    def verify(document: int, keeper: int) -> dict[str, Any] | None:
        is_ours = document >= corpus.references
        return compare_documents(corpus.record(document), corpus.record(keeper), params) if is_ours else None

    keys = corpus.keys[is_first[corpus.keys["owner"]]]
    near = match_near(keys["key"], keys["owner"].astype(np.int64), ranks, verify)

    verdicts = {}
    copies = ((firsts != present) | np.isin(firsts, list(near))) & (present >= corpus.references)
    for document, first in zip(present[copies].tolist(), firsts[copies].tolist(), strict=True):
        keeper, evidence = near.get(first, (first, {"similarity": 1.0}))
        reason = "in_reference" if keeper < corpus.references else "near_duplicate" if first in near else "duplicate"
        twin = corpus.record(keeper)
        verdicts[document] = reason, {"twin": twin.id, "twin_source": twin.source, **evidence}
    return verdicts


def repeated_paragraphs(
    corpus: Corpus, ranks: Indexes, gone: list[int], params: ParagraphParams
) -> list[tuple[int, int, bool]]:
    """Each paragraph that a better-ranked document has too: its document, its block, and whether it is exact."""
    table = corpus.paragraphs
    present = np.flatnonzero((table["document"] >= corpus.references) & ~np.isin(table["document"], gone))
    documents, blocks = table["document"][present].astype(np.int64), table["block"][present]
    order = ranks[documents] << 32 | blocks
    firsts = first_copies(table["content"][present], order)

    def verify(paragraph: int, keeper: int) -> bool | None:
        if documents[paragraph] == documents[keeper]:
            return None
        ours, theirs = (block_texts(corpus.record(int(documents[one])))[blocks[one]] for one in (paragraph, keeper))
        return same_paragraph(ours, theirs, params.similarity) or None

    originals = np.flatnonzero(firsts == np.arange(len(firsts)))
    keys, owners = [], []
    for band in range(PARAGRAPH_BANDS):  # one band at a time, to hold little more than the table
        band_keys = table["keys"][present[originals], band] + np.uint64(band << 32)
        shared = are_shared(band_keys)
        keys.append(band_keys[shared])
        owners.append(originals[shared])
    near = match_near(np.concatenate(keys), np.concatenate(owners), order, verify) if params.similarity < 1 else {}

    is_near = np.isin(firsts, list(near))
    repeated = is_near | (documents[firsts] != documents)
    return list(
        zip(documents[repeated].tolist(), blocks[repeated].tolist(), (~is_near[repeated]).tolist(), strict=True)
    )


def apply_slice(records: list[Record], params: ParagraphParams, verdicts: Slice) -> Output:
    output = Output()
    output.counts.update({"removed_paragraphs": 0, "numbers_differ": 0})
    for row, record in enumerate(records):
        if row in verdicts.drops:
            reason, detail = verdicts.drops[row]
            output.drop(record, reason, **detail)
            output.counts["numbers_differ"] += detail.get("numbers_differ", False)
            continue
        if row in verdicts.repeats:
            record = _without_repeats(record, verdicts.repeats[row], params)
            output.counts["removed_paragraphs"] += record.metadata.get("removed_paragraphs", 0)
        output.rows.append(record)
    return output


def _without_repeats(record: Record, repeats: dict[int, bool], params: ParagraphParams) -> Record:
    blocks = record.blocks()
    removed = removable(blocks, repeats, record.metadata.get("kind") == "regulation", params)
    if not removed:
        return record
    kept = (block for index, block in enumerate(blocks) if index not in removed)
    return Record.from_blocks(record.id, kept, record.metadata | {"removed_paragraphs": len(removed & repeats.keys())})
