"""The rule for documents and paragraphs in languages that are not wanted."""

from corpusmill.filter.document import Document, Finding
from corpusmill.filter.identify import UNKNOWN, paragraph_language
from corpusmill.filter.params import FilterParams
from corpusmill.filter.prose import only_words

_MIXED_SHARE = 0.1  # less than this is a quotation, which belongs to the text around it


def language(document: Document, params: FilterParams) -> Finding | None:
    """Too little of the prose is in a wanted language. Where enough is, the other paragraphs are removed."""
    rule, shares = params.language, document.languages
    if all(code in rule.keep for code in shares):
        return None
    foreign = {code: part for code, part in shares.items() if code not in (*rule.keep, UNKNOWN)}
    wanted = max(0.0, 1 - sum(foreign.values()))
    if document.prose and wanted < rule.min_share:
        return Finding(wanted, rule.min_share, "language.keep", {"language": next(iter(foreign))})
    if rule.remove_paragraphs and _MIXED_SHARE <= 1 - wanted < 1:
        _remove_paragraphs(document, set(foreign))
    return None


def _remove_paragraphs(document: Document, codes: set[str]) -> None:
    record = document.record
    edits = {
        index: ""
        for index, span in enumerate(record.spans)
        if span.kind in ("heading", "paragraph", "item")
        and paragraph_language(only_words(record.text[span.start : span.end])) in codes
    }
    if edits:
        document.removed["language"] = len(edits)
        document.edit(edits)
