"""The GPU profile, through both stages' scripts, on a tiny model that is laid out as Qwen2.5 is."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import yaml
from support.projects import REPOSITORY
from support.tiny_llama import save_qwen
from support.training import BASE, TUNED, read_json, tracked, vocabulary

from corpusmill.core import Markers
from corpusmill.scaffold.params_file import with_profile

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

WORK = Path(".corpusmill/train/x")
LORA = {"finetuning_type": "lora", "learning_rate": 0.01}


@pytest.fixture(autouse=True)
def qwen(tiny):
    save_qwen(BASE, vocabulary())


def set_run(*steps):
    """The profile, with a rate and a length at which random weights learn from 40 rows."""
    params = yaml.safe_load(
        with_profile(*((REPOSITORY / name).read_text("utf-8") for name in ("params.yaml", "profiles/gpu.yaml")))
    )
    params["train"]["defaults"] |= {"model_name_or_path": str(BASE), "learning_rate": 0.003, "num_train_epochs": 8}
    params["train"]["runs"] = {"x": list(steps)}
    Path("params.yaml").write_text(yaml.safe_dump(params))


def script(stage):
    return [sys.executable, "-P", REPOSITORY / f"stages/{stage}.py", "x"]


def run(stage):
    subprocess.run(script(stage), check=True)
    return read_json(f"metrics/{stage}/x.json")


def test_full_steps_resume_and_learn_the_markers():
    from transformers import AutoTokenizer

    set_run({"stage": "pt", "max_steps": 40, "save_steps": 10, "save_total_limit": 9}, {"stage": "sft"})
    with subprocess.Popen(script("train")) as stage:
        while stage.poll() is None and not any(WORK.glob("*/output/checkpoint-10/trainer_state.json")):
            time.sleep(0.01)
        stage.send_signal(signal.SIGTERM)
    assert stage.returncode == 130
    [log] = WORK.glob("*/train.log")

    assert run("train")["updates"] == 40 + 24
    assert "Resuming training from checkpoint" in log.read_text()
    assert "device: cuda:0" in log.read_text()
    assert "compute dtype: torch.bfloat16" in log.read_text()
    assert [point["update"] for point in read_json("metrics/plots/train/x.json")][:8] == list(range(5, 41, 5))
    assert [one.info.status for one in tracked("train")[1]] == ["KILLED", "FINISHED"]
    tokenizer = AutoTokenizer.from_pretrained(TUNED)
    assert {len(tokenizer.encode(marker)) for marker in Markers().tokens()} == {1}
    assert run("evaluate")["validation"]["change"] < -1


def test_an_adapter_and_its_merged_model_agree():
    from peft import AutoPeftModelForCausalLM
    from transformers import AutoModelForCausalLM

    set_run({"stage": "sft", "register_markers": False, "merge": True} | LORA)
    assert run("train")["result"] == "adapter"
    assert run("evaluate")["validation"]["by_stage"]["sft"]["change"] < -0.1
    loaders = {TUNED: AutoPeftModelForCausalLM, TUNED / "merged": AutoModelForCausalLM, BASE: AutoModelForCausalLM}
    adapted, merged, base = (
        loader.from_pretrained(folder)(torch.arange(2, 40)[None]).logits for folder, loader in loaders.items()
    )
    assert merged.dtype == torch.bfloat16
    assert (merged - adapted).norm() < 0.1 * (base - adapted).norm()


def test_lora_steps_with_markers_give_a_whole_model():
    set_run({"stage": "pt"} | LORA, {"stage": "sft"} | LORA)
    assert run("train")["result"] == "model"
    assert run("evaluate")["validation"]["change"] < -1
