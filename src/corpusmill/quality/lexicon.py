"""What is known of a word out of context: its part of speech and its rarity. Nothing here depends on a corpus."""

import re
import tomllib
import zlib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from corpusmill.core.text import has_han
from corpusmill.segment.dictionary import jieba_file

LINE_END = "\n"
UNKNOWN_IDF = 11.95  # the median of jieba's table, which jieba too gives to words that it lacks
_RARE_IDF = 6.0  # above this are all but the thousand or so commonest words

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
_ROLES = {word: role for role, words in _WORDS["function"].items() for word in words.split()}
_COMMON = {word: tag for tag, words in _WORDS["common"].items() for word in words.split()}
_NAVIGATION = frozenset(_WORDS["junk"]["navigation"].split())
_COURTESY = frozenset(_WORDS["junk"]["courtesy"].split())
_SALES = frozenset(_WORDS["junk"]["sales"].split())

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
_ENDINGS = [
    (re.compile(pattern), tag)
    for pattern, tag in [
        (r"..ing$", "ving"),
        (r"..[^e]ed$", "vd"),
        (r"...ly$", "d"),
        (r"...(?:ous|ive|able|ible|ful|less|ic|al|ary)$", "a"),
        (r"..(?:ize|ise|ify|ate)$", "v"),
        (r"..[^sui]s$", "ns"),
    ]
]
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


class Token(NamedTuple):
    """Whole numbers only, so that a batch is arrays and its sums are exact. From `word` on, each is 0 or 1."""

    key: int  # the same for two tokens that count as a repeat
    word_class: int
    letters: int = 0
    idf: int = 0  # in hundredths; Chinese words only
    word: int = 0  # anything but punctuation and space
    han: int = 0
    function: int = 0
    content: int = 0  # a noun, a verb or an adjective
    term: int = 0  # a content word that is not an everyday one
    literal: int = 0  # a number or an identifier
    lone: int = 0  # a Han character that is part of no word and is seldom a word itself
    navigation: int = 0
    courtesy: int = 0
    sales: int = 0
    capital: int = 0
    bar: int = 0  # what stands between a menu's entries


@cache
def idf_table() -> dict[str, str]:
    """jieba's fixed table, unparsed."""
    cells = iter(jieba_file("analyse/idf.txt").read_text("utf-8").split())
    return dict(zip(cells, cells, strict=True))


def idf(word: str) -> float:
    return float(idf_table().get(word, UNKNOWN_IDF))


def describe(token: str) -> Token:
    word = token.lower()
    key = zlib.crc32(word.encode(errors="replace"))
    letters = len(token) if token.isalnum() else sum(map(str.isalnum, token))
    if not letters:
        word_class = CLASS_INDEX[_MARK_CLASSES.get(token[0], "symbol")]
        return Token(key, word_class, navigation=word in _NAVIGATION, bar=token in _BARS)
    if token[0].isascii() and token[0].isdigit():
        return Token(0, CLASS_INDEX["number"], word=1, letters=letters, literal=1)
    if token.isascii() and word not in _ROLES and not _PLAIN.fullmatch(token):
        return Token(key, CLASS_INDEX["code"], word=1, letters=letters, content=1, term=1, literal=1)
    han, function, courtesy = not token.isascii() and has_han(token), word in _ROLES, word in _COURTESY
    rarity = idf(word) if han and len(word) > 1 and not function else 0.0  # the table has no single characters
    tag, common = ("", True) if function else (_chinese_tag(word), rarity < _RARE_IDF) if han else _english_tag(token)
    content = tag in _CONTENT
    return Token(
        key,
        CLASS_INDEX[f"={word}" if function else f"zh-{tag}" if han else f"en-{tag}"],
        word=1,
        letters=letters,
        han=han,
        idf=round(rarity * 100),
        function=function,
        content=content,
        term=content and not common and not courtesy,
        lone=tag in ("lone", "n1"),
        navigation=word in _NAVIGATION,
        courtesy=courtesy,
        sales=word in _SALES,
        capital=token[0].isupper(),
    )


def _chinese_tag(word: str) -> str:
    import rjieba

    tag: str = rjieba.tag(word, False)[-1][1]
    if tag.startswith("n") and tag not in ("n", "ng"):
        tag = "name"
    elif tag != "vn":
        tag = _HAN_TAGS.get(tag[0], tag[0])
    if len(word) > 1:
        return tag if tag in _HAN_CLASSES else "n"
    if tag in ("n", "v"):
        return f"{tag}1"
    return tag if tag in _HAN_CLASSES and tag not in ("name", "idiom") else "lone"


def _english_tag(token: str) -> tuple[str, bool]:
    """The part of speech, and whether it is an everyday word."""
    word = token.lower()
    if word in _COMMON:
        return _COMMON[word], True
    if word.endswith("s") and (tag := _COMMON.get(word[:-1])) in ("n", "v"):
        return f"{tag}s", True
    tag = next((tag for ending, tag in _ENDINGS if ending.search(word)), "n")
    if tag in ("vd", "ving"):
        stem = word.removesuffix("ed").removesuffix("ing")
        return tag, stem in _COMMON or f"{stem}e" in _COMMON
    return "name" if token[0].isupper() else tag, False
