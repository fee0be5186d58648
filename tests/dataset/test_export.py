import contextlib
import json
import os
import random
import shutil
import tempfile
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest
import yaml
from support.documents import metrics
from support.exports import DATASET, export, field, left_out, new_jobs, page, talk, text, texts
from zstandard import decompress

from corpusmill.core import Markers
from corpusmill.dataset.text import CONTROL, content_key, end_token_pattern, escape_end_tokens, is_plain

NO_SPLIT = {"val_share": 0}
TURNS = "怎么退货？", "先提交申请。", "要多久？", "三天。"


def info():
    return json.loads((DATASET / "dataset_info.json").read_bytes())


def shape(value):
    if isinstance(value, dict):
        return tuple((key, shape(item)) for key, item in value.items())
    return type(value)


def test_sharegpt():
    (row,) = export([talk("a/1.md", *TURNS)], system="你是客服。")["sft_train"]
    assert row["conversations"] == [{"from": f, "value": v} for f, v in zip(["human", "gpt"] * 2, TURNS, strict=True)]
    assert row["system"] == "你是客服。"
    columns = {"messages": "conversations", "system": "system"}
    assert info() == {"sft_train": {"file_name": "sft_train.jsonl", "formatting": "sharegpt", "columns": columns}}


def test_alpaca_opens_with_a_row_that_shows_the_type_of_history():
    samples = [talk("a/long.md", *TURNS), *(talk(f"a/{n}.md") for n in range(30))]
    first, *rest = export(samples, format="alpaca", split=NO_SPLIT)["sft_train"]
    assert (first["history"], first["instruction"], first["input"], first["output"]) == (
        [list(TURNS[:2])],
        TURNS[2],
        "",
        TURNS[3],
    )
    assert [row["history"] for row in rest] == [[]] * 30
    assert set(info()["sft_train"]["columns"].values()) == first.keys() - {"id", "metadata"}


def test_a_samples_own_system_prompt_wins():
    sample = talk("a/1.md", "只说中文。", *TURNS[:2], roles=("system", "user", "assistant"))
    assert export([sample], system="你是客服。")["sft_train"][0]["system"] == "只说中文。"


def test_every_field_has_one_type_whatever_the_sample_knows():
    known = {"trust_score": 1, "domain_weight": 0, "quality": {"score": 1}, "pages": [1, 2], "key": 7}
    samples = [text("a/1.md", **known), text("2.md", key="x")]
    rows = export(samples, [page("2.md", "# 页面\n\n内容。")], split=NO_SPLIT)["pt_train"]
    (only,) = {shape(row) for row in rows}
    assert len(rows) == 3
    assert {kind for _, kind in dict(only)["metadata"]} == {str, float}


@pytest.mark.parametrize(
    ("source", "exported"),
    [
        ('eos = "</s>"', r'eos = "<\/s>"'),
        ("<|endoftext|><|im_end|>", r"<\|endoftext|><\|im_end|>"),
        ("<｜end▁of▁sentence｜>", r"<\｜end▁of▁sentence｜>"),
        ("a</\x00s>", r"a<\/s>"),
        ("a\r\nb\u2028c\x1b\x7f\td", "a\nb\nc\td"),
        ("x <|> y </span> a || b", "x <|> y </span> a || b"),
    ],
)
def test_end_tokens_are_escaped_and_control_characters_removed(source, exported):
    files = export([text("a/1.md", source), talk("a/1.md", "问", source)])
    assert files["pt_train"][0]["text"] == files["sft_train"][0]["conversations"][1]["value"] == exported
    assert metrics("dataset")["escaped_end_tokens"] == 2 * exported.count("\\")


@pytest.mark.parametrize("seed", range(3))
def test_no_mixture_of_fragments_gets_a_token_or_a_control_character_through(seed):
    rng, tokens = random.Random(seed), ["</s>", "###"]
    parts = ["<", "</", "s>", "|", "<|", "eot", "|>", "#", "##", "\\", "\x00", "\r", "\x85", "\u2029", "\n", '"', "字"]
    samples = [text(f"a\u2028/{n}.md", "文" + "".join(rng.choices(parts, k=40))) for n in range(200)]
    rows = export(samples, end_tokens=tokens, split=NO_SPLIT)["pt_train"]
    written = "\n".join(row["text"] for row in rows)
    assert len(rows) == 200
    assert not any(token in written for token in (*tokens, "<|eot|>"))
    assert {char for char in written if unicodedata.category(char) in ("Cc", "Zl", "Zp")} == {"\n"}
    assert escape_end_tokens(written, end_token_pattern(tokens)) == (written, 0)


def test_what_stays_out_is_in_the_ledger():
    unwanted = {
        "blank": text("a/blank.md", " \x00\n"),
        "bad_turns": talk("a/unanswered.md", *TURNS[:3]),
        "excluded_kind": text("a/meeting.md", kind="minutes"),
        "excluded_source": text("drafts/1.md"),
    }
    export([text("a/1.md"), *unwanted.values()], exclude_sources=["drafts"])
    assert {drop.reason: drop.id for drop in left_out()} == {reason: one.id for reason, one in unwanted.items()}
    assert [metrics("dataset")[name] for name in ("in", "kept", "dropped")] == [5, 1, 4]


def test_an_exclusion_that_matches_nothing_is_named(capsys):
    export([text("a/1.md"), text("hr/1.md")], exclude_sources=["data/raw/hr", "HR"])
    assert [drop.source for drop in left_out()] == ["hr/1.md"]
    warnings = [line for line in capsys.readouterr().err.splitlines() if "exclude_sources" in line]
    assert [line.split()[2] for line in warnings] == ["'HR'"]


def test_a_page_is_marked_as_a_chunk_is_and_can_be_switched_off():
    pages = [page("a/0.md", "# 页面\n\n- 一项\n\n```sh\nls\n```")]
    (row,) = (row for row in export(texts(a=1), pages)["pt_train"] if row["metadata"]["kind"] == "page")
    assert row["text"] == "[SECTION: 页面]\n<h1>页面</h1>\n\n- [LIST]一项\n\n<CODE_START>sh\nls\n<CODE_END>"
    assert field(export(texts(a=1), pages, wiki=False)["pt_train"], "kind") == ["text"]


def test_text_that_the_checker_refused_does_not_come_back_as_a_page():
    pages = [page(f"junk/{how}.md", f"# 页面\n\n{how}", method=how) for how in ("source", "fallback", "model")]
    rows = export(texts(a=1), pages, split=NO_SPLIT)["pt_train"]
    assert sorted(field(rows, "source")) == ["a/0.md", "junk/model.md"]
    assert [drop.reason for drop in left_out()] == ["low_quality_source"] * 2


@pytest.mark.parametrize(
    ("samples", "cause"), [([], "there are no samples"), (texts({"kind": "minutes"}, a=2), "(excluded_kind 2)")]
)
def test_an_empty_dataset_fails_and_says_why(samples, cause, capsys):
    with pytest.raises(SystemExit, match="1"):
        export(samples)
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("form", ["sharegpt", "alpaca"])
def test_parquet_holds_the_same_rows(form):
    files = export([*texts(a=9), talk("a/0.md", *TURNS), talk("a/1.md")], format=form, parquet=True, split=NO_SPLIT)
    assert {path.stem: pq.read_table(path).to_pylist() for path in DATASET.glob("*.parquet")} == {
        name: files[name] for name in ("pt_train", "sft_train")
    }
    assert info()["sft_train_parquet"] == info()["sft_train"] | {"file_name": "sft_train.parquet"}


def test_coverage_counts_good_samples_and_flags_thin_scenarios(capsys):
    rules = [{"match": "none", "scenario": "退款"}, {"match": "nil", "domain": "物流"}]
    samples = texts(a=50, b=49) + [text(f"b/poor{n}.md", grade="C") for n in range(9)]
    export(samples, sections={"sources": {"rules": rules}}, mix={"method": "weights", "weights": {"scale": 5}})
    assert metrics("dataset")["coverage"] == {"a": 50, "b": 49, "退款": 0, "物流": 0}
    assert metrics("dataset")["thin_scenarios"] == 3
    assert "scenarios with under 50 good samples: b 49, 物流 0, 退款 0" in capsys.readouterr().err
    assert "| a | 50 |  |\n| b | 49 | thin |" in (DATASET / "README.md").read_text("utf-8")


def test_the_card_has_sources_counts_and_params():
    export([*texts(a=3), text("<b>|[x](y)/1.md"), talk("a/0.md")], split=NO_SPLIT, system="```")
    card = (DATASET / "README.md").read_text("utf-8")
    assert "| a | 3 | 0 | 1 | 0 |" in card
    assert r"| \<b\>\|\[x\](y) | 1 | 0 | 0 | 0 |" in card
    assert yaml.safe_load(card.partition("````yaml\n")[2].rpartition("````")[0])["dataset"]["system"] == "```"


def test_datasets_loads_the_folder_by_its_card(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    files = export([*texts(a=40), *(talk(f"a/{n}.md") for n in range(40))], split={"val_share": 0.3})
    for stage in ("pt", "sft"):
        loaded = datasets.load_dataset(str(DATASET), stage, cache_dir=str(tmp_path / "loaded"))
        assert loaded["train"].to_list() == files[f"{stage}_train"]
        assert loaded["validation"].to_list() == files[f"{stage}_val"]


@pytest.mark.parametrize("form", ["sharegpt", "alpaca"])
def test_llama_factory_reads_every_file(form, tmp_path, monkeypatch):
    loader = pytest.importorskip("llamafactory.data.loader")
    from llamafactory.hparams import DataArguments

    monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False)
    export([text("a/1.md", "正文"), talk("a/1.md", *TURNS)], format=form, parquet=True, system="你是客服。")
    model = SimpleNamespace(cache_dir=str(tmp_path / "loaded"), hf_hub_token=None)
    training = SimpleNamespace(local_process_index=0, seed=0, dataloader_num_workers=0)
    for name in info():
        stage = name.partition("_")[0]
        (row,) = loader._get_merged_dataset([name], model, DataArguments(dataset_dir=str(DATASET)), training, stage)
        turns = tuple(turn["content"] for turn in row["_prompt"] + row["_response"])
        assert (turns, row["_system"]) == ((("正文",), "") if stage == "pt" else (TURNS, "你是客服。"))
    assert len(info()) == 4


def test_a_rebuild_redoes_one_shard_and_equals_a_cold_build(monkeypatch):
    samples, mix = texts(a=600, b=100), {"method": "weights", "weights": {"scale": 3}}
    export(samples)
    with new_jobs("dataset") as ran:
        export(samples, mix=mix, split={"val_share": 0.2}, parquet=True)
    assert len(ran) == 1  # the plan
    samples[300].text += "改"
    with new_jobs("dataset") as ran:
        export(samples, mix=mix)
    assert len(ran) == 2
    warm = {path.name: path.read_bytes() for path in DATASET.iterdir()}
    shutil.rmtree(".corpusmill")
    monkeypatch.setenv("CORPUSMILL_WORKERS", "2")
    monkeypatch.setattr("corpusmill.dataset.lines._BLOCK_BYTES", 10_000)
    export(samples, mix=mix)
    assert {path.name: path.read_bytes() for path in DATASET.iterdir()} == warm


def exported_files():
    return {path.name: path.read_bytes() for path in DATASET.glob("*_*.*") if path.suffix != ".json"}


def test_only_a_file_whose_lines_change_is_written_again():
    samples = [*texts(a=60), *(talk(f"b/{number}.md") for number in range(60))]
    export(samples, parquet=True)
    first = exported_files()
    for name in first:
        os.utime(DATASET / name, (1, 1))
    export(samples, parquet=True, mix={"seed": 7})
    kept = {name for name in first if (DATASET / name).stat().st_mtime == 1}
    assert kept == {"pt_val.jsonl", "pt_val.parquet", "sft_val.jsonl", "sft_val.parquet"}
    assert kept == {name for name, content in exported_files().items() if content == first[name]}


def test_an_edit_converts_only_its_own_file_to_parquet_again():
    samples = [*texts(a=60), *(talk(f"b/{number}.md") for number in range(60))]
    export(samples, parquet=True)
    first = {path: path.read_bytes() for path in DATASET.glob("*.parquet")}
    for path in first:
        os.utime(path, (1, 1))
    samples[0].text += "改"
    export(samples, parquet=True)
    written = {path for path in first if path.stat().st_mtime != 1}
    assert len(written) == 1
    assert written == {path for path, content in first.items() if path.read_bytes() != content}


def test_an_exported_file_that_was_edited_is_written_again_and_its_other_links_are_left_alone():
    samples, path = texts(a=60), DATASET / "pt_train.jsonl"
    export(samples, parquet=True)
    first, status = exported_files(), path.stat()
    edited = first[path.name].replace(b'"id"', b'"ID"')
    path.write_bytes(edited)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    os.link(path, "elsewhere")
    export(samples, parquet=True)
    assert exported_files() == first
    assert Path("elsewhere").read_bytes() == edited


def test_an_edit_unpacks_one_shard_and_copies_the_other_lines_from_the_earlier_files(monkeypatch):
    samples, unpacked = texts(a=600), []
    export(samples)
    samples[300].text += "改"
    monkeypatch.setattr("corpusmill.dataset.spool.decompress", lambda data: unpacked.append(data) or decompress(data))
    rows = export(samples)
    assert len(unpacked) == 1
    assert {row["text"] for file in rows.values() for row in file} == {sample.text for sample in samples}


@pytest.mark.parametrize("seed", range(4))
def test_files_patched_through_any_changes_equal_a_cold_builds(seed, monkeypatch, tmp_path):
    monkeypatch.setattr("corpusmill.dataset.lines._BLOCK_BYTES", 10_000)
    draw, samples = random.Random(seed), [*texts(a=100), *(talk(f"b/{number}.md") for number in range(100))]
    for sample in samples[::7]:
        sample.id = sample.id[:15]  # its copies' ids are longer
    params = {"mix": {"method": "weights", "weights": {"scale": 3}}} if seed % 2 else {}
    for step in range(8):
        samples.insert(draw.randrange(len(samples)), text(f"c/{step}.md"))
        del samples[draw.randrange(len(samples))]
        mix = {"method": "weights", "weights": {"scale": draw.choice([1, 3])}, "seed": draw.randrange(2)}
        params |= draw.choice([{}, {}, {"mix": mix}, {"split": {"val_share": draw.random() / 2}}, {"parquet": True}])
        export(samples, **params)
        patched = exported_files()
        with contextlib.chdir(tempfile.mkdtemp(dir=tmp_path)):
            export(samples, **params)
            assert exported_files() == patched


def test_plain_text_has_the_content_key_that_any_text_has():
    characters = list(map(chr, range(0x10000)))
    odd = [one for one in characters if CONTROL.match(one) or (one.isspace() and not one.isascii())]
    assert [one for one in characters if not is_plain(one)] == odd
    draw, marker = random.Random(0), Markers().pattern()
    for _ in range(200):
        texts = [
            "".join(draw.choices(["苗", "é", "𠀀", "a", " ", "\t", "\n", "<h1>", "[ID: 苗 1]"], k=9)) for _ in range(2)
        ]
        assert content_key(texts, marker, plain=True) == content_key(texts, marker)
