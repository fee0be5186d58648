import random

import numpy as np
import pytest

from corpusmill.comparison.documents import Document, Group, Split
from corpusmill.comparison.ngrams import find_outliers, tokens, z_score
from corpusmill.comparison.projection import principal_components, project
from corpusmill.core import CorpusmillError, Executor, Record, make_id
from corpusmill.core.shards import encode_rows

WORDS = [first + second for first in ("ba", "ko", "mi", "tu", "ze") for second in ("lan", "rek", "sol", "vim", "dut")]


def documents(count, seed, words=WORDS, ending=""):
    draw = random.Random(seed)
    return [Document(f"{seed}/{n}.md", " ".join(draw.choices(words, k=80)) + ending) for n in range(count)]


def split_of(folder, gone=(), come=(), shared=()):
    def shard(name, members):
        records = [Record(make_id(one.source), one.text, {"source": one.source}) for one in members]
        (folder / name).write_bytes(encode_rows(records))
        return folder / name

    both = shard("shared", shared)
    groups = (Group(len(members), list(members)) for members in (gone, come, shared))
    return Split(*groups, [both, shard("gone", gone)], [both, shard("come", come)])


def outliers(folder, **groups):
    return find_outliers(Executor(folder / "jobs", "test"), split_of(folder, **groups))


def test_the_z_score_is_that_of_two_proportions():
    assert z_score(10, 100, 30, 100) == pytest.approx(0.2 / (0.2 * 0.8 * 0.02) ** 0.5)
    assert z_score(30, 100, 10, 100) == pytest.approx(-3.5355, abs=1e-4)
    assert z_score(0, 100, 0, 50) == z_score(100, 100, 50, 50) == 0


def test_no_n_gram_crosses_punctuation_a_number_or_a_mask():
    assert tokens("Call Us, 网关离线 42 [PHONE_MASKED]x") == ["call", "us", "|", "网关", "离线", "|", "x"]


def test_a_repeated_phrase_is_one_outlier_with_exact_counts(tmp_path):
    shared = documents(200, 0) + documents(2, 1, ending=". Claim your free prize today")
    come = documents(30, 2, ending=". Claim your free prize today. 欢迎关注公众号")
    rose, fell = outliers(tmp_path, come=come, shared=shared)
    assert [(one.before, one.after) for one in rose] == [(0, 30), (2, 32)]
    assert rose[0].text in "欢迎关注公众号"
    assert rose[1].text in "claim your free prize today"
    assert rose[0].source.startswith("2/")
    assert fell == []


def test_a_phrase_that_went_has_fallen(tmp_path):
    rose, [fallen] = outliers(tmp_path, gone=documents(30, 2, ending=". Read the article"), shared=documents(200, 0))
    assert (rose, fallen.text, fallen.before, fallen.after) == ([], "read the article", 30, 0)
    assert fallen.z < -3


@pytest.mark.parametrize("seed", range(1, 4))
def test_more_of_the_same_has_no_outliers(tmp_path, seed):
    assert outliers(tmp_path, come=documents(100, seed), shared=documents(200, 0)) == ([], [])


def test_words_that_new_text_only_dilutes_have_not_fallen(tmp_path):
    come = documents(300, 1, ["tea", "leaf", "kettle"])
    rose, fell = outliers(tmp_path, gone=documents(3, 2), come=come, shared=documents(100, 0))
    assert ({one.text for one in rose[:3]}, fell) == ({"tea", "leaf", "kettle"}, [])
    assert sum(" " in one.text for one in rose) == len(rose) - 3


def test_function_words_alone_are_not_listed(tmp_path):
    assert outliers(tmp_path, come=documents(30, 2, ending=". Of the. 的"), shared=documents(200, 0)) == ([], [])


def test_the_components_are_those_of_a_singular_value_decomposition():
    vectors = (np.random.default_rng(0).normal(size=(40, 90)) * np.geomspace(9, 0.1, 90)).astype(np.float32)
    left, singular, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    places, shares = principal_components(vectors)
    assert np.abs(places) == pytest.approx(np.abs(left * singular)[:, :2], abs=1e-2)
    assert shares == pytest.approx((singular**2 / (singular**2).sum())[:2], rel=1e-3)


def stands_apart(points):
    come, shared = ([point.x for point in points if point.group == group] for group in ("come", "shared"))
    return min(come) > max(shared) or max(come) < min(shared)


def test_a_new_topic_stands_apart_and_names_its_end_of_the_axis(tmp_path):
    topic = ["茶园", "采摘", "烘干", "香气"]
    points, axes = project(split_of(tmp_path, come=documents(5, 1, topic), shared=documents(50, 0)))
    assert stands_apart(points)
    assert set(axes[0].high) == set(topic)


@pytest.mark.parametrize("texts", [["one"], ["same"] * 3, ["123", "…"], ["a b", "c d"]])
def test_a_corpus_with_no_spread_is_still_drawn(tmp_path, texts):
    points, _ = project(split_of(tmp_path, shared=[Document("a.md", text) for text in texts]))
    assert [0 <= point.x <= 1 and point.y == 0.5 for point in points] == [True] * len(texts)


def test_embeddings_take_the_place_of_tf_idf(tmp_path):
    transformers = pytest.importorskip("transformers")
    transformers.set_seed(0)
    vocabulary = {word: place for place, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS])}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(tmp_path / "model")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(vocabulary), **sizes)
    transformers.BertModel(config).save_pretrained(tmp_path / "model")
    split = split_of(tmp_path, come=documents(4, 1, WORDS[:2]), shared=documents(12, 0, WORDS[2:]))
    embedded = project(split, str(tmp_path / "model"))
    assert stands_apart(embedded.points)
    assert embedded.points != project(split).points
    with pytest.raises(CorpusmillError, match=r"report\.embedding_model: cannot load"):
        project(split, str(tmp_path))
