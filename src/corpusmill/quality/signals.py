"""The checker's features. Each runs from 0 to 1, is worse when higher, and names no subject."""

import re

import numpy as np

from corpusmill.core.text import ARTICLE_START
from corpusmill.quality.characters import garbled_shares
from corpusmill.quality.order import SENTENCE_WORDS, Sentences, order_gain
from corpusmill.quality.repeats import commonest_counts, phrase_repeats, repeat_counts, repeated_line_share
from corpusmill.quality.stretches import Array, Stretches
from corpusmill.quality.tokens import Batch, Tokens, ramp, ratio

Signals = dict[str, Array]

_SURE_WORDS = 60  # from here on a passage is long enough to judge by its shares
_RUN_WORDS = 6
_COHESION_NATS = 0.5
_DOUBT_NATS = 2.5
_KEYWORD_WORDS = 4
_OF_ALL_PARTS = ("debris", "some_debris", "rare_han", "repeated_lines", "navigation")
_PROVISION = re.compile(rf"\n(?:{ARTICLE_START.pattern}|（[一二三四五六七八九十]+）)")


def measure_signals(batch: Batch) -> Signals:
    """Every signal but those that need a trained table."""
    signals = _garbling(batch) | _repetition(batch) | _grammar(batch) | _layout(batch)
    return {name: values if name in _OF_ALL_PARTS else values * batch.prose_weight for name, values in signals.items()}


def order_signals(sentences: Sentences, affinities: Array) -> Signals:
    gain, words = order_gain(sentences, affinities) + _COHESION_NATS * sentences.cohesion, sentences.words
    # English shows more grammar in each word than Chinese does, and a short passage gets the benefit of the doubt.
    gain = gain * np.where(sentences.chinese, 1, 0.6) + _DOUBT_NATS / np.maximum(words, 1)
    long_enough = np.sqrt(ramp(words, np.where(sentences.chinese, 16, 8), _SURE_WORDS * 2 / 3))
    sure = long_enough * ramp(sentences.share, 0, 0.6)
    return {"disorder": sure * ramp(gain, 0.44, 0.2), "no_order": sure * ramp(gain, 0.28, 0.05)}


def _garbling(batch: Batch) -> Signals:
    debris, rare_han = garbled_shares(batch)
    # An encoder writes "?" for each character that it lacks.
    lost = ratio(
        np.array([p.prose.count("?") + p.prose.count("？") for p in batch.passages]), batch.prose.total("letters") + 50
    )
    debris = np.maximum(debris, (lost - 0.12) * batch.prose_weight)
    return {
        "debris": ramp(debris, 0.01, 0.15),
        "some_debris": ramp(debris, 0.002, 0.014),
        "rare_han": ramp(rare_han, 0.02, 0.2),
        "lone_han": ramp(ratio(batch.prose.total("lone"), batch.prose.total("word") + 10), 0.15, 0.6),
    }


def _repetition(batch: Batch) -> Signals:
    prose = batch.prose
    words, contents = prose.total("word"), prose.total("content")
    phrases, looped = phrase_repeats(prose, 8)
    _, overused = repeat_counts(prose, "content")
    # The longer a text, the more often it comes back to its words.
    usual = 0.15 + 0.35 * ramp(contents, 20, 400)
    # A statute may not vary its terms, so repeating them is less of a sign there.
    free = np.array([1 if len(_PROVISION.findall(f"\n{passage.prose}")) < 2 else 0.6 for passage in batch.passages])
    # Each counts at most twice: a text about prices says "price" often.
    sales = prose.total("sales") - repeat_counts(prose, "sales")[1]
    stutter = prose["word"] & (prose["key"] == np.roll(prose["key"], 1)) & ~prose["literal"]
    return {
        "repeated_phrases": ramp(ratio(phrases, words), 0.3, 0.8),
        "looped_phrases": ramp(ratio(looped, words), 0.15, 0.6),
        "overused_words": free * ramp(ratio(overused, contents) - usual, 0, 0.5),
        "pushed_word": free * ramp(ratio(commonest_counts(prose, "content"), words + 20), 0.07, 0.17),
        "sales_words": ramp(ratio(sales, words + 20), 0.035, 0.13),
        "stutter": ramp(ratio(prose.total(stutter), words + 10), 0.03, 0.3),
        "repeated_lines": ramp(repeated_line_share(list(batch.passages)), 0.4, 0.9),
    }


def _grammar(batch: Batch) -> Signals:
    prose, word = batch.prose, batch.prose["word"]
    plain = word & ~prose["literal"]
    words = prose.total(plain)
    sure = ramp(words, 0, _SURE_WORDS)
    breaks = prose["function"] | prose.is_class("stop", "colon", "line", "number", "zh-d", "zh-q")
    runs, unbroken = Stretches.closed_by(breaks), plain & ~breaks
    # Results, amounts and commands need no grammar.
    factless = ramp(
        ratio(prose.total("literal") + prose.total(prose.is_class("symbol") & ~prose["bar"]) // 3, prose.total("word")),
        0.25,
        0.1,
    )
    in_long_run = unbroken & runs.spread(runs.total(unbroken) > _RUN_WORDS)
    return {
        "few_function_words": factless * sure * ramp(ratio(prose.total("function"), words), 0.25, 0.03),
        "few_stops": sure * ramp(ratio(prose.total(prose.is_class("stop", "colon")), words), 0.025, 0.0),
        "word_heaps": sure * ramp(ratio(prose.total(in_long_run), words), 0.2, 0.9),
        "keyword_list": factless * ramp(ratio(_listed_words(prose), words + 2), 0.45, 0.85),
        "stray_capitals": ramp(ratio(_stray_capitals(prose), words + 20), 0.005, 0.05),
    }


def _listed_words(prose: Tokens) -> Array:
    """How many words are in bare phrases between two marks. Verse in single characters is not."""
    mark, bare = ~prose["word"], prose["word"] & ~prose["function"] & ~prose["literal"]
    # A phrase needs one and a half letters a word. One long word makes up for all the others.
    spare_letters = 2 * np.minimum(prose["letters"], 2 * _KEYWORD_WORDS).astype(np.int8) - 3
    # At each token: whether a phrase of `length` bare words ends there, and how many letters it has to spare.
    phrase, spare, closed = np.roll(mark, 1) & bare, spare_letters, np.roll(mark, -1)
    listed = np.zeros(prose.size, np.int64)
    for length in range(1, _KEYWORD_WORDS + 1):
        listed += length * prose.total(phrase & closed & (spare >= 0))
        phrase, spare = np.roll(phrase, 1) & bare, np.roll(spare, 1) + spare_letters
    return listed


def _stray_capitals(prose: Tokens) -> Array:
    """English sentences that open in lower case, if openers such as "The" stand inside others as well."""
    capital, latin = prose["capital"], prose["word"] & ~prose["han"] & ~prose["literal"]
    small = latin & ~capital
    inside = prose.total(capital & prose["function"] & (prose["letters"] > 1) & np.roll(small, 1))
    strays: Array = inside + np.minimum(inside, prose.total(small & np.roll(prose.is_class("stop"), 1)))
    return strays


def _in_fragment(prose: Tokens) -> Array:
    """For each token, whether its line is a label or a row of labels, and no sentence."""
    lines = prose.lines
    words, stops = lines.total(prose["word"]), lines.total(prose.is_class("stop"))
    glue = lines.total(prose["function"] | prose.is_class("comma"))
    bars = lines.total(prose["bar"] | prose.is_class("gap"))
    return lines.spread((stops == 0) & ((words < SENTENCE_WORDS) | (glue * 6 < words)) | (bars * 4 > words))


def _layout(batch: Batch) -> Signals:
    prose, fragment = batch.prose, _in_fragment(batch.prose)
    words = prose.total("word")
    fragments = ratio(prose.total(fragment & prose["word"]), words)
    # A list of settings, amounts or names of functions is content; a menu has none of them.
    counter = prose.is_class("number") & np.roll(prose.is_class("open"), 1)  # as in "May 2019 (12)"
    facts = fragment & prose["literal"] & prose.lines.spread(prose.lines.total(counter) == 0)
    plain = ramp(ratio(prose.total(facts), words), 0.4, 0.1)
    navigation = prose.total(fragment & prose["navigation"]) + batch.cells.total("navigation")
    # One short line is a headline or a remark.
    breaks = prose.total(prose["bar"] | prose.is_class("gap", "line"))
    several = np.maximum(ramp(breaks, 1, 4), ramp(words, 15, 35))
    return {
        "fragments": ramp(fragments, 0.4, 1.0) * plain * several,
        "navigation": ramp(ratio(navigation, batch.words + 5), 0.04, 0.3),
        "bars": ramp(ratio(prose.total(prose["bar"] | prose.is_class("gap")), words), 0.08, 0.4),
    }


def density(batch: Batch) -> Array:
    """The share of nouns, verbs and adjectives among the words. Numbers are on neither side."""
    numbers = sum(part.total(part.is_class("number", "zh-m")) for part in (batch.prose, batch.cells, batch.code))
    words = batch.words - numbers
    return np.where((words == 0) & (batch.words > 0), 1.0, ratio(batch.total("content"), words))
