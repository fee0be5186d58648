"""EPUB: a book is one document, with its chapters in reading order."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from bs4 import Tag

from corpusmill.core import Block
from corpusmill.readers.base import Raw, ReadParams, Refusal, UnreadableError
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.html_blocks import element_blocks
from corpusmill.readers.html_tree import parse_html
from corpusmill.readers.zips import Package, open_zip, resolve

_CONTAINER, _ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
_HEADING = re.compile("h[1-6]")
_NO_TEXT = re.compile(r"(?:^| )(?:noteref|backlink|pagebreak|toc|landmarks|page-list)(?: |$)")


def read_epub(path: Path, params: ReadParams) -> Iterator[Raw | Refusal]:
    with open_zip(path) as archive:
        package = Package(archive, params)
        if _CONTAINER not in package:
            raise package.mislabelled()
        index = next(package.xml(_CONTAINER).iter("rootfile")).attrib["full-path"]
        book = package.xml(index)
        chapters = _chapters(book, index)
        _require_no_drm(package, chapters)
        titles = _listed_titles(package, book, index)
        blocks = []
        for chapter in chapters:
            try:
                blocks += _chapter_blocks(package.read(chapter), titles.get(chapter, ""))
            except UnreadableError as error:
                if error.refusal.reason == "too_large":
                    raise
                yield Refusal(error.refusal.reason, error.refusal.message, chapter)
    if not blocks:
        raise UnreadableError("empty", "the book holds no text, perhaps only pictures: save it as PDF, for OCR")
    yield Raw(blocks, title=" ".join(book.findtext("metadata//title", "").split()))


def _chapters(book: Element, index: str) -> list[str]:
    """The parts of the spine, less the table of contents."""
    contents = {page.get("href") for page in book.iterfind("guide/reference[@type='toc']")}
    pages = {
        item.get("id"): resolve(index, item.get("href", ""))
        for item in book.iter("item")
        if "html" in item.get("media-type", "html")
        and "nav" not in item.get("properties", "").split()
        and item.get("href") not in contents
    }
    return list(dict.fromkeys(filter(None, (pages.get(entry.get("idref")) for entry in book.iter("itemref")))))


def _require_no_drm(package: Package, chapters: list[str]) -> None:
    """Free books encrypt their fonts too."""
    locked = package.xml(_ENCRYPTION).iter("CipherReference") if _ENCRYPTION in package else ()
    if not {resolve("", part.get("URI", "")) for part in locked}.isdisjoint(chapters):
        raise UnreadableError("encrypted", "the book is protected by DRM: get a copy without it")


def _listed_titles(package: Package, book: Element, index: str) -> dict[str, str]:
    """What the table of contents calls each chapter, in the forms of EPUB 2 and 3."""
    entries: list[tuple[str, str]] = []
    for item in book.iter("item"):
        part = resolve(index, item.get("href", ""))
        try:
            if part.endswith(".ncx"):
                points = package.xml(part).iterfind(".//navPoint[content]")
                links = [(p.findall("content")[0].get("src", ""), p.findtext("navLabel/text", "")) for p in points]
            elif "nav" in item.get("properties", "").split():
                links = [(link.get("href", ""), "".join(link.itertext())) for link in package.xml(part).iter("a")]
            else:
                continue
        except UnreadableError:  # the chapters can be read without it
            continue
        entries += [(resolve(part, target), title) for target, title in links]
    return dict(reversed(entries))


def _chapter_blocks(data: bytes, title: str) -> list[Block]:
    page = parse_html(decode_text(data))
    for element in page.find_all(True, {"epub:type": _NO_TEXT}):
        if element.name not in ("body", "section") or "toc" in element["epub:type"]:
            element.extract()
    blocks = element_blocks(page.body) if page.body and not _is_contents(page.body) else []
    if blocks and blocks[0].kind == "paragraph" and blocks[0].text.split() == title.split():
        blocks[0] = Block("heading", " ".join(title.split()), 1)
    return blocks


def _is_contents(body: Tag) -> bool:
    """Whether nearly all its words are links to other chapters."""
    links = [link for link in body.find_all("a", href=True) if ":" not in str(link["href"])]
    linked = sum(len(link.get_text(strip=True)) for link in links)
    headings = sum(len(heading.get_text(strip=True)) for heading in body.find_all(_HEADING))
    return len(links) > 1 and linked >= 0.9 * (len(body.get_text(strip=True)) - headings) > 0
