"""Markdown files: their front matter, their blocks and their title."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from corpusmill.core import Block
from corpusmill.readers.base import Parsed, Raw, ReadParams
from corpusmill.readers.decoding import decode_text
from corpusmill.readers.markdown_blocks import markdown_blocks

_FRONT_MATTER = re.compile(r"\A\s{0,20}(---|\+\+\+)[ \t]*\n(.{0,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def read_markdown(path: Path, params: ReadParams) -> Iterator[Raw]:
    yield Raw(markup=decode_text(path.read_bytes()), syntax="markdown")


def parse_markdown(text: str) -> Parsed:
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    fields, body = _split_front_matter(text)
    blocks = markdown_blocks(body)
    title = fields.pop("title") if isinstance(fields.get("title"), str) else ""
    return Parsed(blocks, title or _title(blocks), fields)


def _title(blocks: list[Block]) -> str:
    """An h1 before any other heading, or an opening heading that everything else stands under."""
    headings = [block for block in blocks if block.kind == "heading"]
    if not headings:
        return ""
    first, *others = headings
    is_over_all = first is blocks[0] and all(other.level > first.level for other in others)
    return first.text if first.level == 1 or is_over_all else ""


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    import tomllib

    import yaml  # slow to load, and many corpora have no front matter

    try:
        if found[1] == "+++":
            fields = msgspec.to_builtins(tomllib.loads(found[2]))
        elif "*" in found[2] and yaml.AliasToken in map(type, yaml.scan(found[2], yaml.CBaseLoader)):
            fields = {"front_matter": found[2]}  # aliases can unfold into gigabytes
        else:
            fields = yaml.load(found[2], yaml.CBaseLoader)  # strings as written: version 1.10 is not 1.1
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        fields = {"front_matter": found[2]} if re.match(r"[\w-]+ ?[:=]", found[2]) else None
    return (fields, text[found.end() :]) if isinstance(fields, dict) else ({}, text)
