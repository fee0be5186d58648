"""From an HTML tree to blocks."""

from bs4 import BeautifulSoup

from corpusmill.core import Block


def fragment_blocks(html: str) -> list[Block]:
    """All the content of a piece of HTML, with no search for a main text."""
    soup = BeautifulSoup(html, "lxml")
    return [Block("paragraph", line.strip()) for line in soup.get_text().split("\n") if line.strip()]
