"""From pyromark's stream of Markdown events to blocks."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

import pyromark

from corpusmill.core import Block, table_block
from corpusmill.core.text import join_wrapped
from corpusmill.readers.markdown_html import as_inline, has_structure, html_to_blocks, without_wrappers
from corpusmill.readers.markdown_inline import LINE_BREAK, Run, unwrapped
from corpusmill.readers.markdown_mend import FORMULA_LANGUAGE, OPTIONS, mended

Definitions = Callable[[], dict[str, Any]]

_HEADING_ANCHOR = re.compile(r"\{#([^{}]{0,200})\}$")
# Lines that only steer a site generator: `::: tip`, `{{< copyable >}}`, `{{#include x}}`, `[[toc]]`.
_DIRECTIVE = re.compile(
    r"^ {0,8}(?::{3,}[ \t]*[\w-]*[ \t]*(?P<title>.*)|\{\{(?:[<%#].*)?\}\}[ \t]*|\[\[?(?:toc|TOC)\]\]?|\[![A-Z]+\])$",
    re.MULTILINE,
)
_INCLUDE = re.compile(r"^[ \t]*\{\{ ?#\w*include .*\}\}[ \t]*\n?", re.MULTILINE)
_CALL_OUT = re.compile(r"\w{1,10}[:：]")
_LANGUAGE = re.compile(r"[\w+#.-]{0,30}")
_BREAKS = {"SoftBreak": "\n", "HardBreak": LINE_BREAK}


def markdown_blocks(text: str) -> list[Block]:
    return _Walker(partial(_definitions_in, text)).walk(text)


@lru_cache(1)
def _definitions_in(text: str) -> dict[str, Any]:
    return {name.lower(): link for name, link in pyromark.reference_definitions(text).items()}


class _Walker:
    """`definitions` gives the links that the whole document defines, for the Markdown inside its HTML."""

    def __init__(self, definitions: Definitions, inside_html: bool = False) -> None:
        self._definitions, self._inside_html = definitions, inside_html
        self._blocks: list[Block] = []
        self._run = Run()
        self._targets: list[tuple[int, str]] = []  # of each open link or image, after its first part
        self._quotes: list[int] = []  # the first block of each open quotation
        self._info = ""  # of the open code block
        self._numbers: list[int | None] = []  # of the next item of each open list
        self._label: str | None = None  # of the item that has no text yet
        self._formula: str | None = None
        self._rows: list[list[str]] = []
        self._table_links: list[str] = []

    def walk(self, text: str, options: pyromark.Options = OPTIONS) -> list[Block]:
        parts = self._run.parts
        resolve = self._defined_link if self._inside_html else None
        events: Iterable[Any] = pyromark.events(mended(text), options=options, broken_link_callback=resolve)
        for event in events:
            if type(event) is str:
                if event in _BREAKS:
                    parts.append(_BREAKS[event])
                else:
                    self._paragraphs()
                continue
            name, value = event.popitem()
            if name == "Text":
                parts.append(value)
            elif name == "End":
                if value == "Paragraph":
                    self._paragraphs()
                else:
                    self._end(value)
            elif name == "Start":
                if parts or value != "Paragraph":
                    self._start(value)
            elif name == "Code":
                parts.append(f"`` {value} ``" if "`" in value else f"`{value}`")
            elif name == "InlineMath" and "`" in value:  # as in $HOME and `$PATH`: these dollars are no formulas
                return _Walker(self._definitions, self._inside_html).walk(text, options ^ pyromark.Options.ENABLE_MATH)
            else:
                self._verbatim(name, value)
        return self._blocks

    def _defined_link(self, link: Any) -> tuple[str, str] | None:
        defined = self._definitions().get(link["reference"].lower())
        return (defined["dest"], "") if defined else None

    def _verbatim(self, name: str, text: str) -> None:
        parts = self._run.parts
        match name:
            case "InlineMath":
                parts.append(f"${text}$")
            case "DisplayMath":
                self._formula = text
                parts.append(f"$${text}$$")
            case "InlineHtml":
                self._run.tags.append(len(parts))
                parts.append(text)
            case "Html":
                parts.append(text)

    def _start(self, tag: Any) -> None:
        """`tag` is a name, or a dict from the name to its attributes."""
        if type(tag) is not str:
            tag, attributes = tag.popitem()
            if tag == "Link" or tag == "Image":
                self._targets.append((len(self._run.parts), attributes["dest_url"]))
                return
        elif tag == "Strong" or tag == "Emphasis":
            return
        if self._run.parts:  # a tight list's items have no paragraph around their text
            self._paragraphs()
        match tag:
            case "Item":
                number = self._numbers[-1]
                self._label, self._numbers[-1] = ("", None) if number is None else (f"{number}.", number + 1)
            case "CodeBlock":
                self._info = "" if attributes == "Indented" else attributes["Fenced"]
            case "List":
                self._numbers.append(attributes)
            case "TableHead" | "TableRow":
                self._rows.append([])
            case "BlockQuote":
                self._quotes.append(len(self._blocks))

    def _end(self, tag: Any) -> None:
        if type(tag) is not str:
            tag, attributes = tag.popitem()
        match tag:
            case "Item":
                self._paragraphs()
                self._label = None
            case "Link":
                self._run.end_link(*self._targets.pop())
            case "Heading":
                self._heading(int(attributes[1]))
            case "TableCell":
                text, links = self._run.take()
                self._rows[-1].append(unwrapped(text))
                self._table_links += links
            case "CodeBlock":
                self._code(self._info)
            case "List":
                self._numbers.pop()
            case "HtmlBlock":
                self._html()
            case "BlockQuote":
                self._join_call_out(self._quotes.pop())
            case "Table":
                self._table()
            case "Image":
                self._run.cut(self._targets.pop()[0])

    def _add(self, block: Block) -> None:
        self._label = None
        self._blocks.append(block)

    def _paragraph(self, text: str, links: tuple[str, ...]) -> None:
        """The first one in a list's item is that item."""
        label, self._label = self._label, None
        if label is None:
            self._blocks.append(Block("paragraph", text, links=links))
        else:
            self._blocks.append(Block("item", text.replace("\n", " "), len(self._numbers) - 1, label, links=links))

    def _paragraphs(self) -> None:
        source, links = self._run.take()
        if self._formula is not None:
            formula, self._formula = self._formula, None
            if source == f"$${formula}$$":
                self._add(Block("formula", formula.strip()))
                return
        if "[" not in source and "{" not in source and (":" not in source or ":::" not in source):
            if source and (text := unwrapped(source)):
                self._paragraph(text, links)
            return
        parts = list(filter(None, _DIRECTIVE.split(source)))
        body = max(parts, key=len, default="") if links else ""
        for part in parts:
            if text := unwrapped(part):
                self._paragraph(text, links if part is body else ())

    def _heading(self, level: int) -> None:
        source, links = self._run.take()
        text = unwrapped(source).replace("\n", " ")
        anchor = _HEADING_ANCHOR.search(text) if text.endswith("}") else None
        words, label = (text[: anchor.start()].rstrip(), anchor[1]) if anchor else (text, "")
        self._add(Block("heading", words, level, label, links=links))

    def _raw(self) -> str:
        text = "".join(self._run.parts)
        self._run.parts.clear()
        return text

    def _code(self, info: str) -> None:
        code = self._raw()
        code = (_INCLUDE.sub("", code) if "{{" in code else code).strip("\n")
        if info == FORMULA_LANGUAGE:
            self._add(Block("formula", code.strip()))
        elif code.strip():
            language = _LANGUAGE.match(info)
            self._add(Block("code", code, label=language[0] if language else ""))

    def _table(self) -> None:
        table = table_block(self._rows)
        table.links = tuple(self._table_links)
        self._rows, self._table_links = [], []
        self._add(table)

    def _join_call_out(self, start: int) -> None:
        """A call-out's label, such as 注意：, belongs to its first paragraph."""
        match self._blocks[start : start + 2]:
            case [Block("paragraph", label), Block("paragraph") as first] if _CALL_OUT.fullmatch(label):
                first.text = join_wrapped((label, first.text))
                del self._blocks[start]

    def _html(self) -> None:
        html = self._raw()
        if has_structure(html):
            blocks = html_to_blocks(html)
        else:  # a wrapper such as <div> or <details>, whose content is Markdown again
            inner = as_inline(html) if self._inside_html else without_wrappers(html)
            blocks = _Walker(self._definitions, inside_html=True).walk(inner) if inner.strip() else []
        for block in blocks:
            if block.kind == "paragraph" and self._label is not None:
                self._paragraph(block.text, block.links)
            else:
                self._add(block)
