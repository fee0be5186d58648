import random
from collections import Counter

import numpy as np
import pytest
from support.documents import metrics
from support.exports import export, field, left_out, page, talk, text, texts


def mixed(samples, pages=(), **mix):
    """The rows of pt_train, with nothing held out. Whatever the mix, no record may vanish and no id repeat."""
    rows = export(samples, pages, mix=mix, split={"val_share": 0})["pt_train"]
    kept, dropped = set(field(rows, "sample")), [drop.id for drop in left_out() if drop.reason == "not_in_mix"]
    assert sorted([*kept, *dropped]) == sorted([*(sample.id for sample in samples), *(one["id"] for one in pages)])
    assert (metrics("dataset")["kept"], metrics("dataset")["dropped"]) == (len(kept), len(dropped))
    assert len({row["id"] for row in rows}) == len(rows)
    assert max(Counter(field(rows, "sample")).values()) <= mix.get("max_repeats", 4)
    return rows


def domains(rows):
    return Counter(field(rows, "domain"))


def test_the_default_keeps_each_record_once_in_a_shuffled_order():
    rows = mixed(texts(a=50, b=50))
    assert domains(rows) == {"a": 50, "b": 50}
    assert set(domains(rows[:20])) == {"a", "b"}
    assert rows != mixed(texts(a=50, b=50), seed=1)


def test_weights_come_from_trust_domain_weight_and_difficulty():
    groups = {
        "trusted": ({"trust_score": 1.0}, 2.0),
        "doubted": ({"trust_score": 0.2}, 0.4),
        "topical": ({"trust_score": 1.0, "domain_weight": 0.5}, 3.0),
        "hard": ({"trust_score": 1.0, "difficulty_band": "hard"}, 2.4),
        "easy": ({"trust_score": 1.0, "difficulty_band": "easy"}, 1.6),
        "capped": ({"trust_score": 1.0, "domain_weight": 1.0, "difficulty_band": "hard"}, 4.0),
    }
    samples = [sample for name, (metadata, _) in groups.items() for sample in texts(metadata, **{name: 400})]
    counts = domains(mixed(samples, method="weights", weights={"scale": 2}))
    assert counts == {name: pytest.approx(400 * copies, abs=30) for name, (_, copies) in groups.items()}


@pytest.mark.parametrize("method", ["all", "weights"])
def test_new_records_change_neither_the_copies_nor_the_order_of_the_others(method):
    before, after = (mixed(texts(a=100, b=added), method=method, weights={"scale": 3}) for added in (0, 40))
    assert [row for row in after if row["metadata"]["domain"] == "a"] == before


def test_strata_sample_each_group_within_its_bounds():
    rows = mixed(
        texts(a=400, b=100, c=30, d=4), method="strata", strata={"share": 0.25, "min_rows": 10, "max_rows": 60}
    )
    assert domains(rows) == {"a": 60, "b": 25, "c": 10, "d": 4}
    assert metrics("dataset")["repeated_rows"] == 0


def test_strata_can_cross_two_facets():
    samples = texts({"language": "zh"}, a=40, b=40) + [text(f"a/en{n}.md", language="en") for n in range(20)]
    rows = mixed(samples, method="strata", by=["domain", "language"], strata={"share": 0.5, "min_rows": 0})
    groups = Counter(zip(field(rows, "domain"), field(rows, "language"), strict=True))
    assert groups == {("a", "zh"): 20, ("b", "zh"): 20, ("a", "en"): 10}


@pytest.mark.parametrize(
    ("mix", "wanted"),
    [
        ({}, {"a": 242, "b": 30}),  # 256^0.75 to 16^0.75 is 8 to 1
        ({"temperature": 1}, {"a": 256, "b": 16}),
        ({"temperature": 0, "max_repeats": 10}, {"a": 136, "b": 136}),
        ({"temperature": 0}, {"a": 136, "b": 64}),
    ],
)
def test_temperature_lifts_small_domains(mix, wanted):
    assert domains(mixed(texts(a=256, b=16), method="temperature", **mix)) == wanted


@pytest.mark.parametrize("seed", range(12))
def test_proportions_hold_within_any_stretch(seed):
    rng = random.Random(seed)
    shares = {name: rng.randint(1, 9) for name in "abcde"[: rng.randint(2, 5)]}
    samples = texts(unnamed=5, **{name: rng.randint(20, 150) for name in shares})
    order = np.array(field(mixed(samples, method="proportions", proportions=shares, seed=seed), "domain"))
    assert set(order) == set(shares)
    for name, share in shares.items():
        surplus = np.cumsum([0, *((order == name) - share / sum(shares.values()))])
        assert np.ptp(surplus) < 2.5  # the most that any stretch is off by, in rows


def test_proportions_can_be_of_characters():
    samples = [
        text(f"{f}/{n}.md", f"{f}{n:03}" + "字" * size) for f, size in (("a", 196), ("b", 16)) for n in range(200)
    ]
    rows = mixed(samples, method="proportions", proportions={"a": 1, "b": 1}, unit="chars")
    surplus = np.cumsum([len(row["text"]) * (1 if row["metadata"]["domain"] == "a" else -1) for row in rows])
    assert domains(rows) == {"a": 80, "b": 800}
    assert np.ptp(surplus) <= 220


def test_the_wiki_can_have_a_share_of_its_own():
    pages = [page(f"a/{n}.md", f"# 页面\n\n{text(f'page{n}').text}") for n in range(20)]
    rows = mixed(texts(a=80), pages, method="proportions", by=["origin"], proportions={"wiki": 0.4, "a": 0.6})
    assert Counter(field(rows, "kind")) == {"page": 40, "text": 60}


@pytest.mark.parametrize(
    ("mix", "code", "message"),
    [
        ({"method": "proportions", "proportions": {"c": 1}}, 2, "names 'c', but the domain groups are: a, b"),
        ({"method": "proportions"}, 2, "must give some groups a share"),
        ({"method": "weights", "weights": {"scale": 0}}, 1, "leaves no row to train on"),
        ({"method": "strata", "strata": {"max_rows": 5}}, 2, "at least min_rows"),
    ],
)
def test_a_mix_that_cannot_be_made_says_why(mix, code, message, capsys):
    with pytest.raises(SystemExit, match=str(code)):
        export(texts(a=5, b=5), mix=mix)
    assert message in capsys.readouterr().err


def test_proportions_that_empty_a_file_are_warned_of(capsys):
    mix = {"method": "proportions", "by": ["kind"], "proportions": {"text": 1}}
    export([*texts(a=5), *(talk(f"a/{n}.md") for n in range(5))], mix=mix)
    assert "warning: sft_train is empty" in capsys.readouterr().err


def test_a_group_that_is_all_held_out_is_warned_of(capsys):
    export(texts(a=1, b=1), mix={"method": "proportions", "proportions": {"a": 1, "b": 1}})
    assert "is held out for validation, so the others take its share" in capsys.readouterr().err
