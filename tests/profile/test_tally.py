import random
from collections import Counter

import pytest

from corpusmill.profile.candidates import Neighbours, find_candidates
from corpusmill.profile.tally import Tally


def test_memory_is_bounded_and_common_words_keep_their_counts():
    whole = Tally()
    for shard in range(50):
        whole.add(Tally(words={"common": 9} | {f"rare{shard}-{index}": 1 for index in range(30)}), capacity=20)
        assert len(whole.words) <= 40
    assert whole.words["common"] == 450


def test_neighbours_stay_a_bounded_and_fair_sample():
    seen = Neighbours(3000, "甲" * 400, "甲" * 400)
    seen.add(Neighbours(1000, "乙" * 400, "乙" * 400))
    assert (seen.count, Counter(seen.left)) == (4000, {"甲": 300, "乙": 100})


@pytest.mark.parametrize("seed", range(10))
def test_candidates_agree_with_a_plain_count(seed):
    tokens = ["\n", *random.Random(seed).choices(["苗", "床", "土", "的", "，", "x"], k=300), "\n"]
    sides = {}
    for length in (2, 3, 4):
        for start in range(1, len(tokens) - length):
            if set(run := tokens[start : start + length]) <= set("苗床土"):
                sides.setdefault("".join(run), []).append((tokens[start - 1], tokens[start + length]))
    found = {word: sorted(zip(n.left, n.right, strict=True)) for word, n in find_candidates(tokens).items()}
    assert found == {word: sorted(pairs) for word, pairs in sides.items() if len(pairs) >= 2}
