"""Web pages, and HTML inside other formats."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag

from corpusmill.core import Block
from corpusmill.readers.base import Parsed, Raw, ReadParams
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.html_blocks import element_blocks, fragment_blocks
from corpusmill.readers.html_main import main_text
from corpusmill.readers.html_tree import parse_html

_FORUM_NAME = re.compile(r"论坛|論壇|社区|问答|\b(?:forums?|bbs|community)\b", re.IGNORECASE)
_FORUM_ADDRESS = re.compile(r"[/.](?:forums?|bbs|discuss|(?:show|view)?(?:thread|topic)s?|questions?)(?:[/.]|-\d)")
_FORUM_TYPE = re.compile(r"DiscussionForumPosting|QAPage")
_TITLE_BORDER = re.compile(r"[-_|·–—]")


def read_html(path: Path, params: ReadParams) -> Iterator[Raw]:
    yield Raw(markup=decode_text(path.read_bytes()), syntax="html")


def parse_page(html: str) -> Parsed:
    """A page's main text, with its title and, where it names one, its own address."""
    page = parse_html(html)
    marks = _marks(page)
    url = marks.get("canonical") or marks.get("og:url", "")
    main = main_text(page, is_forum=_says_forum(marks, url))
    blocks = [block for element in main.elements for block in element_blocks(element)]
    title = _title(page, marks, blocks)
    if ends := [end for end, block in enumerate(blocks, 1) if block.kind != "heading"]:
        del blocks[ends[-1] :]  # the headings of the teasers and comments that were left out
    if main.is_thread and title and blocks and blocks[0].text != title:  # the title is often the whole question
        blocks.insert(0, Block("heading", title, 1))
    return Parsed(blocks, title, {"url": unquote(url)} if url else {})


def parse_fragment(html: str) -> Parsed:
    return Parsed(fragment_blocks(html))


def _marks(page: BeautifulSoup) -> dict[str, str]:
    """What the page says about itself, by the name of each mark."""
    marks: dict[str, str] = {}
    types = []
    for element in (node for node in page.descendants if isinstance(node, Tag)):
        if element.name == "title" and element.parent and element.parent.name in ("head", "body"):
            marks.setdefault("title", " ".join(element.get_text().split()))
        elif element.name in ("meta", "link"):
            name = element.get("property") or element.get("name") or element.get("rel")
            marks.setdefault(str(name).lower(), str(element.get("content") or element.get("href") or "").strip())
        elif "itemtype" in element.attrs:
            types.append(str(element["itemtype"]))
    return marks | {"itemtype": " ".join(types)}


def _says_forum(marks: dict[str, str], url: str) -> bool:
    site = _TITLE_BORDER.split(marks.get("title", ""), maxsplit=1)[-1]
    return bool(_FORUM_NAME.search(site) or _FORUM_ADDRESS.search(url) or _FORUM_TYPE.search(marks["itemtype"]))


def _title(page: BeautifulSoup, marks: dict[str, str], blocks: list[Block]) -> str:
    """A heading that the window's title repeats is that title without the site's name."""
    window = marks.get("title") or marks.get("og:title", "")
    own = [block.text for block in blocks if block.kind == "heading" and block.level == 1][:1]
    shown = (" ".join(heading.get_text().split()) for heading in page.find_all(("h1", "h2"), limit=20))
    repeated = [text for text in (*own, *shown) if len(text) > 1 and window.startswith(text)]
    return max(repeated, key=len, default="") or "".join(own) or marks.get("og:title") or window
