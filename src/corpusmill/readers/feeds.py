"""RSS and Atom feeds: one document for each entry."""

from collections.abc import Iterator
from html import escape
from urllib.parse import unquote
from xml.etree.ElementTree import Element, tostring

from corpusmill.core import Block
from corpusmill.readers.base import Raw, Refusal
from corpusmill.readers.xml_stream import XmlStream

_BODIES = ("content:encoded", "content", "description", "summary")


def read_entries(feed: XmlStream) -> Iterator[Raw | Refusal]:
    for line, entry in feed.elements("item", "entry"):
        children = {child.tag: child for child in reversed(entry)}
        title, url = _first_text(children, "title"), unquote(_link(entry))
        bodies = (_html(children[name], is_atom=feed.root == "feed") for name in _BODIES if name in children)
        fields = {"url": url, "date": _first_text(children, "pubDate", "published", "updated", "dc:date")}
        yield Raw(
            blocks=[Block("heading", title, 1)] if title else [],
            markup=next(filter(str.strip, bodies), ""),
            syntax="html_fragment",
            title=title,
            fields={name: value for name, value in fields.items() if value},
            key=unquote(_first_text(children, "guid", "id")) or url,
            line=line,
        )


def _first_text(children: dict[str, Element], *names: str) -> str:
    element = next((children[name] for name in names if name in children), None)
    if element is None:
        return ""
    text = "".join(element.itertext())
    if element.get("type") == "html":
        from corpusmill.readers.html_blocks import fragment_blocks

        text = " ".join(block.text for block in fragment_blocks(text))
    return " ".join(text.split())


def _link(entry: Element) -> str:
    links = (link for link in entry.findall("link") if link.get("rel", "alternate") == "alternate")
    return next((link.get("href") or link.text or "" for link in links), "").strip()


def _html(body: Element, is_atom: bool) -> str:
    """Atom says whether a body is markup. In RSS it always is."""
    text = body.text or ""
    if len(body):
        return escape(text) + "".join(tostring(child, encoding="unicode", method="html") for child in body)
    if is_atom and "html" not in body.get("type", "text"):
        return escape(text).replace("\n", "<br>")
    return text if "<" in text else text.replace("\n", "<br>")
