"""Web pages, and HTML inside other formats."""

from collections.abc import Iterator
from pathlib import Path

from corpusmill.readers.base import Parsed, Raw, ReadParams
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.html_blocks import fragment_blocks


def read_html(path: Path, params: ReadParams) -> Iterator[Raw]:
    yield Raw(markup=decode_text(path.read_bytes()), syntax="html")


def parse_page(html: str) -> Parsed:
    from bs4 import BeautifulSoup

    soup = BeautifulSoup(html, "lxml")
    for element in soup(["nav", "footer", "aside"]):
        element.decompose()
    return Parsed(fragment_blocks(str(soup)), soup.title.get_text(strip=True) if soup.title else "")


def parse_fragment(html: str) -> Parsed:
    return Parsed(fragment_blocks(html))
