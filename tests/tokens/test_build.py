import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from support.documents import metrics, write_params
from support.exports import DATASET, export, new_jobs, read_file, talk, text
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from corpusmill.core import Stage
from corpusmill.core.shards import encode_rows
from corpusmill.tokens import TokenizeParams, tokenize_dataset

TOKENIZER, TOKENS = Path("models/tokenizer"), Path("data/tokens")
WORDS = {
    "zh": ["数据", "管理办法", "第2024条", "，", "。", "[PHONE_MASKED]", "<h2>安装</h2>\n", "- [LIST]", "😀"],
    "en": ["the ", "pipeline ", "reads ", "2024", ".\r\n", "<CODE_START>sh\n\tmake  \n<CODE_END>", "</s>", "é"],
}


def corpus(size=60):
    rng, languages = random.Random(0), ["zh", "en"] * (size // 2)
    return [text(f"a/{n}.md", "".join(rng.choices(WORDS[one], k=60)), language=one) for n, one in enumerate(languages)]


def tokenize(sections=None, **params):
    write_params(tokenize={"enabled": True} | params, **(sections or {}))
    with Stage("tokenize", TokenizeParams) as stage:
        tokenize_dataset(stage, str(DATASET), str(TOKENIZER), str(TOKENS))
    return json.loads((TOKENS / "manifest.json").read_bytes())


def tokenizer():
    return Tokenizer.from_file(str(TOKENIZER / "tokenizer.json"))


def documents(manifest, name):
    entry = manifest["files"][name]
    tokens = np.memmap(TOKENS / entry["tokens_file"], manifest["dtype"], "r")
    offsets = np.memmap(TOKENS / entry["offsets_file"], manifest["offsets_dtype"], "r")
    assert (len(tokens), offsets[-1], len(offsets) - 1) == (entry["tokens"], entry["tokens"], entry["documents"])
    return [part.tolist() for part in np.split(tokens, offsets[1:-1].tolist())]


def written():
    return {path.name: path.read_bytes() for folder in (TOKENIZER, TOKENS) for path in folder.iterdir()}


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr("corpusmill.dataset.pieces._PIECE_BYTES", 3_000)


@pytest.fixture
def files():
    return export(corpus(), split={"val_share": 0.2})


def test_off_it_still_writes_its_outs():
    assert tokenize(enabled=False) == {"files": {}}
    assert any(TOKENIZER.iterdir())
    assert metrics("tokenize") == {"tokens": 0}


def test_the_arrays_decode_to_the_rows(files):
    manifest = tokenize()
    for name in ("pt_train", "pt_val"):
        rows = documents(manifest, name)
        assert all(ids.index(manifest["end_id"]) == len(ids) - 1 for ids in rows)
        assert [tokenizer().decode(ids) for ids in rows] == [row["text"] for row in files[name]]
        ratio = sum(len(ids) - 1 for ids in rows) / sum(len(row["text"]) for row in files[name])
        assert metrics("tokenize")["tokens_per_char"][name]["all"] == round(ratio, 4) < 1
        assert metrics("tokenize")["tokens_per_char"][name].keys() == {"all", "en", "zh"}


@pytest.mark.usefixtures("files")
def test_digits_are_split_and_markers_and_masks_are_whole():
    tokenize({"markers": {"list_item": "〔项〕"}, "clean": {"mask": {"patterns": {"staff_id": r"E\d+"}}}})
    whole = ["<h2>", "</h6>", "〔项〕", "<CODE_START>", "<CODE_END>", "[SECTION:", "[REF:", "[ID_CARD_MASKED]"]
    for token in (*whole, "[STAFF_ID_MASKED]", "管理", "办法"):
        assert len(tokenizer().encode(token).ids) == 1, token
    assert tokenizer().encode("2024").tokens == ["2", "0", "2", "4"]


def test_the_vocabulary_has_the_size_asked_for_and_spells_any_text():
    export([text(f"a/{n}.md") for n in range(200)])
    assert tokenize(vocab_size=700)["vocab_size"] == tokenizer().get_vocab_size() == 700
    rng = random.Random(0)
    for _ in range(100):
        unseen = "".join(
            chr(rng.choice([rng.randrange(0xD800), rng.randrange(0x10000, 0x30000), 32])) for _ in range(9)
        )
        assert tokenizer().decode(tokenizer().encode(unseen).ids) == unseen


def test_validation_text_shapes_no_token(files):
    tokenize()
    before = written()["tokenizer.json"]
    (DATASET / "pt_val.jsonl").write_bytes(encode_rows([files["pt_val"][0] | {"text": "独角兽，" * 500}]))
    tokenize()
    assert written()["tokenizer.json"] == before


def test_a_change_past_the_sample_redoes_one_piece_and_equals_a_cold_build(files, monkeypatch):
    tokenize(sample_chars=3000)
    files["pt_train"][-1]["text"] += "改"
    (DATASET / "pt_train.jsonl").write_bytes(encode_rows(files["pt_train"]))
    with new_jobs("tokenize") as ran:
        tokenize(sample_chars=3000)
    assert len(ran) == 1
    warm = written()
    shutil.rmtree(".corpusmill")
    monkeypatch.setenv("CORPUSMILL_WORKERS", "2")
    tokenize(sample_chars=3000)
    assert written() == warm


def test_transformers_loads_the_trained_tokenizer(files):
    transformers = pytest.importorskip("transformers")
    manifest = tokenize()
    loaded = transformers.AutoTokenizer.from_pretrained(TOKENIZER)
    assert [*loaded.encode(files["pt_train"][0]["text"]), loaded.eos_token_id] == documents(manifest, "pt_train")[0]


@pytest.fixture
def model():
    """A tokenizer with ids beyond 16 bits, which by itself would cut each text short and add a start token."""
    own = Tokenizer(models.WordLevel({"?": 0, "<s>": 1, "one": 2, "two": 70_000, "STOP": 70_001}, "?"))
    own.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    own.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    own.enable_truncation(2)
    Path("model").mkdir()
    own.save("model/tokenizer.json")
    Path("model/tokenizer_config.json").write_text(json.dumps({"eos_token": {"content": "STOP"}}))
    return "model"


def test_a_models_tokenizer(model):
    export([text("a/1.md", "one two one two")])
    manifest = tokenize(model=model)
    assert (manifest["dtype"], list(manifest["files"])) == ("<u4", ["pt_train"])
    assert documents(manifest, "pt_train") == [[2, 70_000, 2, 70_000, 70_001]]


def test_an_end_token_inside_the_text_is_warned_of(model, capsys):
    export([text("a/1.md", "one STOP two")])
    tokenize(model=model)
    assert metrics("tokenize")["inner_end_tokens"] == 1
    assert "add it to dataset.end_tokens" in capsys.readouterr().err


@pytest.mark.usefixtures("files")
def test_a_copy_of_the_trained_tokenizer_pins_it():
    rows = documents(tokenize(), "pt_train")
    shutil.copytree(TOKENIZER, "pinned")
    export(corpus(70), split={"val_share": 0.2})
    after = documents(tokenize(model="pinned"), "pt_train")
    assert len(read_file("pt_train")) == len(after) > len(rows)
    assert all(ids in after for ids in rows)


@pytest.mark.usefixtures("model", "files")
@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"model": "data"}, "must be a folder or a hub model with tokenizer.json"),
        ({"model": "model", "end_token": "END"}, "which is no token of model"),
        ({"model": "models/tokenizer"}, "which this stage replaces"),
    ],
)
def test_a_wrong_tokenizer_gets_one_line(params, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        tokenize(**params)
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_with_no_pre_training_text_it_says_so(capsys):
    export([talk("a/1.md")])
    with pytest.raises(SystemExit, match="1"):
        tokenize()
    assert "no text to tokenize" in capsys.readouterr().err
