import random
from math import log

import pytest

from corpusmill.core.metrics import flatten
from corpusmill.gates.drift import drift_metrics, kl_divergence


def profile(**distributions):
    return flatten(distributions, "profile.distributions.")


def test_the_divergence_is_that_of_the_new_version_from_the_base():
    expected = 0.5 * log(0.5 / 0.9) + 0.5 * log(0.5 / 0.1)
    assert kl_divergence({"zh": 5, "en": 5}, {"zh": 90, "en": 10}) == pytest.approx(expected, abs=0.005)


def test_it_is_never_negative_or_infinite_and_ignores_size():
    chance = random.Random(0)
    for _ in range(200):
        one, other = ({key: chance.randint(1, 50) for key in chance.sample("abcdef", 3)} for _ in range(2))
        assert -1e-12 < kl_divergence(one, other) < 10
        assert kl_divergence(one, {key: 7 * count for key, count in one.items()}) == pytest.approx(0, abs=1e-12)


def test_each_distribution_gets_its_own_metric():
    base = profile(languages={"zh": 100}, sources={"a": 50, "b.c": 50})
    drift = drift_metrics(profile(languages={"zh": 50, "en": 50}, sources={"a": 5, "b.c": 5}), base)
    assert drift["drift.languages"] > 3
    assert drift["drift.sources"] == 0


def test_a_word_that_slips_off_the_list_of_the_commonest_is_no_drift():
    base = profile(words={"网关": 500, "保修": 300, "_other": 1200})
    assert drift_metrics(profile(words={"网关": 500, "退款": 301, "_other": 1199}), base) == {"drift.words": 0}


def test_wholly_different_commonest_words_are_a_large_drift():
    english, chinese = (
        profile(words={f"{stem}{rank}": 10_000 // rank for rank in range(1, 101)} | {"_other": 50_000})
        for stem in ("word", "词")
    )
    assert drift_metrics(english, chinese)["drift.words"] > 0.5
    assert drift_metrics(english, english)["drift.words"] == 0
