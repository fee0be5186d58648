"""The corpus-wide verdicts, and each shard's own slice of them."""

from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Struct, field

from corpusmill.core import Output, Record
from corpusmill.dedup.corpus import Corpus
from corpusmill.dedup.hashing import Indexes
from corpusmill.dedup.holes import removable
from corpusmill.dedup.join import are_shared, first_copies, match_near
from corpusmill.dedup.params import DedupParams, ParagraphParams
from corpusmill.dedup.simhash import BYTES, distance, max_distance
from corpusmill.dedup.sketch import PARAGRAPH_BANDS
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
        if document < corpus.references or _are_plainly_apart(corpus, document, keeper, params):
            return None
        return compare_documents(corpus.record(document), corpus.record(keeper), params)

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


def _are_plainly_apart(corpus: Corpus, first: int, second: int, params: DedupParams) -> bool:
    """What the sketches alone can tell, which saves reading both records."""
    ours, theirs = corpus.documents[first], corpus.documents[second]
    if -min(ours["brevity"], theirs["brevity"]) <= params.short.max_chars:
        same_edition = ours["age"] == theirs["age"] and ours["version_age"] == theirs["version_age"]
        return bool(same_edition and ours["digits"] != theirs["digits"])
    prints = (corpus.fingerprints[one * BYTES : (one + 1) * BYTES] for one in (first, second))
    return params.method == "simhash" and distance(*map(bytes, prints)) > max_distance(params.similarity)


def repeated_paragraphs(
    corpus: Corpus, ranks: Indexes, gone: list[int], params: ParagraphParams
) -> list[tuple[int, int, bool]]:
    """Each paragraph that a better-ranked document has too: its document, its block, and whether it is exact."""
    table = corpus.paragraphs
    present = np.flatnonzero((table["document"] >= corpus.references) & ~np.isin(table["document"], gone))
    documents, blocks = table["document"][present].astype(np.int64), table["block"][present]
    order = ranks[documents] << 32 | blocks
    firsts = first_copies(table["content"][present], order)

    @lru_cache(50_000)  # a keeper is asked for again and again, and its document may be a whole book
    def text_of(paragraph: int) -> str:
        record = corpus.record(int(documents[paragraph]))
        span = record.spans[blocks[paragraph]]
        return record.text[span.start : span.end]

    def verify(paragraph: int, keeper: int) -> bool | None:
        if documents[paragraph] == documents[keeper]:
            return None
        return same_paragraph(text_of(paragraph), text_of(keeper), params.similarity) or None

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
