"""Markdown: mistune finds the blocks, and `markdown_inline` takes the syntax out of their text."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import mistune
import msgspec
import yaml
from mistune.plugins.math import math, math_in_list, math_in_quote

from corpusmill.core import Block, table_block
from corpusmill.core.text import join_wrapped
from corpusmill.readers.base import Parsed, Raw, ReadParams
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.markdown_inline import Inline
from corpusmill.readers.markdown_tables import lenient_tables

Token = dict[str, Any]

_FRONT_MATTER = re.compile(r"\A\s{0,20}(---|\+\+\+)[ \t]*\n(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING_ANCHOR = re.compile(r"\{#([^{}]{0,200})\}$")
# Lines that only steer a site generator: `::: tip`, `{{< copyable >}}`, `{{#include x}}`, `[[toc]]`.
_DIRECTIVE = re.compile(
    r"^ {0,8}(?::{3,}[ \t]*[\w-]*[ \t]*(?P<title>.*)|\{\{[<%#].*\}\}[ \t]*|\[\[?(?:toc|TOC)\]\]?|\[![A-Z]+\])$",
    re.MULTILINE,
)
_INCLUDE = re.compile(r"^[ \t]*\{\{ ?#\w*include .*\}\}[ \t]*\n?", re.MULTILINE)
_FOOTNOTE = r"^ {0,3}\[\^[\w-]{1,40}\]:(?P<footnote_text>.*)$"
_CALL_OUT = re.compile(r"\w{1,10}[:：]")
_LANGUAGE = re.compile(r"[\w+#.-]{0,30}")
_HTML_STRUCTURE = re.compile(r"<(?:table|ul|ol|dl|pre|h[1-6]|script|style|svg|figure)\b", re.IGNORECASE)


def read_markdown(path: Path, params: ReadParams) -> Iterator[Raw]:
    yield Raw(markup=decode_text(path.read_bytes()), syntax="markdown")


def parse_markdown(text: str) -> Parsed:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    fields, body = _split_front_matter(text)
    blocks = _blocks(body, {"ref_links": {}})
    title = fields.pop("title") if isinstance(fields.get("title"), str) else ""
    return Parsed(blocks, title or _title(blocks), fields)


def _title(blocks: list[Block]) -> str:
    """The first h1, or an opening heading that everything else stands under."""
    headings = [block for block in blocks if block.kind == "heading"]
    if headings and headings[0] is blocks[0] and all(other.level > blocks[0].level for other in headings[1:]):
        return blocks[0].text
    return next((heading.text for heading in headings if heading.level == 1), "")


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        if found[1] == "+++":
            fields = msgspec.to_builtins(tomllib.loads(found[2]))
        elif any(isinstance(token, yaml.AliasToken) for token in yaml.scan(found[2], yaml.CBaseLoader)):
            fields = {"front_matter": found[2]}  # aliases can unfold into gigabytes
        else:
            fields = yaml.load(found[2], yaml.CBaseLoader)  # strings as written: version 1.10 is not 1.1
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        fields = {"front_matter": found[2]} if re.match(r"[\w-]+ ?[:=]", found[2]) else None
    return (fields, text[found.end() :]) if isinstance(fields, dict) else ({}, text)


@cache
def _parser() -> mistune.Markdown:
    markdown = mistune.Markdown(plugins=[lenient_tables, math, math_in_list, math_in_quote])
    markdown.block.register("footnote", _FOOTNOTE, _parse_footnote, before="ref_link")
    return markdown


def _parse_footnote(parser: mistune.BlockParser, found: re.Match[str], state: mistune.BlockState) -> int:
    """A note without a space in it, as Chinese ones are, would pass for a link's definition and vanish."""
    state.append_token({"type": "paragraph", "text": found["footnote_text"] + "\n"})
    return found.end() + 1


def _blocks(text: str, env: dict[str, Any], inside_html: bool = False) -> list[Block]:
    parser = _parser().block
    state = parser.state_cls()
    state.env = env
    state.process(text + "\n")
    parser.parse(state)
    return list(_Walker(env, inside_html).walk(state.tokens, 0))


class _Walker:
    def __init__(self, env: dict[str, Any], inside_html: bool) -> None:
        self._env, self._inside_html = env, inside_html
        self._inline = Inline(env)

    def walk(self, tokens: list[Token], depth: int) -> Iterator[Block]:
        for token in tokens:
            match token["type"]:
                case "heading":
                    yield self._heading(token)
                case "paragraph" | "block_text":
                    yield from self._paragraphs(token["text"])
                case "block_code":
                    yield from _code(token)
                case "block_math":
                    yield Block("formula", token["raw"].strip())
                case "block_quote":
                    yield from _with_label_joined(list(self.walk(token["children"], depth)))
                case "list":
                    yield from self._items(token, depth)
                case "table":
                    yield self._table(token["rows"])
                case "block_html":
                    yield from self._html(token["raw"])

    def _heading(self, token: Token) -> Block:
        anchor = _HEADING_ANCHOR.search(token["text"])
        text, links = self._inline.plain(token["text"][: anchor.start()] if anchor else token["text"])
        return Block(
            "heading", text.replace("\n", " "), token["attrs"]["level"], anchor[1] if anchor else "", links=links
        )

    def _paragraphs(self, source: str) -> Iterator[Block]:
        for part in _DIRECTIVE.split(source) if _DIRECTIVE.search(source) else [source]:
            text, links = self._inline.plain(part or "")
            if text:
                yield Block("paragraph", text, links=links)

    def _items(self, token: Token, depth: int) -> Iterator[Block]:
        for number, item in enumerate(token["children"], token["attrs"].get("start", 1)):
            blocks = list(self.walk(item["children"], depth + 1))
            if blocks and blocks[0].kind == "paragraph":
                label = f"{number}." if token["attrs"]["ordered"] else ""
                blocks[0] = Block("item", blocks[0].text.replace("\n", " "), depth, label, links=blocks[0].links)
            yield from blocks

    def _table(self, rows: list[list[str]]) -> Block:
        cells = [[self._inline.plain(cell) for cell in row] for row in rows]
        table = table_block([[text for text, _ in row] for row in cells])
        table.links = tuple(link for row in cells for _, links in row for link in links)
        return table

    def _html(self, html: str) -> Iterator[Block]:
        from corpusmill.readers.markdown_html import html_to_blocks, without_wrappers

        if _HTML_STRUCTURE.search(html):
            yield from html_to_blocks(html)
        elif self._inside_html:
            yield from self._paragraphs(html)
        else:  # a wrapper such as <div> or <details>, whose content is Markdown again
            yield from _blocks(without_wrappers(html), self._env, inside_html=True)


def _with_label_joined(quote: list[Block]) -> list[Block]:
    """A call-out's label, such as 注意：, belongs to its first paragraph."""
    if len(quote) > 1 and quote[0].kind == quote[1].kind == "paragraph" and _CALL_OUT.fullmatch(quote[0].text):
        quote[1].text = join_wrapped((quote[0].text, quote[1].text))
        return quote[1:]
    return quote


def _code(token: Token) -> Iterator[Block]:
    code = _INCLUDE.sub("", token["raw"]).strip("\n")
    if code.strip():
        language = _LANGUAGE.match(token.get("attrs", {}).get("info", ""))
        yield Block("code", code, label=language[0] if language else "")
