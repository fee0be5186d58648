"""The checker's features. Each runs from 0 to 1, is worse when higher, and names no subject."""

import re

import numpy as np

from corpusmill.core.text import ARTICLE_START
from corpusmill.quality.characters import garbled_shares
from corpusmill.quality.order import SENTENCE_WORDS, Sentences, order_gain
from corpusmill.quality.repeats import commonest_counts, repeat_counts, repeated_line_share
from corpusmill.quality.tokens import Array, Batch, Tokens, ratio

Signals = dict[str, Array]

_SURE_WORDS = 60  # from here on a passage is long enough to judge by its shares
_RUN_WORDS = 6
_COHESION_NATS = 0.5
_DOUBT_NATS = 3.0
_PROVISION = re.compile(rf"^(?:{ARTICLE_START.pattern}|（[一二三四五六七八九十]+）)", re.MULTILINE)


def _ramp(values: Array, fine: float, worst: float) -> Array:
    return np.clip((values - fine) / (worst - fine), 0, 1)


def measure_signals(batch: Batch) -> Signals:
    """Every signal but those that need a trained table."""
    signals = _garbling(batch) | _repetition(batch) | _grammar(batch) | _layout(batch) | _substance(batch)
    return _weighed(signals, batch)


def order_signals(batch: Batch, sentences: Sentences, affinities: Array) -> Signals:
    gain, words = order_gain(sentences, affinities) + _COHESION_NATS * sentences.cohesion, sentences.words
    # English shows more grammar in each word than Chinese does, and a short passage gets the benefit of the doubt.
    gain = gain * np.where(batch.chinese, 1, 0.75) + _DOUBT_NATS / np.maximum(words, 1)
    sure = np.sqrt(_ramp(words, 0, _SURE_WORDS)) * _ramp(ratio(words, batch.words), 0, 0.6)
    return {"disorder": sure * _ramp(gain, 0.36, 0.12), "no_order": sure * _ramp(gain, 0.2, -0.05)}


def _weighed(signals: Signals, batch: Batch) -> Signals:
    """What is measured on prose counts for less where a table or code is most of the passage."""
    prose = _ramp(ratio(batch.prose.total("word"), batch.words), 0.1, 0.8)
    whole = ("debris", "some_debris", "rare_han", "repeated_lines", "navigation", "thin")
    return {name: values if name in whole else values * prose for name, values in signals.items()}


def _garbling(batch: Batch) -> Signals:
    debris, rare_han = garbled_shares(batch.passages)
    return {
        "debris": _ramp(debris, 0.01, 0.15),
        "some_debris": _ramp(debris, 0.002, 0.03),
        "rare_han": _ramp(rare_han, 0.02, 0.2),
        "lone_han": _ramp(ratio(batch.prose.total("lone"), batch.prose.total("word") + 10), 0.15, 0.6),
    }


def _repetition(batch: Batch) -> Signals:
    prose = batch.prose
    word, content = prose.flag("word"), prose.flag("content")
    words, contents = prose.total(word), prose.total(content)
    phrases, looped = repeat_counts(prose, word, 8)
    _, overused = repeat_counts(prose, content, 1)
    # The longer a text, the more often it comes back to its words.
    usual = 0.15 + 0.35 * _ramp(contents, 20, 400)
    # A statute may not vary its terms, so repeating them is less of a sign there.
    free = np.array([1 if len(_PROVISION.findall(passage.prose)) < 2 else 0.6 for passage in batch.passages])
    stutter = word & (prose["key"] == np.roll(prose["key"], 1)) & ~prose.flag("literal")
    return {
        "repeated_phrases": _ramp(ratio(phrases, words), 0.3, 0.8),
        "looped_phrases": _ramp(ratio(looped, words), 0.15, 0.6),
        "overused_words": free * _ramp(ratio(overused, contents) - usual, 0, 0.5),
        "pushed_word": free * _ramp(ratio(commonest_counts(prose, content), words + 20), 0.07, 0.17),
        "stutter": _ramp(ratio(prose.total(stutter), words + 10), 0.03, 0.3),
        "repeated_lines": _ramp(repeated_line_share(list(batch.passages)), 0.4, 0.9),
    }


def _grammar(batch: Batch) -> Signals:
    prose, word = batch.prose, batch.prose.flag("word")
    plain = word & ~prose.flag("literal")
    words = prose.total(plain)
    sure = _ramp(words, 0, _SURE_WORDS)
    breaks = prose.flag("function") | prose.is_class("stop", "colon", "line", "number", "zh-d", "zh-q")
    run = np.cumsum(breaks)
    in_long_run = plain & ~breaks & (np.bincount(run, plain & ~breaks, 1)[run] > _RUN_WORDS)
    return {
        "few_function_words": sure * _ramp(ratio(prose.total("function"), words), 0.25, 0.03),
        "few_stops": sure * _ramp(ratio(prose.total(prose.is_class("stop", "colon")), words), 0.025, 0.0),
        "word_heaps": sure * _ramp(ratio(prose.total(in_long_run), words), 0.2, 0.9),
    }


def _in_fragment(prose: Tokens) -> Array:
    """For each token, whether its line is a label or a row of labels, and no sentence."""
    words, stops = prose.line_total(prose.flag("word")), prose.line_total(prose.is_class("stop"))
    glue = prose.line_total(prose.flag("function") | prose.is_class("comma"))
    bars = prose.line_total(prose.flag("bar") | prose.is_class("gap"))
    fragment: Array = (stops == 0) & ((words < SENTENCE_WORDS) | (glue * 6 < words)) | (bars * 4 > words)
    return fragment


def _layout(batch: Batch) -> Signals:
    prose, fragment = batch.prose, _in_fragment(batch.prose)
    words = prose.total("word")
    fragments = ratio(prose.total(fragment & prose.flag("word")), words)
    # A list of settings, amounts or names of functions is content; a menu has none of them.
    counter = prose.is_class("number") & np.roll(prose.is_class("open"), 1)  # as in "Hotels (12)"
    plain = _ramp(ratio(prose.total(fragment & prose.flag("literal") & ~counter), words), 0.4, 0.1)
    navigation = prose.total(fragment & prose.flag("navigation")) + batch.cells.total("navigation")
    return {
        "fragments": _ramp(fragments, 0.4, 1.0) * plain,
        "navigation": _ramp(ratio(navigation, batch.words + 5), 0.04, 0.3),
        "bars": _ramp(ratio(prose.total(prose.flag("bar") | prose.is_class("gap")), words), 0.08, 0.4),
    }


def _substance(batch: Batch) -> Signals:
    prose = batch.prose
    words, term = prose.total("word"), prose.flag("term") | prose.flag("literal")
    courtesy = ratio(prose.total("courtesy"), words)
    new_terms = prose.total(term) - repeat_counts(prose, prose.flag("term"), 1)[0]
    return {
        "courtesy": _ramp(courtesy, 0.04, 0.22),
        "few_terms": _ramp(ratio(new_terms, words), 0.25, 0.05),
        "personal": _ramp(ratio(prose.total("personal"), words), 0.04, 0.16),
        "no_facts": _ramp(ratio(prose.total("literal"), words), 0.02, 0) * _ramp(courtesy, 0.02, 0.1),
        "thin": _ramp(density(batch), 0.45, 0.2),
    }


def density(batch: Batch) -> Array:
    """The share of nouns, verbs and adjectives among the words. Numbers are on neither side."""
    numbers = sum(part.total(part.is_class("number", "zh-m")) for part in (batch.prose, batch.cells, batch.code))
    words = batch.words - numbers
    return np.where((words == 0) & (batch.words > 0), 1.0, ratio(batch.total("content"), words))
