"""The stage on two tiny models. That one was trained from the other does not matter here."""

import json
import shutil
from pathlib import Path

import pytest
from support.tiny_llama import save_llama
from support.training import (
    BASE,
    DATASET,
    LISTS,
    TUNED,
    evaluate,
    prepare_workspace,
    read_json,
    set_run,
    text_row,
    tracked,
    vocabulary,
    write_rows,
)

from corpusmill.core.metrics import read_metrics
from corpusmill.evaluate.model import Model
from corpusmill.gates.judge import Gate, judge
from corpusmill.train.build import RUN_FILE
from corpusmill.train.model_files import find_model

PLAIN = "The gateway stores readings while offline. 发票在三个工作日内开出。"


@pytest.fixture(autouse=True)
def two_models(workspace, monkeypatch):
    prepare_workspace(monkeypatch)
    save_llama(TUNED, vocabulary(), seed=1)
    origin = {"model": str(BASE), "revision": find_model(str(BASE), "")[1], "result": "model", "steps": [{}]}
    (TUNED / RUN_FILE).write_text(json.dumps(origin | {"dataset_hash": "abc"}))
    set_run(answer_tokens=8, worst_rows=3)


def reference(folder):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    return AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)


def test_losses_and_answers_are_those_that_transformers_gives():
    write_rows(LISTS / "mine.jsonl", [{"text": PLAIN}])
    (LISTS / "questions.txt").write_text("Why?\n发票抬头开错了，能重开吗？\n", "utf-8")
    pinned, answers = evaluate()["pinned"], read_json("models/evaluation/x.json")["answers"]
    assert len(answers) == 2
    for which, folder in (("base", BASE), ("tuned", TUNED)):
        model, tokenizer = reference(folder)
        ids = tokenizer(PLAIN, return_tensors="pt").input_ids
        assert pinned[f"{which}_loss"] == pytest.approx(model(ids, labels=ids).loss.item(), abs=1e-4)
        for answer in answers:
            asked = [{"role": "user", "content": answer["question"]}]
            prompt = tokenizer.apply_chat_template(asked, add_generation_prompt=True, return_tensors="pt")
            reply = model.generate(**prompt, max_new_tokens=8)[0, prompt.input_ids.shape[1] :]
            assert answer[which]["text"] == tokenizer.decode(reply).rstrip("\ufffd").strip()


def test_results_reach_the_metrics_the_plots_and_mlflow():
    validation = evaluate()["validation"]
    assert {name: one["rows"] for name, one in validation["by_source"].items()} == {
        "laws": 1,
        "manuals": 2,
        "support": 2,
    }
    assert set(validation["by_scenario"]) == {"about laws", "about manuals", "about support"}
    parts = sum(one["tuned_loss"] * one["tokens"] for one in validation["by_stage"].values())
    assert parts / validation["tokens"] == pytest.approx(validation["tuned_loss"], abs=1e-3)
    assert read_json("metrics/plots/evaluate/x.json")[0]["change"] == validation["change"]

    details = read_json("models/evaluation/x.json")
    assert all(answer["reference"] for answer in details["answers"])
    losses = [row["tuned_loss"] for row in details["worst"]]
    assert (
        losses == sorted(losses, reverse=True) == [bar["tuned_loss"] for bar in read_json("metrics/plots/worst/x.json")]
    )
    texts = {"".join(piece for piece, _ in row["tokens"]) for row in details["worst"]}
    assert texts == {row["text"] for row in (text_row(100), text_row(101), text_row(102, "laws"))}

    client, [run] = tracked("evaluate")
    assert run.data.tags["dataset_hash"] == "abc"
    assert run.data.metrics["validation.change"] == pytest.approx(validation["change"], abs=1e-4)
    assert read_json(client.download_artifacts(run.info.run_id, "evaluation.json")) == details


def test_the_pinned_set_outlasts_the_split_and_shows_a_regression():
    LISTS.mkdir(parents=True)
    shutil.copy(DATASET / "pt_val.jsonl", LISTS)
    before, base = evaluate()["pinned"], read_metrics()
    for name in ("pt_val", "sft_val"):
        write_rows(DATASET / f"{name}.jsonl", [])
    write_rows(DATASET / "pt_train.jsonl", [text_row(100)])
    model, _ = reference(TUNED)
    model.get_input_embeddings().weight.data *= 50
    model.save_pretrained(TUNED)

    after = evaluate()
    assert (after["validation"], after["answers"]["questions"]) == ({"rows": 0}, 0)
    assert (after["pinned"]["digest"], after["pinned"]["base_loss"]) == (before["digest"], before["base_loss"])
    assert (before["in_training"], after["pinned"]["in_training"]) == (0, 1)
    gate = Gate("evaluate.*.pinned.tuned_loss", max_rise=0.05)
    assert [verdict.status for verdict in judge("regression", gate, read_metrics(), base)] == ["failed"]


def test_personal_data_in_the_users_files_goes_no_further():
    phone = "13812345678"
    metadata = dict.fromkeys(("source", "scenario", "chunk"), f"{phone}/a.md")
    write_rows(LISTS / "mine.jsonl", [{"id": phone, "text": f"请回电{phone}。", "metadata": metadata}])
    (LISTS / "questions.txt").write_text(f"{phone}是谁的电话？\n", "utf-8")
    set_run(answer_tokens=4, worst_rows=9)
    evaluate()
    written = [path for name in ("metrics", "models", "mlruns") for path in Path(name).rglob("*.json")]
    assert not [path for path in (*written, Path("mlflow.db")) if phone.encode() in path.read_bytes()]
    assert "请回电" in str(
        ["".join(p for p, _ in row["tokens"]) for row in read_json("models/evaluation/x.json")["worst"]]
    )


def test_a_base_model_that_has_changed_is_refused(capsys):
    save_llama(BASE, vocabulary(), seed=2)
    with pytest.raises(SystemExit):
        evaluate()
    assert "base has changed since the training" in capsys.readouterr().err


class Meter:
    """Counts the passes through either model, and interrupts the one with the number `stop_at`."""

    def __init__(self, monkeypatch):
        self.passes = self.stop_at = 0
        for name in ("_losses_at", "_generate"):
            monkeypatch.setattr(Model, name, self._counted(getattr(Model, name)))

    def _counted(self, work):
        def counted(*arguments):
            self.passes += 1
            if self.passes == self.stop_at:
                raise KeyboardInterrupt
            return work(*arguments)

        return counted

    def run(self, stop_at=0):
        self.passes, self.stop_at = 0, stop_at
        return evaluate(), Path("models/evaluation/x.json").read_bytes(), self.passes


def test_a_stopped_run_goes_on_where_it_was(monkeypatch):
    meter = Meter(monkeypatch)
    *whole, passes = meter.run()
    for stop_at in (2, passes // 2 + 1, passes):
        with pytest.raises(SystemExit, match="130"):
            meter.run(stop_at)
        assert meter.run() == (*whole, passes - stop_at + 1)


def test_a_stopped_runs_results_do_not_stand_for_another_tuned_model(monkeypatch):
    meter = Meter(monkeypatch)
    first, _, passes = meter.run()
    with pytest.raises(SystemExit, match="130"):
        meter.run(stop_at=passes)
    save_llama(TUNED, vocabulary(), seed=2)
    *resumed, left = meter.run()
    assert left == passes // 2
    assert meter.run() == (*resumed, passes)
    assert resumed[0]["validation"]["tuned_loss"] != first["validation"]["tuned_loss"]
