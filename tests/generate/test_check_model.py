"""The grounding check with its entailment model. The real one is fetched from the hub."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.generating import ROOT, document, pages, read_lines, run_stage, scripted_server, set_params, write_rows

from corpusmill.core import Block
from corpusmill.generate.check import check_grounding
from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.entailment import MODEL, REVISION, model
from corpusmill.generate.check.entailment.encoder import LAYERS, Encoder
from corpusmill.generate.check.entailment.pieces import load_tokenizer, read_pieces
from corpusmill.generate.check.entailment.windows import Window, windows
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.passage import Passage
from corpusmill.generate.llm import LlmParams

ROWS = list(map(json.loads, (ROOT / "benchmarks/grounding/calibration/free.jsonl").read_text("utf-8").splitlines()))
SOURCE = (
    "空调遥控器没反应的话，先抠出电池看看漏没漏液。还不行就拿手机摄像头对着它按，看不到红光就是坏了，得换一个，不收钱。"
)
FAITHFUL = (
    "# 空调遥控器故障\n\n遥控器失灵时，应先取出电池检查有无漏液。"
    "若经手机摄像头观察不到红光，即表明其已损坏，可免费更换。"
)
INVENTED = FAITHFUL.replace("可免费更换", "须付费更换")


@pytest.fixture
def server(workspace):
    """Its first draft holds an invention, and its second is faithful."""
    with scripted_server(lambda request: INVENTED if request["temperature"] < 0.5 else FAITHFUL) as server:
        write_rows("data/deduped", [document(SOURCE, [Block("paragraph", SOURCE)], "notes/a.txt", "article", "zh")])
        yield server


def windows_of(text, source):
    written, evidence = Evidence(text), Evidence(source)
    return list(windows(written, evidence, Alignment(Passage(written.clauses), Passage(evidence.clauses))))


def test_the_default_is_the_model_that_the_adapter_fits():
    assert LlmParams().check_model == MODEL


def test_windows_hold_each_clause_once_and_are_of_bounded_size():
    draw = random.Random(0)
    for _ in range(8):
        rows = draw.sample(ROWS, draw.choice([1, 3, 12]))
        text, source = ("\n\n".join(row[key] for row in rows) for key in ("rewrite", "source"))
        found = windows_of(text, source)
        quoted = [window.text[slice(*span)] for window in found for span in window.spans]
        assert quoted == [clause.text for clause in Evidence(text).clauses if clause.place != "code"]
        assert all(len(window.text) < 900 and len(window.source) < 1700 for window in found)


def test_a_window_takes_the_part_of_a_long_source_that_it_rests_on():
    others = [row["source"] for row in ROWS[:24]]
    [window] = windows_of(FAITHFUL, "\n\n".join([*others[:12], SOURCE, *others[12:]]))
    assert all(clause.text in window.source for clause in Evidence(SOURCE).clauses)


def test_the_encoder_agrees_with_the_transformers_library(check_model_folder):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    pieces = read_pieces(
        Window(SOURCE * 5, FAITHFUL, [], []), load_tokenizer(check_model_folder)
    )  # far enough for shared buckets
    bare = {"marks": np.zeros((4, 768)), "head.weight": np.eye(768), "head.bias": np.zeros(768)}
    ours = Encoder(check_model_folder / "model.safetensors", bare).scores(pieces)
    reference = transformers.AutoModel.from_pretrained(
        MODEL, revision=REVISION, dtype=torch.float32, num_hidden_layers=LAYERS
    )
    theirs = reference(torch.tensor(pieces.ids)[None]).last_hidden_state[0].detach().numpy()
    assert np.linalg.norm(ours - theirs) < 0.01 * np.linalg.norm(theirs)


def test_the_figures_on_free_rewrites_hold(check_model):
    """They fall if the windows or the pieces change and the adapter is not fitted again."""
    rows = ROWS[::18]
    refused = [row for row in rows if check_grounding(row["rewrite"], row["source"], model=check_model)]
    planted = ((row["rewrite"].replace(row["true"], row["planted"]), row["source"]) for row in rows)
    missed = [pair for pair in planted if not check_grounding(*pair, model=check_model)]
    assert len(refused) <= 0.12 * len(rows)
    assert len(missed) <= 0.08 * len(rows)


def test_the_model_can_clear_a_figure_only_if_the_source_has_its_number(check_model):
    source = "泳池早上测了水，pH7.4，正常。"
    assert check_grounding("泳池早间测得 pH 为7.4，属正常。", source)
    assert check_grounding("泳池早间测得 pH 为7.4，属正常。", source, model=check_model) == []
    for text in ("泳池早间测得 pH 为7.5，属正常。", "泳池早间测得水深7.4米，属正常。"):
        assert "invented_number" in [problem.reason for problem in check_grounding(text, source, model=check_model)]


def test_a_clause_too_long_to_read_is_left_to_the_judges(check_model):
    endless = "".join(random.Random(0).choices("甲乙丙丁戊己庚辛壬癸", k=1500))
    text = f"{endless}。馆内提供咖啡和免费停车位。"
    assert "馆内提供咖啡和免费停车位。" in [
        problem.detail for problem in check_grounding(text, SOURCE, model=check_model)
    ]


def test_the_wiki_uses_the_model_and_keeps_its_scores(server, check_model_folder, monkeypatch):
    set_params(llm=server.llm | {"check_model": MODEL})
    metrics = run_stage("wiki")
    assert (metrics["accepted"], metrics["retried"], metrics["check_model_missed"]) == (1, 1, 0)
    assert pages()[0]["article"] == FAITHFUL
    monkeypatch.delattr(Encoder, "scores")
    assert run_stage("wiki") == metrics


def test_without_the_hub_the_stage_warns_and_still_checks(server, tmp_path):
    server.script = lambda _: FAITHFUL.replace("可免费更换", "可免费更换。门店另提供咖啡和停车位")
    set_params(llm=server.llm | {"check_model": MODEL})
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    run = subprocess.run([sys.executable, "-P", ROOT / "stages/wiki.py"], env=offline, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("warning: the hub did not give")) == (0, 1)
    assert json.loads((tmp_path / "metrics/wiki.json").read_text())["check_model_missed"] == 1
    assert "unsupported" in read_lines("data/wiki/failed.jsonl")[0]["reasons"]


def test_a_download_onto_a_full_disk_stops_the_stage(server, monkeypatch, capsys):
    monkeypatch.setattr(model, "hf_hub_download", lambda *_, **__: Path("/dev/full").write_bytes(b"weights"))
    set_params(llm=server.llm | {"check_model": MODEL})
    with pytest.raises(SystemExit) as stop:
        run_stage("wiki")
    assert (stop.value.code, capsys.readouterr().err.splitlines()[-1]) == (
        1,
        "wiki: [Errno 28] No space left on device",
    )


@pytest.mark.parametrize(("content", "words"), [(None, "must be empty"), (b"junk", "damaged")])
def test_a_wrong_folder_stops_the_stage(server, workspace, capsys, content, words):
    (workspace / "copy").mkdir()
    for name in ("tokenizer.json", "model.safetensors") if content else ():
        (workspace / "copy" / name).write_bytes(content)
    set_params(llm=server.llm | {"check_model": "copy"})
    with pytest.raises(SystemExit) as stop:
        run_stage("wiki")
    assert stop.value.code == 2
    assert words in capsys.readouterr().err
