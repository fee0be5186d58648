import random

import pytest
from support.documents import metrics
from support.exports import export, field, left_out, page, talk, text, texts


def sides(files):
    found = {}
    for name, rows in files.items():
        for source in field(rows, "source"):
            found.setdefault(source, set()).add(name.partition("_")[2])
    return found


def test_all_that_comes_of_a_document_is_on_one_side():
    sources = [f"a/{number}.md" for number in range(100)]
    samples = [make(source, name=name) for source in sources for make in (text, talk) for name in range(2)]
    samples += [talk(source, name="again", method="back_translation") for source in sources]
    pages = [page(source, f"# 页面\n\n{text(source, name='page').text}") for source in sources]
    files = export(samples, pages, split={"val_share": 0.3})
    assert sorted(map(len, sides(files).values())) == [1] * 100
    assert set(field(files["pt_val"], "kind")) == {"text", "page"}
    assert 20 <= metrics("dataset")["documents"]["val"] <= 40


@pytest.mark.parametrize("seed", range(4))
def test_no_document_changes_side_as_others_come_and_go(seed):
    rng, corpus, known = random.Random(seed), texts(a=400), {}
    for _ in range(4):
        chosen = rng.sample(corpus, rng.randint(100, 400))
        for source, side in sides(export(chosen, split={"val_share": 0.1, "seed": seed})).items():
            assert known.setdefault(source, side) == side
    assert {"val"} in known.values()


def test_a_larger_share_only_adds_to_validation_and_a_seed_changes_it():
    small, large, other = (
        set(field(export(texts(a=200), split=split)["pt_val"], "source"))
        for split in ({"val_share": 0.1}, {"val_share": 0.3}, {"val_share": 0.1, "seed": 1})
    )
    assert small < large
    assert small != other


@pytest.mark.parametrize(
    ("documents", "share", "train", "val", "lent"),
    [(5, 1e-9, 4, 1, 1), (5, 1 - 1e-9, 1, 4, 1), (1, 0.05, 1, 0, 0), (1, 1 - 1e-9, 1, 0, 0), (5, 0, 5, 0, 0)],
)
def test_a_small_corpus_lends_one_document(documents, share, train, val, lent):
    export(texts(a=documents), split={"val_share": share})
    assert metrics("dataset")["documents"] == {"train": train, "val": val}
    assert metrics("dataset")["lent_documents"] == lent


def test_a_validation_row_that_training_has_too_is_left_out():
    twins = [
        text(f"a/{n}.md", f"[SECTION: 文件{n}]\n同样的一段话，{' ' * n}出现在每份文件里。", "same") for n in range(20)
    ]
    files = export([*texts(a=20), *twins], split={"val_share": 0.5})
    assert not any("同样的一段话" in row["text"] for row in files["pt_val"])
    assert sorted(drop.source for drop in left_out()) == sorted(field(files["pt_val"], "source"))
    assert {drop.reason for drop in left_out()} == {"in_training"}
    assert {drop.detail["twin"] for drop in left_out()} <= {row["id"] for row in files["pt_train"]}


def test_validation_is_the_same_under_any_mix():
    mixes = {}, {"method": "weights", "seed": 3}, {"method": "proportions", "proportions": {"a": 1}}
    first, *others = (export(texts(a=80, b=80), mix=mix, split={"val_share": 0.2})["pt_val"] for mix in mixes)
    assert others == [first, first]
