"""Report pages, read as a browser reads them."""

from html.parser import HTMLParser

from bs4 import BeautifulSoup

# Text that would act if any of it were taken for markup.
MARKUP = '</div><script>window.ran=1</script><img src=x onerror="window.ran=1"><b id=injected>&amp;'


def read_page(path):
    return BeautifulSoup(path.read_bytes(), "lxml")


def cells(element):
    """The text of each cell, by row."""
    return [[cell.get_text(" ", strip=True) for cell in row("td")] for row in element.select("tbody tr")]


def parsed(markup):
    """The opening tags with their attributes, and all the text."""
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(markup)
    parser.close()
    return tags, "".join(texts)
