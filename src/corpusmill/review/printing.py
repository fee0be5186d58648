"""Documents' text, made harmless to print."""

import json
import re

import msgspec

from corpusmill.review.words import shorten

_LINE_CHARS = 1500
# Control characters, and those that turn the direction of the text around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """One line that a terminal can only print."""
    return _UNSAFE.sub(lambda found: {"\n": "⏎", "\t": " "}.get(found[0], "\ufffd"), shorten(text, _LINE_CHARS))


def as_json(result: msgspec.Struct) -> str:
    """Chinese stays readable, and whatever a terminal would act on is escaped."""
    text = json.dumps(msgspec.to_builtins(result), ensure_ascii=False, indent=2)
    return _UNSAFE.sub(lambda found: found[0] if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def code_span(text: str) -> str:
    """In one, Markdown makes no link, mention or HTML. It may stand in a table."""
    return "`" + plain(text).replace("`", "'").replace("|", "¦") + "`"
