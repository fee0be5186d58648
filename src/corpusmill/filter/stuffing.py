"""The rule for keyword stuffing: a few words over and over, with little grammar between them."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from corpusmill.filter.characters import code_units
from corpusmill.filter.document import Document, Finding, above
from corpusmill.filter.params import FilterParams

_MIN_WORDS = 15
_WORDS_PER_USE = 50  # of a keyword, at most
_GRAMMAR_OF_A_LIST = 0.08  # function words that even a list of keywords has
_LONGEST_SENTENCE_BYTES = 600
_ALLOWANCE = 0.3  # statutes, abstracts and checklists repeat their terms too
_OBSESSION = 11, 0.2  # the uses and the share of one keyword past which there is no allowance
_FULL_STOP = re.compile(r"\.(?<=[a-z)]\.)(?:\s|$)")
_LATIN_WORD = re.compile("[a-z][a-z]+")
_GRAMMAR_HAN = (
    "的了是在和与或及为对把被将从向由以于而但并则也都就还不未无有应当可能会要请该其此这那我你您他们如若时后吗呢吧"
)
_GRAMMAR_WORDS = frozenset(
    b"the an of to and or is are was were be been that this these it its with as by on at from not can will "
    b"if when which you we they has have but should must may".split()
)
_LETTERS = frozenset(bytes([code]) for code in range(ord("a"), ord("z") + 1))
_LETTERS_OR_SPACE = bytes(code if bytes([code]) in _LETTERS else ord(" ") for code in range(256))
_IS_HAN, _IS_GRAMMAR_HAN = np.zeros((2, 0x10000), bool)
_IS_HAN[0x4E00:0xA000] = True
_IS_GRAMMAR_HAN[code_units(_GRAMMAR_HAN)] = True


class _Usage(NamedTuple):
    """Counts of words. In Chinese, two characters stand for one."""

    words: float
    keywords: float
    grammar: float
    top_keyword: int


def keyword_stuffing(document: Document, params: FilterParams) -> Finding | None:
    """The share of much-used words, less what grammar, sentences or a list's shape explain."""
    if document.kind in ("log", "dialogue") or document.has_data:
        return None
    sample, spans, limit = document.sample, document.record.spans, params.keyword_stuffing.max_share
    sentences = sample.count("。") + len(_FULL_STOP.findall(sample))
    has_sentences = sentences * _LONGEST_SENTENCE_BYTES >= len(sample.encode())
    is_list = [span.kind for span in spans].count("paragraph") * 2 < len(spans)
    min_uses = 4 if has_sentences or is_list else 3
    if document.census.han * 4 <= document.census.ascii:
        usage = _english_usage(document.lower_sample, min_uses)
    else:
        usage = _worst_chinese_usage(sample, min_uses)
        if usage.words and _stuffing(usage, has_sentences, is_list) <= limit:
            return None
        usage = _chinese_usage(sample, min_uses)
    if usage.words < _MIN_WORDS:
        return None
    return above(_stuffing(usage, has_sentences, is_list), limit, "keyword_stuffing.max_share")


def _stuffing(usage: _Usage, has_sentences: bool, is_list: bool) -> float:
    value = usage.keywords / usage.words
    obsessed = usage.top_keyword >= max(_OBSESSION[0], _OBSESSION[1] * usage.words)
    if is_list or not obsessed:
        value -= 2 * max(0.0, usage.grammar / usage.words - _GRAMMAR_OF_A_LIST)
        value -= _ALLOWANCE if has_sentences or is_list else 0
    return value


def _worst_chinese_usage(text: str, min_uses: int) -> _Usage:
    """No figure is better than in `_chinese_usage`. To count the pairs that repeat is quicker than to place them."""
    units = code_units(text)
    is_han = _IS_HAN.take(units)
    words = int(np.count_nonzero(is_han)) / 2
    lag = max(min_uses, int(words // _WORDS_PER_USE)) - 1
    pairs = np.ndarray(max(len(units) - 1, 0), np.uint32, units, 0, units.strides)[is_han[:-1] & is_han[1:]]
    pairs.sort()
    later_uses = pairs[lag:][pairs[lag:] == pairs[:-lag]].tolist()  # all of each keyword's but the first `lag`
    keywords = len(set(later_uses))
    return _Usage(words, len(later_uses) + lag * keywords, 0, len(later_uses) + lag - keywords + 1)


def _chinese_usage(text: str, min_uses: int) -> _Usage:
    units = code_units(text)
    is_han = _IS_HAN.take(units)
    words = int(np.count_nonzero(is_han)) / 2 + len(set(_LATIN_WORD.findall(text)))
    needed = max(min_uses, int(words // _WORDS_PER_USE))
    starts = (is_han[:-1] & is_han[1:]).nonzero()[0]
    pairs = (units[:-1].astype(np.uint32) << 16 | units[1:])[starts]
    order = pairs.argsort()
    ordered = pairs[order]
    edges = np.concatenate(([-1], (ordered[1:] != ordered[:-1]).nonzero()[0], [len(ordered) - 1]))
    uses = edges[1:] - edges[:-1]
    used = starts[order[(uses >= needed).repeat(uses)]]
    covered = np.zeros(len(units), bool)
    covered[used] = covered[used + 1] = True
    grammar = _IS_GRAMMAR_HAN[units] & ~covered
    return _Usage(words, int(np.count_nonzero(covered)) / 2, int(np.count_nonzero(grammar)) / 2, int(uses.max()))


def _english_usage(lower_text: str, min_uses: int) -> _Usage:
    uses = Counter(lower_text.encode().translate(_LETTERS_OR_SPACE).split())  # as `_LATIN_WORD`, in half the time
    for letter in _LETTERS.intersection(uses):
        uses.pop(letter)
    words = uses.total()
    grammar = sum(map(uses.pop, _GRAMMAR_WORDS.intersection(uses)))
    needed = max(min_uses, words // _WORDS_PER_USE)
    keywords = [count for count in uses.values() if count >= needed]
    return _Usage(words, sum(keywords), grammar, max(keywords, default=0))
