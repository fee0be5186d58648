"""XML: dumps and feeds, each known by its root element."""

from collections.abc import Iterator
from pathlib import Path

from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.decoding import open_text
from corpusmill.readers.feeds import read_entries
from corpusmill.readers.mediawiki import read_pages
from corpusmill.readers.packing import open_unpacked
from corpusmill.readers.stackexchange import read_questions
from corpusmill.readers.xml_stream import XmlStream

_BY_ROOT = {
    "mediawiki": read_pages,
    "posts": read_questions,
    **dict.fromkeys(("rss", "feed", "RDF"), read_entries),
}


def read_xml(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with open_unpacked(path, params) as stream:
        document = XmlStream(open_text(stream), params.max_document_mb)
        if document.root not in _BY_ROOT:
            raise UnreadableError(
                "unsupported",
                f"XML whose root is <{document.root[:40]}> is not a MediaWiki dump, Stack Exchange's Posts.xml "
                "or a feed: export its text as JSONL, CSV or HTML",
            )
        yield from _BY_ROOT[document.root](document)
