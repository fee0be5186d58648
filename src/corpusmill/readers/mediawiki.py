"""MediaWiki dumps: one document for each article, at its last revision."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from corpusmill.core import Block
from corpusmill.readers.base import Parsed, Raw, Refusal
from corpusmill.readers.xml_stream import XmlStream

_REDIRECT = re.compile(r"\s*#(?:REDIRECT|重定向)", re.IGNORECASE)
_APPENDIX = re.compile(
    r"references|external links|see also|further reading|bibliography|citations|footnotes"
    r"|[参參]考(?:文[献獻]|[资資]料|[来來]源)|外部(?:[链鏈]接|[连連][结結接])|[参參][见見]|延伸[阅閱][读讀]|相[关關][条條]目",
    re.IGNORECASE,
)


def read_pages(dump: XmlStream) -> Iterator[Raw | Refusal]:
    revision = Element("revision")
    for line, element in dump.elements("page", "revision"):
        if element.tag == "page":
            yield _page(element, revision, line)
            revision = Element("revision")
        elif element.findtext("timestamp", "") >= revision.findtext("timestamp", ""):
            revision = element


def _page(page: Element, revision: Element, line: int) -> Raw | Refusal:
    title, text, namespace = page.findtext("title", ""), revision.findtext("text", ""), page.findtext("ns", "0").strip()
    if page.find("redirect") is not None or _REDIRECT.match(text):
        return Refusal("redirect", "a redirect to another page, skipped", title, line)
    if namespace != "0" or revision.findtext("model", "wikitext") != "wikitext":
        return Refusal("not_an_article", f"not an article (namespace {namespace[:10]}), skipped", title, line)
    if not text.strip():
        return Refusal("empty", "the page has no text: use a pages-articles dump, and not a stub", title, line)
    heading = [Block("heading", title, 1)]
    return Raw(heading, text, "wikitext", title, key=page.findtext("id", "").strip() or title, line=line)


def parse_wikitext(text: str) -> Parsed:
    from corpusmill.readers.html_blocks import fragment_blocks
    from corpusmill.readers.wikitext import wikitext_to_html

    html, categories = wikitext_to_html(text)
    blocks = _without_empty_sections(list(_without_appendices(fragment_blocks(html))))
    return Parsed(blocks, fields={"categories": categories} if categories else {})


def _without_appendices(blocks: list[Block]) -> Iterator[Block]:
    """The sections that list sources and other pages."""
    level = 0
    for block in blocks:
        if block.kind == "heading" and (not level or block.level <= level):
            level = block.level if _APPENDIX.fullmatch(block.text) else 0
        if not level:
            yield block


def _without_empty_sections(blocks: list[Block]) -> list[Block]:
    """A section that held only templates or pictures leaves a bare heading."""
    kept: list[Block] = []
    for block in reversed(blocks):
        if block.kind != "heading" or (kept and (kept[-1].kind != "heading" or kept[-1].level > block.level)):
            kept.append(block)
    return kept[::-1]
