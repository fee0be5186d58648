import random

import numpy as np
import pytest
from datasketch import MinHash
from support.documents import sentence

from corpusmill.dedup.hashing import jaccard, minhash, ngrams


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
