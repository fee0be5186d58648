"""Of all that came of a document, the rows that lead to or from the part that was asked about."""

from corpusmill.core import Drop
from corpusmill.core.text import split_sentences
from corpusmill.review.tables import Row
from corpusmill.review.trace.passage import Passage, locate
from corpusmill.review.trace.scan import Found

_WHOLE_DOCUMENTS = ("clean", "filter", "dedup")
_EDITS = {"filter": "removed_lines", "dedup": "removed_paragraphs"}


def around_row(rows: list[Found], focus: Found) -> list[Found]:
    def belongs(one: Found) -> bool:
        if one.stage in _WHOLE_DOCUMENTS:
            return True
        if focus.stage == one.stage == "dataset":
            return one.row.id == focus.row.id
        return one.chunk == focus.chunk and (not focus.sample or one.sample in ("", focus.sample))

    return list(filter(belongs, rows))


def around_passage(rows: list[Found], passage: Passage) -> list[Found]:
    """Where a stage cut the passage out of a document that stayed, a ledger row of our own says so."""
    shares = [passage.share_in(one.row) if isinstance(one.row, Row) else 0.0 for one in rows]
    if not shares[0]:
        detail = {"message": "the document lacks this line: it is markup, page furniture or masked"}
        return [rows[0]._replace(row=Drop(rows[0].row.id, rows[0].row.source, "not_in_text", detail))]
    for place, one in enumerate(rows):
        if one.stage in _EDITS and isinstance(one.row, Row) and shares[place] < shares[0] / 2:
            reason = _EDITS[one.stage]
            detail = {"message": "the document stays, without this passage"}
            return [*rows[:place], one._replace(row=Drop(one.row.id, one.row.source, reason, detail))]
    holders = [(one, share) for one, share in zip(rows, shares, strict=True) if share]

    def best(stage: str) -> list[Found]:
        own = [(one, share) for one, share in holders if one.stage == stage]
        return [one for one, share in own if share == 1] or [one for one, _ in own]

    chunks = {one.chunk for one in best("chunk")}
    made = {one.sample for one in (*best("samples"), *best("wiki"))}
    held = {one.row.id for one in best("dataset")} | {one.row.id for one, _ in holders if one.chunk}

    def belongs(one: Found) -> bool:
        if one.stage in _WHOLE_DOCUMENTS:
            return True
        if one.stage in ("chunk", "score") or (isinstance(one.row, Drop) and one.stage == "samples"):
            return one.chunk in chunks
        if isinstance(one.row, Drop):
            return one.stage == "wiki" or one.sample in made
        return one.sample in made and (one.stage != "dataset" or one.row.id in held)

    return list(filter(belongs, rows))


def as_cleaned(passage: str, document: Row) -> str:
    """The document's own sentences, which are masked in ways that the passage alone can't be."""
    sentences = split_sentences(document.text)
    places = locate(passage, sentences)
    return "".join(sentences[places[0] : places[1] + 1]) if places else ""


def excerpt_of(rows: list[Found], focus: Found) -> str:
    """The words of the source that a row is made from: its answers, if they are the source's own; else its chunk."""
    by_stage = {one.stage: one.row for one in rows if isinstance(one.row, Row)}
    sample = by_stage.get("samples") if focus.sample else None
    if sample and sample.kind == "qa" and sample.metadata.get("method") == "source":
        return "\n".join(sample.turns[1::2])
    whole = by_stage.get("chunk") or by_stage.get("dedup") or by_stage["clean"]
    return "\n".join(whole.text[span.start : span.end] for span in whole.spans)
