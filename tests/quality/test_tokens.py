import random
import re
from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest

from corpusmill.quality import clumps, vocabulary
from corpusmill.quality.characters import garbled_shares
from corpusmill.quality.lexicon import CLASSES, describe
from corpusmill.quality.order import SCALE, Sentences, order_gain
from corpusmill.quality.repeats import phrase_repeats, repeat_counts
from corpusmill.quality.stretches import Stretches
from corpusmill.quality.tokens import Batch, Passage, first_places
from corpusmill.quality.vocabulary import split_tokens
from corpusmill.segment import cutting

PIECES = ["don", "'t", "’s", "The", "the", " ", "  ", "\t", "\n", ".", "/", "a1", "`x y`", "http://a.b", "é", "_", "-"]


def keys_of(tokens):
    return describe([token for token in tokens if token != " "])["key"].tolist()


@pytest.mark.parametrize("size", [0, 1, 5, 20_000])
def test_first_places_agree_with_a_dict(size):
    keys, firsts = np.random.default_rng(size).integers(0, size + 1, size, np.uint64) << np.uint64(40), {}
    assert first_places(keys).tolist() == [firsts.setdefault(key, place) for place, key in enumerate(keys.tolist())]


@pytest.mark.parametrize("capacity", [0, 1000])
def test_a_batch_holds_the_tokens_of_its_texts_whatever_is_remembered(capacity, monkeypatch):
    monkeypatch.setattr(vocabulary, "_CAPACITY", capacity)
    draw = random.Random(capacity)
    for _ in range(20):
        texts = ["".join(draw.choices(PIECES, k=draw.randint(0, 20))) for _ in range(5)]
        expected = [key for text in texts for key in keys_of(split_tokens(text, "en"))]
        assert Batch([Passage("en", text, "", "") for text in texts]).prose["key"].tolist() == expected


@pytest.mark.parametrize("length", [1, 2, 5])
def test_repeats_agree_with_a_plain_count(length):
    draw = random.Random(length)
    texts = [draw.choices(["bee", "hive", "wax", f"w{size}"], [9, 9, 3, 1], k=size) for size in range(0, 120, 4)]
    prose = Batch([Passage("en", " ".join(words), "", "") for words in texts]).prose
    runs = [Counter(zip(*(words[offset:] for offset in range(length)), strict=False)) for words in texts]
    expected = [[sum(max(uses - free, 0) for uses in each.values()) for each in runs] for free in (1, 2)]
    assert [counts.tolist() for counts in phrase_repeats(prose, length)] == expected
    if length == 1:
        assert [counts.tolist() for counts in repeat_counts(prose, "word")] == expected


@pytest.mark.parametrize("capacity", [0, 1000])
def test_chinese_texts_that_are_cut_together_keep_their_own_tokens(capacity, monkeypatch):
    monkeypatch.setattr(vocabulary, "_CAPACITY", capacity)
    monkeypatch.setattr(cutting, "_LEAST_CHARS", 1)
    draw, pieces = random.Random(capacity), ["蜜蜂", "養", "哈哈", "哈", "T恤", "a1", "。", "\r", "\n", "𠀀", "`x`"]
    for _ in range(20):
        texts = ["".join(draw.choices(pieces, k=draw.randint(0, 12))) for _ in range(5)]
        prose = Batch([Passage("zh", text, "", "") for text in texts]).prose
        expected = [keys_of(split_tokens(text, "zh")) for text in texts]
        assert [prose["key"][(prose.owner == n) & ~prose.is_class("gap")].tolist() for n in range(5)] == expected


def test_clumps_keep_their_tokens_when_they_are_long_or_share_a_slot(monkeypatch):
    monkeypatch.setattr(clumps, "_SLOT_BITS", 3)
    draw, pieces = random.Random(0), [*PIECES, *map(chr, range(128)), *["a" * 7, "a" * 8, " "] * 20]
    numbering = vocabulary.Vocabulary()
    for _ in range(100):
        texts = ["".join(draw.choices(pieces, k=draw.randint(0, 30))) for _ in range(5)]
        numbers, counts = numbering.number_texts((text, "en") for text in texts)
        expected = [split_tokens(text, "en") for text in texts]
        assert counts.tolist() == list(map(len, expected))
        assert numbering.rows()["key"][numbers].tolist() == [key for tokens in expected for key in keys_of(tokens)]


def test_code_is_its_words_and_the_ends_of_its_lines():
    draw, pieces = random.Random(0), [*PIECES, ";", "蜜蜂", "，", "─", "\r", "\x1c", "\xa0", "\ud800", "²"]
    texts = ["".join(draw.choices(pieces, k=draw.randint(1, 20))) for _ in range(200)]
    expected = keys_of([token for text in texts for token in re.findall(r"\w+|\n", f"{text}\n")])
    assert Batch([Passage("en", "", "", text) for text in texts]).code["key"].tolist() == expected


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 1000])
@pytest.mark.parametrize("kind", [bool, np.uint16])
def test_the_totals_of_stretches_agree_with_plain_sums(size, kind):
    draw = np.random.default_rng(size)
    values, bounds = draw.integers(0, 3, size).astype(kind), np.sort([0, size, *draw.integers(0, size + 1, 30)])
    assert Stretches(bounds).total(values).tolist() == [values[start:end].sum() for start, end in pairwise(bounds)]


@pytest.mark.parametrize("largest", [500, 32_000])
def test_order_gain_is_against_the_mean_over_all_pairs(largest):
    draw, words = random.Random(0), ["the", "of", "bees", "quickly", "is", "and", "flying", "12"]
    texts = [draw.choices(words, k=size) for size in (*range(5, 20), 600)]
    affinities = np.random.default_rng(0).integers(-largest, largest, (2, len(CLASSES), len(CLASSES)), np.int16)
    gains = order_gain(Sentences.of(Batch([Passage("en", " ".join(text), "", "") for text in texts])), affinities)
    for text, gain in zip(texts, gains, strict=True):
        classes = describe([*text, "\n"])["word_class"].tolist()
        found, all_pairs = (
            [affinities[0][pair] for pair in way] for way in (pairwise(classes), permutations(classes, 2))
        )
        assert gain == pytest.approx((np.mean(found) - np.mean(all_pairs)) / SCALE)


def test_debris_is_what_a_regex_over_every_character_finds():
    draw, characters = random.Random(0), "a ?Ãéç”Ђв\ufffd苗"
    texts = ["".join(draw.choices(characters, k=draw.randint(0, 30))) for _ in range(300)]
    pair = "(?:Ã[Ãéç”]|[éç][Ã”])"
    debris = re.compile(f"\ufffd|(?<=\\?\\?)\\?|(?={pair}).|.(?<={pair})|(?<=a)[Ђв]|[Ђв](?=a)|(?<=[Ђв])Ђ")
    shares, _ = garbled_shares(Batch([Passage("zh", text, "", "") for text in texts]))
    assert shares.tolist() == [len(debris.findall(text)) / (len(text) + 1) for text in texts]
