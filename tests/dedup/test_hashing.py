import random

import numpy as np
import pytest
import xxhash
from datasketch import MinHash
from support.documents import sentence

from corpusmill.dedup.hashing import _kept_points, jaccard, minhash, ngrams
from corpusmill.dedup.spelling import Spellings


def test_a_texts_ngrams_do_not_depend_on_its_neighbours():
    texts = ["网关离线了吗", "", "……", "A b", "最后一段文字在这里"]
    hashes, starts = ngrams(texts)
    assert [own.tolist() for own in np.split(hashes, starts[1:])] == [ngrams([text])[0].tolist() for text in texts]


def test_case_space_and_punctuation_do_not_count():
    assert jaccard(["Reset the GATEWAY，然后重试。"], ["reset  the gateway, 然后重试"]) == 1


def test_minhash_is_as_accurate_as_datasketch():
    rng = random.Random(0)
    ours, theirs = [], []
    for _ in range(60):
        shared = sentence(rng, rng.randint(100, 900))
        pair = [shared + sentence(rng, 200) for _ in range(2)]
        truth = jaccard(pair[:1], pair[1:])
        first, second = minhash(*ngrams(pair))
        ours.append((first == second).mean() - truth)
        first, second = MinHash.bulk([[text[i : i + 5].encode() for i in range(len(text))] for text in pair])
        theirs.append(first.jaccard(second) - truth)
    assert np.mean(ours) == pytest.approx(0, abs=0.015)
    assert np.std(ours) < 1.4 * np.std(theirs)


def test_the_table_of_lower_case_agrees_with_python():
    rng = random.Random(0)
    plane = [chr(point) for point in range(0xFFFF) if not 0xD800 <= point < 0xE000]
    texts = ["".join(rng.choices("aZ İΣΑ中，\0𐐀😀\uffff", k=rng.randrange(6))) for _ in range(500)]
    for text in ("".join(char for char in plane if char not in "İΣ"), *texts):
        kept = [ord(char) for char in text.lower() if char.isalnum() or char == "\0" or char >= "\uffff"]
        assert _kept_points(text).tolist() == kept


def test_a_spelling_is_the_words_with_one_space_between():
    rng = random.Random(0)
    spaces = [char for char in map(chr, range(0x110000)) if char.isspace()]
    letters = ["a", "中", "。", "😀", "\0", "7", "0", "９", " ", "\n"]
    texts = ["".join(rng.choices([*letters, *rng.sample(spaces, 2)], k=rng.randrange(12))) for _ in range(3000)]
    spelt = [" ".join(text.split()).encode("utf-16-le") for text in texts]
    digits = ["".join(char for char in text if char in "07").encode() for text in texts]
    assert Spellings(texts).hashes() == list(map(xxhash.xxh3_64_intdigest, spelt))
    assert Spellings(texts).digit_hashes() == list(map(xxhash.xxh32_intdigest, digits))
