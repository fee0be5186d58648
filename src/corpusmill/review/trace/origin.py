"""Backwards: from a text to its file, and its page or line there."""

from corpusmill.core import Drop, make_id
from corpusmill.review.tables import RAW_FOLDERS, Row
from corpusmill.review.trace.passage import locate
from corpusmill.review.trace.raw import RawFiles
from corpusmill.review.trace.result import Origin

_DOCUMENT_ONLY = ("pdf", "docx", "docm", "pptx", "epub", "doc", "ppt", "rtf", "odt", "odp", "wps")


def file_of(source: str) -> str:
    folder = next(folder for folder, prefix in reversed(RAW_FOLDERS.items()) if source.startswith(prefix))
    return f"{folder}/{source.removeprefix(RAW_FOLDERS[folder])}"


def origin_of_drop(stage: str, drop: Drop) -> Origin:
    line = drop.detail.get("line")
    lines = (line, line) if line else None
    if stage == "collect":
        return Origin("data/lists/urls.txt", url=drop.source, lines=lines)
    return Origin(file_of(drop.source), drop.detail.get("member", ""), lines=lines)


def origin_of(document: Row, excerpt: str, raw: RawFiles) -> Origin:
    """Of a row of `clean`, or of an excerpt of it."""
    about, source = document.metadata, document.source
    origin = Origin(file_of(source), about.get("member", ""), str(about.get("key", "")))
    if isinstance(url := about.get("fields", {}).get("url"), str):
        origin.url = url
    if pages := about.get("pages"):
        origin.pages = pages[0], pages[-1]
    blocks = [document.text[span.start : span.end] for span in document.spans]
    if excerpt and (places := locate(excerpt, blocks)):
        own = [span.page for span in document.spans[places[0] : places[1] + 1] if span.page]
        origin.pages = (min(own), max(own)) if own else origin.pages
        origin.headings = _headings(document, blocks, places[0])
    if not source.startswith("collected/") and about.get("format") not in _DOCUMENT_ONLY:
        origin.lines = _lines(document, excerpt, raw)
    return origin


def _headings(document: Row, blocks: list[str], place: int) -> list[str]:
    open_headings: dict[int, str] = {}
    for span, text in zip(document.spans[: place + 1], blocks, strict=False):
        if span.kind == "heading":
            open_headings = {level: one for level, one in open_headings.items() if level < span.level}
            open_headings[span.level] = text
    return list(open_headings.values())


def _lines(document: Row, excerpt: str, raw: RawFiles) -> tuple[int, int] | None:
    path = "/".join(filter(None, (document.source, document.metadata.get("member"))))
    is_whole_file = make_id(path) == document.id
    if is_whole_file and not excerpt:
        return None
    if lines := raw.lines(document.source, document.id):
        places = locate(excerpt, lines)
        return (places[0] + 1, places[1] + 1) if places else None
    records = () if is_whole_file else raw.record_lines(document.source)
    line = next((line for record, line in records if record == document.id), 0)
    return (line, line) if line else None
