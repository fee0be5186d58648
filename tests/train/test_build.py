"""The real LLaMA-Factory on a tiny model. Starting it takes most of the time, so each test asks much of few runs."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.projects import REPOSITORY
from support.training import BASE, DATASET, TUNED, evaluate, read_json, set_run, tracked, train

from corpusmill.core import Markers

WORK = Path(".corpusmill/train/x")


def load(folder):
    from peft import AutoPeftModelForCausalLM
    from transformers import AutoModelForCausalLM

    loader = AutoPeftModelForCausalLM if (folder / "adapter_config.json").exists() else AutoModelForCausalLM
    return loader.from_pretrained(folder).eval().requires_grad_(False)


def logits(folder):
    import torch

    return load(folder)(torch.arange(2, 40)[None]).logits


def fails(capsys, code=1):
    with pytest.raises(SystemExit) as ended:
        train()
    assert ended.value.code == code
    return capsys.readouterr().err.splitlines()[-1]


def test_registered_markers_are_trained_and_saved(tiny):
    from safetensors.torch import load_file
    from transformers import AutoTokenizer

    set_run({"stage": "pt", "max_steps": 30, "register_markers": True}, {"stage": "sft", "max_steps": 4})
    assert train()["result"] == "model"

    tokenizer, model = AutoTokenizer.from_pretrained(TUNED), load(TUNED)
    ids = {marker: tokenizer.encode(marker) for marker in Markers().tokens()}
    assert {len(one) for one in ids.values()} == {1}
    [seen], [unseen], [other_unseen] = ids["[LIST]"], ids["<h5>"], ids["<h6>"]
    assert seen >= load(BASE).config.vocab_size

    # A marker that no sample holds gets no gradient, so it shows where the new rows began.
    inputs = model.get_input_embeddings().weight
    adapters = sorted(WORK.glob("*/output/adapter_model.safetensors"), key=lambda path: path.stat().st_mtime)
    after_pt = load_file(adapters[0])["base_model.model.model.embed_tokens.weight"]
    assert inputs[seen].equal(after_pt[seen]), "the second step must start from the first one's embeddings"
    assert inputs[other_unseen].equal(after_pt[other_unseen])
    saved = load_file(adapters[-1])["base_model.model.lm_head.weight"]
    assert model.get_output_embeddings().weight.equal(saved), "the trained output layer must not be tied away"
    assert (inputs[seen] - inputs[unseen]).norm() > (inputs[other_unseen] - inputs[unseen]).norm()
    text = tokenizer("<h2>发票在三个工作日内开出。</h2>\n\n- ", return_tensors="pt").input_ids
    chances = model(text).logits[0, -1].softmax(-1)
    assert chances[seen] > 10 * chances[unseen]

    # The base model has no such tokens, and is scored on the same text all the same.
    assert evaluate()["validation"]["change"] < -0.5


def test_steps_follow_one_another_and_finished_ones_are_kept(tiny, capsys):
    first = {"stage": "pt", "max_steps": 10, "lora_rank": 4, "merge": True}
    set_run(first)
    assert train()["result"] == "adapter"
    config = read_json(TUNED / "adapter_config.json")
    assert (config["r"], config["base_model_name_or_path"]) == (4, str(BASE))
    adapted = logits(TUNED)
    assert adapted.allclose(logits(TUNED / "merged"), atol=1e-4)
    assert not adapted.allclose(logits(BASE), atol=1e-2)
    assert not any(str(Path.cwd()).encode() in path.read_bytes() for path in TUNED.rglob("*.*"))

    set_run(first, {"stage": "sft", "finetuning_type": "full", "max_steps": 3, "learning_rate": 1e-9})
    metrics = train()
    assert "1-pt: finished earlier" in capsys.readouterr().err
    assert (metrics["result"], metrics["updates"]) == ("model", 13)
    assert adapted.allclose(logits(TUNED), atol=1e-3)
    curve = read_json("metrics/plots/train/x.json")
    assert [(point["update"], point["step"]) for point in curve[9:11]] == [(10, "1-pt"), (11, "2-sft")]
    client, runs = tracked("train")
    history = client.get_metric_history(runs[-1].info.run_id, "loss")
    assert sorted((one.step, one.value) for one in history) == [(point["update"], point["loss"]) for point in curve]


def test_an_interrupted_run_resumes_from_its_last_checkpoint(tiny, capsys):
    set_run({"stage": "pt", "finetuning_type": "full", "max_steps": 150, "save_steps": 20, "save_total_limit": 9})
    with subprocess.Popen([sys.executable, "-P", REPOSITORY / "stages/train.py", "x"]) as stage:
        while stage.poll() is None and not any(WORK.glob("*/output/checkpoint-20/trainer_state.json")):
            time.sleep(0.01)
        stage.send_signal(signal.SIGTERM)
    assert stage.returncode == 130
    [output] = WORK.glob("*/output")
    before = [json.loads(line)["loss"] for line in (output / "trainer_log.jsonl").read_text().splitlines()[:20]]
    (output / "checkpoint-140").mkdir()  # as if it had been stopped while saving

    assert train()["updates"] == 150
    assert "resuming from the checkpoint at update" in capsys.readouterr().err
    assert (output.parent / "train.log").read_text().count("Resuming training from checkpoint") == 1
    curve = read_json("metrics/plots/train/x.json")
    assert [point["update"] for point in curve] == list(range(1, 151))
    assert [point["loss"] for point in curve[:20]] == pytest.approx(before, abs=1e-4)
    assert [run.info.status for run in tracked("train")[1]] == ["KILLED", "FINISHED"]


def test_a_stop_after_the_last_update_gives_the_same_bytes(tiny, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    def saved():
        return {path.name: path.read_bytes() for path in WORK.glob("*/output/adapter_*")}

    set_run({"stage": "pt", "max_steps": 5, "logging_steps": 2, "lr_scheduler_type": "constant"})
    with monkeypatch.context() as patch:
        patch.setattr("corpusmill.train.workbench.write_by_rename", stop)
        with pytest.raises(SystemExit):
            train()
    uninterrupted = saved()
    assert len(uninterrupted) == 2
    for path in WORK.glob("*/output/adapter_*"):
        path.write_bytes(b"")

    assert train()["updates"] == 5
    assert saved() == uninterrupted
    assert [point["update"] for point in read_json("metrics/plots/train/x.json")] == [2, 4]


def test_a_finished_step_is_reused_unless_it_is_damaged(tiny, capsys):
    set_run({"stage": "pt", "max_steps": 2})
    train()
    right = {path.name: path.read_bytes() for path in TUNED.iterdir()}
    [weights] = WORK.glob("*/output/adapter_model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4] + b"\x7f" * 4)
    train()
    assert "is damaged, and is made again" in capsys.readouterr().err
    assert {path.name: path.read_bytes() for path in TUNED.iterdir()} == right

    (weights.parents[1] / "done.digest").unlink()  # as an earlier release left it
    train()
    assert "finished earlier" in capsys.readouterr().err


def test_a_failure_is_on_screen_and_in_mlflow(tiny, capsys):
    set_run({"stage": "pt", "lora_target": "no_such_layer"})
    line = fails(capsys)
    assert "train.runs.x[0]" in line
    assert "no_such_layer" in line
    [run] = tracked("train")[1]
    assert run.info.status == "FAILED"
    assert "no_such_layer" in run.data.tags["error"]
    assert not TUNED.exists()


def test_what_is_missing_is_named(tiny, capsys, monkeypatch):
    set_run({"stage": "sft"})
    (DATASET / "sft_train.jsonl").write_text("")
    assert "no step had a sample" in fails(capsys)
    shutil.rmtree(BASE)
    BASE.mkdir()
    assert "base has no config.json" in fails(capsys)
    monkeypatch.setenv("PATH", "")
    assert "`train` extra" in fails(capsys)
