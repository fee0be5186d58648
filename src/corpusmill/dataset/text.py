"""Text as a trainer may be given it, and the key by which two rows count as the same."""

import re
from collections.abc import Iterable

import xxhash

# Python's `splitlines` takes the last three for line ends, and would cut a JSON line in two.
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_UNUSUAL = re.compile(f"{CONTROL.pattern[:-1]}\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_ASCII_SPACE = bytes(code for code in range(128) if chr(code).isspace())
_BARRED_TOKEN = r"<[|｜][\w▁]{1,40}[|｜]>"  # the control tokens of Qwen, Llama 3, GPT, DeepSeek and others


def is_plain(text: str) -> bool:
    """Whether it has no control character, and no space but ASCII's."""
    return _UNUSUAL.search(text) is None


def without_controls(text: str) -> str:
    return CONTROL.sub("", _LINE_BREAK.sub("\n", text)) if CONTROL.search(text) else text


def escape_line_ends(lines: bytes) -> bytes:
    """A file's name may hold them too, and must stay as it is. JSON can spell them out."""
    for character in "\x85\u2028\u2029":
        lines = lines.replace(character.encode(), b"\\u%04x" % ord(character))
    return lines


def end_token_pattern(end_tokens: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join([_BARRED_TOKEN, *map(re.escape, end_tokens)]))


def escape_end_tokens(text: str, pattern: re.Pattern[str]) -> tuple[str, int]:
    """A tokenizer would end the document at a literal `</s>`, but reads `<\\/s>` as text."""
    if not pattern.search(text):
        return text, 0
    return re.subn(f"(?={pattern.pattern})(?s:.)", r"\g<0>\\", text)  # by lookahead, as ### overlaps in ####


def hash_text(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode())


def content_key(texts: list[str], marker: re.Pattern[str], plain: bool = False) -> int:
    """Markers name a row's place in its own document, so copies in two documents differ in them.

    `plain` says that all of `texts` are known to be so.
    """
    text = marker.sub("", "\0".join(texts))
    if plain or text.isascii():  # the same bytes, without an object for each word
        return xxhash.xxh3_64_intdigest(text.encode().translate(None, _ASCII_SPACE))
    return hash_text("".join(text.split()))
