"""Rules on how much a document holds."""

from corpusmill.core.text import split_sentences
from corpusmill.filter.document import Document, Finding, above, below
from corpusmill.filter.params import FilterParams

_MIN_SENTENCE_BYTES = 15  # five Han characters, or three English words


def too_short(document: Document, params: FilterParams) -> Finding | None:
    return below(len(document.record.text), params.min_chars, "min_chars")


def too_long(document: Document, params: FilterParams) -> Finding | None:
    return above(len(document.record.text), params.too_long.max_chars, "too_long.max_chars")


def few_sentences(document: Document, params: FilterParams) -> Finding | None:
    """Web prose of a sentence or two: an error page, a teaser, a caption."""
    rule, record = params.few_sentences, document.record
    file_format = record.metadata.get("format", "").split(".")
    if document.has_data or (rule.formats and set(rule.formats).isdisjoint(file_format)):
        return None
    count = 0
    for span in record.spans:
        if span.kind != "heading":
            sentences = split_sentences(record.text[span.start : span.end])
            count += sum(len(sentence.encode()) >= _MIN_SENTENCE_BYTES for sentence in sentences)
        if count >= rule.min_sentences:
            break
    return below(count, rule.min_sentences, "few_sentences.min_sentences")
