"""The words that carry a text's meaning."""

import re
from functools import lru_cache
from pathlib import Path

from corpusmill.core.markers import MASK
from corpusmill.core.text import HAN, split_words

_FUNCTION_WORDS = frozenset(Path(__file__).with_name("function_words.txt").read_text("utf-8").split())
_SUFFIX = re.compile(r"(?<=[a-z]{3})(?:ies|ied|ing|ed|es|ly|(?<!s)s|e|y)$")
_PHRASE = re.compile(r"[^ \n，。？！：；、（）《》“”]+")
_LONGEST_REMEMBERED = 60  # characters, to bound the memory
# What is measured, and its unit, describe the topic and are not it: 评分是4分, 3小时.
_MEASURED = re.compile(rf"[{HAN}]{{2}}[是在为]?(?=\d[\d.]* ?[-分元])|(?<=\d) ?(?:个?小时|分钟|公里)|免费")
_TOPIC_TAGS = frozenset(("n", "nz", "vn", "eng"))
_VAGUE = "问题 时间 地方 东西 情况 时候 办法 原因 区别 建议 功能 服务 价格 有点 游玩 住宿 用餐 推荐 道菜 地址 电话 实际"
_VAGUE_NOUNS = frozenset(_VAGUE.split())


def content_words(text: str) -> list[str]:
    """In order, without function words or masks, in lower case and with English endings cut."""
    words: list[str] = []
    for phrase in phrases(text):
        words += _remembered_words(phrase) if len(phrase) <= _LONGEST_REMEMBERED else _words_of(phrase)
    return words


def has_content(text: str) -> bool:
    return any(map(_words_of, phrases(text)))


def phrases(text: str) -> list[str]:
    """Without masks, in lower case, and cut where no word reaches across. Phrases recur far more often than texts."""
    return _PHRASE.findall((MASK.sub(" ", text) if "[" in text else text).lower())


def _words_of(phrase: str) -> list[str]:
    words = split_words(phrase)
    return [_SUFFIX.sub("", word) if word.isascii() else word for word in words if word not in _FUNCTION_WORDS]


_remembered_words = lru_cache(8192)(_words_of)


def is_function_word(word: str) -> bool:
    return word in _FUNCTION_WORDS


@lru_cache(64)  # a question is read for its title and for its entry
def keywords(question: str) -> tuple[str, ...]:
    """The nouns of a question, its likeliest topic first: in Chinese that is the noun that follows the last 的."""
    import rjieba

    heads: list[str] = []
    others: list[str] = []
    previous = ""
    for word, tag in rjieba.tag(_MEASURED.sub(" ", MASK.sub(" ", question))):
        is_topic = tag in _TOPIC_TAGS and not _is_known(word)
        if is_topic and len(word) > (3 if word.isascii() else 1) and word[0].isalpha():
            (heads if previous == "的" else others).append(word)
        if previous != "的" or is_topic or not word.isalnum():
            previous = word
    return tuple(dict.fromkeys([*reversed(heads), *reversed(others)]))


def _is_known(word: str) -> bool:
    return word.lower() in _FUNCTION_WORDS or word in _VAGUE_NOUNS or word.endswith(("型", "式", "朋友"))
