import json
import runpy
import shutil
import sys

import pytest
from support.quality import BEES, PIANOS, ROOT, chunk

from corpusmill.core import Drop, Record, read_folder
from corpusmill.core.shards import encode_rows
from corpusmill.quality import neural
from corpusmill.quality.checker import Checker

CHUNKS = [chunk(BEES), chunk(PIANOS, source="web/b.md"), chunk("Buy it now. " * 30, source="web/c.md")]


@pytest.fixture
def score(workspace, checker_file, monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "1")
    for folder in ("data/chunks", "data/lists", "models/checker"):
        (workspace / folder).mkdir(parents=True)
    shutil.copy(checker_file, "models/checker")
    (workspace / "data/chunks/a.jsonl").write_bytes(encode_rows(CHUNKS))
    (workspace / "data/lists/keywords.txt").write_text("蜂群\n", "utf-8")

    def run(**params):
        sources = {"rules": [{"match": "manuals", "trust": 0.95, "domain": "farming", "scenario": "howto"}]}
        (workspace / "params.yaml").write_text(json.dumps({"score": params, "sources": sources}))
        runpy.run_path(str(ROOT / "stages/score.py"), run_name="__main__")
        return list(read_folder("data/scored", Record)), list(read_folder("data/ledger/score", Drop))

    return run


def test_chunks_are_stamped_or_in_the_ledger(score, workspace):
    (bees, pianos), (drop,) = score()
    stamps = ("trust_score", "domain", "scenario")
    assert [bees.metadata[name] for name in stamps] == [0.95, "farming", "howto"]
    assert [pianos.metadata[name] for name in stamps] == [0.6, "web", "web"]
    assert bees.metadata["domain_weight"] > pianos.metadata["domain_weight"] == 0
    assert set(bees.metadata["quality"]) == {"score", "coherence", "density", "noise"}
    assert (bees.text, bees.spans) == (CHUNKS[0].text, CHUNKS[0].spans)
    assert (drop.id, drop.reason, drop.detail["param"]) == (CHUNKS[2].id, "low_quality", "score.min_score")
    assert drop.detail["value"] < drop.detail["limit"] == 0.7
    assert drop.detail["document"] == CHUNKS[2].metadata["document"]
    metrics = json.loads((workspace / "metrics/score.json").read_text())
    assert (metrics["in_by_source"], metrics["kept_by_source"]) == ({"manuals": 1, "web": 2}, {"manuals": 1, "web": 1})
    assert [sum(metrics[name].values()) for name in ("grades", "difficulty", "quality_histogram")] == [2, 2, 3]
    assert metrics["mean_quality"] == pytest.approx(sum(c.metadata["quality"]["score"] for c in (bees, pianos)) / 2)


def test_new_limits_measure_nothing_again(score, monkeypatch):
    score()
    monkeypatch.setattr(Checker, "load", lambda path: pytest.fail("measured again"))
    kept, _ = score(by_source={"web": {"min_score": 0}}, grade_a=5, grade_b=5, easy_below=20, hard_above=20)
    assert [(each.metadata["grade"], each.metadata["difficulty_band"]) for each in kept] == [("C", "easy")] * 3
    _, drops = score(min_score=0, min_density=1)
    assert [drop.reason for drop in drops] == ["low_density"] * 3


def test_an_option_without_torch_names_the_extra(score, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SystemExit):
        score(perplexity={"model": "any"})
    assert "score.perplexity.model needs the `train` extra" in capsys.readouterr().err


@pytest.fixture
def tiny_model(workspace):
    """Saves a real model with a window of 32 tokens. Its last layer is zero, so its answer is known."""
    transformers, tokenizers = pytest.importorskip("transformers"), pytest.importorskip("tokenizers")

    def save(kind, **config):
        core = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "a": 1, "the": 2, "it": 3}, "?"))
        core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        transformers.PreTrainedTokenizerFast(tokenizer_object=core).save_pretrained("tiny")
        shape = {"vocab_size": 4, "n_positions": 32, "n_embd": 8, "n_layer": 1, "n_head": 1}
        model = getattr(transformers, kind)(transformers.GPT2Config(**shape, **config))
        list(model.children())[-1].weight.data.zero_()
        model.save_pretrained("tiny")
        return "tiny"

    yield save
    neural.load_model.cache_clear()


def test_a_classifier_gives_the_score_in_the_checkers_place(score, tiny_model, capsys):
    model = tiny_model("GPT2ForSequenceClassification", id2label={0: "junk", 1: "fine"})
    kept, _ = score(classifier={"model": model, "label": "fine"}, min_score=0.5)
    assert [each.metadata["quality"]["score"] for each in kept] == [0.5] * 3
    with pytest.raises(SystemExit):
        score(classifier={"model": model, "label": "good"})
    assert "one of junk, fine" in capsys.readouterr().err


def test_perplexity_is_bounded_on_both_sides(score, tiny_model, capsys):
    model = tiny_model("GPT2LMHeadModel")
    assert [each.metadata["quality"]["perplexity"] for each in score(perplexity={"model": model})[0]] == [4, 4]
    assert score(perplexity={"model": model, "min": 5})[1][0].reason == "low_perplexity"
    assert score(perplexity={"model": model, "max": 3.5})[1][0].reason == "high_perplexity"
    with pytest.raises(SystemExit):
        score(classifier={"model": model})
    assert "was not trained for this task" in capsys.readouterr().err
