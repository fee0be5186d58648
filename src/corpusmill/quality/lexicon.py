"""What is known of a word out of context: its part of speech and its rarity. Nothing here depends on a corpus."""

import re
import tomllib
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress, repeat
from pathlib import Path

import numpy as np

from corpusmill.core.text import has_han
from corpusmill.quality.stretches import Array
from corpusmill.segment.rarity import idfs

LINE_END = "\n"
_RARE_IDF = 6.0  # above this are all but the thousand or so commonest words

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
_ROLES = {word: role for role, words in _WORDS["function"].items() for word in words.split()}
_COMMON = {word: tag for tag, words in _WORDS["common"].items() for word in words.split()}
_EVERYDAY = {f"{word}s": f"{tag}s" for word, tag in _COMMON.items() if tag in ("n", "v")} | _COMMON

_MARKS = {
    "。.!?！？": "stop",
    ",，": "comma",
    "、": "pause",
    ";；:：": "colon",
    "(（[【“《「": "open",
    ")）]】”》」": "close",
}
_MARK_CLASSES = {mark: name for marks, name in _MARKS.items() for mark in marks} | {LINE_END: "line", " ": "gap"}
_BARS = frozenset("|｜丨>»›‹·•/→★☆◆▪")
_HAN_TAGS = {"i": "idiom", "l": "idiom", "j": "n", "s": "f", "b": "a", "z": "a", "e": "y", "o": "y"}
_HAN_CLASSES = ("n", "name", "v", "vn", "a", "d", "m", "q", "r", "p", "c", "f", "t", "y", "idiom", "n1", "v1", "lone")
_ENDINGS = {
    "ving": ["..ing"],
    "vd": ["..[^e]ed"],
    "d": ["...ly"],
    "a": ["...(?:ic|al)", "...(?:ous|ive|ful|ary)", "...(?:able|ible|less)"],
    "v": ["..(?:ize|ise|ify|ate)"],
    "ns": ["..[^sui]s"],
}
# Matched at a word's end. The first group that fits is named after its part of speech.
_ENDING = re.compile("|".join(f"(?P<{tag}>(?<={')|(?<='.join(forms)}))" for tag, forms in _ENDINGS.items()))
_LATIN_CLASSES = ("n", "ns", "name", "v", "vs", "vd", "ving", "a", "d", "m")
_CONTENT = {"n", "ns", "name", "v", "vs", "vd", "ving", "vn", "a", "idiom", "n1", "v1", "lone"}
_PLAIN = re.compile(r"[^\W\d_][a-zà-ÿ']*|[A-Z]{2,}")

# A word's group is coarse. Its class is finer: each grammar word is a class of its own.
GROUPS = (
    *dict.fromkeys(_MARK_CLASSES.values()),
    *("symbol", "number", "code"),
    *(f"zh-{tag}" for tag in _HAN_CLASSES),
    *(f"en-{tag}" for tag in _LATIN_CLASSES),
    *_WORDS["function"],
)
CLASSES = (*GROUPS, *(f"={word}" for word in _ROLES))
GROUP_OF_CLASS = (*range(len(GROUPS)), *map(GROUPS.index, _ROLES.values()))
CLASS_INDEX = {name: index for index, name in enumerate(CLASSES)}

FIELDS = {  # whole numbers only, so that sums are exact
    "key": np.uint32,  # the same for two tokens that count as a repeat
    "word_class": np.uint16,
    "letters": np.uint32,
    "idf": np.uint16,  # in hundredths; Chinese words only
    "flags": np.uint16,
}
_FLAGS = (
    "word",  # anything but punctuation and space
    "han",
    "function",
    "content",  # a noun, a verb or an adjective
    "term",  # a content word that is not an everyday one
    "literal",  # a number or an identifier
    "lone",  # a Han character that is part of no word and is seldom a word itself
    "navigation",
    "courtesy",
    "sales",
    "capital",
    "bar",  # what stands between a menu's entries
)
FLAG_BITS = {flag: 1 << place for place, flag in enumerate(_FLAGS)}

_Kind = int  # a token's class, above the 16 bits of its flags


def _kind(word_class: str, **flags: bool) -> _Kind:
    return CLASS_INDEX[word_class] << 16 | sum(FLAG_BITS[flag] for flag, is_set in flags.items() if is_set)


def _junk_flags() -> dict[str, int]:
    flags: dict[str, int] = {}
    for flag, words in _WORDS["junk"].items():
        flags |= {word: flags.get(word, 0) | FLAG_BITS[flag] for word in words.split()}
    return flags


_JUNK_FLAGS = _junk_flags()
_NUMBER = _kind("number", word=True, literal=True)
_IDENTIFIER = _kind("code", word=True, content=True, term=True, literal=True)


def describe(tokens: Sequence[str]) -> dict[str, Array]:
    """Each of `FIELDS` for each token."""
    words = list(map(str.lower, tokens))
    letters = [len(token) if token.isalnum() else sum(map(str.isalnum, token)) for token in tokens]
    kinds = np.fromiter(map(_kind_of, tokens, words, letters), np.uint32)

    def has(flag: str) -> Array:
        return kinds & FLAG_BITS[flag] > 0

    ordinary = has("word") & ~has("literal")
    kinds |= np.fromiter(map(_JUNK_FLAGS.get, words, repeat(0)), np.uint32) * ordinary
    kinds |= np.array([token[0].isupper() for token in tokens], np.uint32) * FLAG_BITS["capital"] * ordinary
    rarity, rated = np.zeros(len(words)), has("han") & ~has("function") & (np.fromiter(map(len, words), int) > 1)
    rarity[rated] = idfs(list(compress(words, rated.tolist())))
    kinds[has("courtesy") | has("han") & (rarity < _RARE_IDF)] &= ~np.uint32(FLAG_BITS["term"])
    keys = np.array([zlib.crc32(word.encode("utf-8", "replace")) for word in words]) * (kinds != _NUMBER)
    columns = (keys, kinds >> 16, np.array(letters), np.rint(rarity * 100), kinds)
    return {field: column.astype(width) for (field, width), column in zip(FIELDS.items(), columns, strict=True)}


def _kind_of(token: str, word: str, letters: int) -> _Kind:
    """`word` is the token in lower case. Its lists, its capital and its rarity are left to `describe`."""
    if not letters:
        navigation = _JUNK_FLAGS.get(word, 0) & FLAG_BITS["navigation"]
        return _kind(_MARK_CLASSES.get(token[0], "symbol"), bar=token in _BARS) | navigation
    if "0" <= token[0] <= "9":
        return _NUMBER
    if word in _ROLES:
        return _kind(f"={word}", word=True, function=True, han=has_han(token))
    if token.isascii():
        return _english_kind(token, word) if _PLAIN.fullmatch(token) else _IDENTIFIER
    return (
        _chinese_kind(_tagger()(word, False)[-1][1], len(word) == 1) if has_han(token) else _english_kind(token, word)
    )


@cache
def _tagged(language: str, tag: str, everyday: bool) -> _Kind:
    content, lone = tag in _CONTENT, tag in ("lone", "n1")
    return _kind(
        f"{language}-{tag}", word=True, han=language == "zh", content=content, term=content and not everyday, lone=lone
    )


@cache
def _tagger() -> Callable[[str, bool], list[tuple[str, str]]]:
    import rjieba

    return rjieba.tag


@cache
def _chinese_kind(tag: str, single: bool) -> _Kind:
    """By jieba's tag, and by whether the word is one character."""
    if tag.startswith("n") and tag not in ("n", "ng"):
        tag = "name"
    elif tag != "vn":
        tag = _HAN_TAGS.get(tag[0], tag[0])
    if not single:
        tag = tag if tag in _HAN_CLASSES else "n"
    elif tag in ("n", "v"):
        tag = f"{tag}1"
    elif tag not in _HAN_CLASSES or tag in ("name", "idiom"):
        tag = "lone"
    return _tagged("zh", tag, False)


def _english_kind(token: str, word: str) -> _Kind:
    if word in _EVERYDAY:
        return _tagged("en", _EVERYDAY[word], True)
    tag = ending.lastgroup if (ending := _ENDING.match(word, len(word))) else "n"
    if tag in ("vd", "ving"):
        stem = word.removesuffix("ed").removesuffix("ing")
        return _tagged("en", tag, stem in _COMMON or f"{stem}e" in _COMMON)
    return _tagged("en", "name" if token[0].isupper() else tag, False)
