import argparse
import itertools
import json

import pytest

from corpusmill.clean import CleanParams, MaskParams, load_rules
from corpusmill.clean.document import clean_document
from corpusmill.cli import names
from corpusmill.core import Block, CorpusmillError, UsageError
from corpusmill.readers import Parsed


def train(folder, lines):
    (folder / "spans.jsonl").write_text("\n".join(lines), "utf-8")
    names.run(argparse.Namespace(files=[folder / "spans.jsonl"], output=folder / "names.crf"))


def examples(people):
    for person, city, opening in itertools.product(people, ("北京", "杭州", "成都"), ("昨天", "请通知", "")):
        text = f"{opening}{person}去{city}开会。"
        spans = [(text.index(person), len(person), "PER"), (text.index(city), 2, "address")]
        yield json.dumps({"text": text, "spans": [{"start": s, "end": s + n, "label": k} for s, n, k in spans]})


def rules_with(model, project):
    return load_rules(CleanParams(mask=MaskParams(model=model)), project)


def test_a_trained_crf_masks_unseen_names_in_prose(tmp_path):
    train(tmp_path, examples(["王小明", "李娜", "陈建国", "刘洋"]))
    rules = rules_with("names.crf", tmp_path)
    text = "昨天赵志强去南京开会。"
    blocks, _ = clean_document(Parsed([Block("paragraph", text * 40), Block("code", text)]), rules)
    assert [block.text for block in blocks] == ["昨天[NAME_MASKED]去[ADDRESS_MASKED]开会。" * 40, text]
    train(tmp_path, examples(["周敏"]))
    assert rules_with("names.crf", tmp_path) != rules


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"text": "a"}', '{"text": "a", "spans": [{"start": 0, "end": 5, "label": "name"}]}']
)
def test_a_bad_example_is_named(tmp_path, line):
    with pytest.raises(UsageError, match="line 2"):
        train(tmp_path, ["", line])


@pytest.mark.parametrize(("content", "message"), [(None, "missing"), (b"lCRF cut short", "no whole model")])
def test_a_bad_model_stops_the_run(tmp_path, content, message):
    if content:
        (tmp_path / "names.crf").write_bytes(content)
    with pytest.raises(CorpusmillError, match=message):
        rules_with("names.crf", tmp_path)


def test_a_token_classifier_is_loaded_from_a_folder(tmp_path):
    transformers = pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ada"]
    shape = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}
    config = transformers.BertConfig(vocab_size=len(words), id2label={0: "O", 1: "B-PER"}, **shape)
    model = transformers.BertForTokenClassification(config)
    model.classifier.bias.data[1] = 100  # every word is a name
    model.save_pretrained(tmp_path / "ner")
    transformers.BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(tmp_path / "ner")
    blocks, _ = clean_document(Parsed([Block("heading", "Ada", 1)]), rules_with("ner", tmp_path))
    assert blocks[0].text == "[NAME_MASKED]"
