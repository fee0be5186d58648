import random
from collections import Counter

import numpy as np
import pytest

from corpusmill.quality import vocabulary
from corpusmill.quality.lexicon import describe
from corpusmill.quality.repeats import phrase_repeats, repeat_counts
from corpusmill.quality.tokens import Batch, Passage, first_places
from corpusmill.quality.vocabulary import split_tokens

PIECES = ["don", "'t", "’s", "The", "the", " ", "  ", "\t", "\n", ".", "/", "a1", "`x y`", "http://a.b", "é", "_", "-"]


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
        expected = [describe(token).key for text in texts for token in split_tokens(text, "en") if token != " "]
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
