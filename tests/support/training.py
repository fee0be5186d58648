"""A small dataset and a tiny model in the working folder, and the two stages run on them in this process."""

import json
import os
import sys
from pathlib import Path
from random import Random

from support.tiny_llama import CHAT_TEMPLATE, byte_level_tokenizer, save_llama

from corpusmill.core import Markers, Stage
from corpusmill.core.shards import encode_rows
from corpusmill.evaluate import EvaluateParams, evaluate_run
from corpusmill.train import TrainParams, train_run
from corpusmill.train.tokenizer import ModelTokenizer

DATASET, LISTS, BASE, TUNED = (
    Path("data/dataset"),
    Path("data/lists/evaluate"),
    Path("base"),
    Path("models/finetuned/x"),
)
SENTENCES = [
    "网关每分钟上传一次读数。",
    "发票在三个工作日内开出。",
    "断电以后，数据保存在本地。",
    "The gateway stores readings while offline. ",
    "An invoice is sent within three days. ",
]


def text_row(number, folder="manuals"):
    first, second, third = Random(number).choices(SENTENCES, k=3)
    text = f"[SECTION: {folder}]\n<h2>{first.strip()}</h2>\n\n- [LIST]{second}\n- [LIST]{third}{number}"
    return {"id": f"t{number}", "text": text, "metadata": _metadata(number, folder)}


def chat_row(number, folder="support", turns=None):
    turns = turns or [f"第{number}个问题？", Random(number).choice(SENTENCES).strip()]
    spoken = [{"from": "gpt" if place % 2 else "human", "value": turn} for place, turn in enumerate(turns)]
    return {"id": f"c{number}", "conversations": spoken, "system": "", "metadata": _metadata(number, folder)}


def _metadata(number, folder):
    return {"source": f"{folder}/{number}.md", "document": f"{folder}{number}", "scenario": f"about {folder}"}


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_rows(list(rows)))
    return path


def write_dataset():
    write_rows(DATASET / "pt_train.jsonl", map(text_row, range(40)))
    write_rows(DATASET / "sft_train.jsonl", map(chat_row, range(40)))
    write_rows(DATASET / "pt_val.jsonl", [text_row(100), text_row(101), text_row(102, "laws")])
    write_rows(DATASET / "sft_val.jsonl", [chat_row(100), chat_row(101)])


def vocabulary():
    """Small enough that most Han characters take several tokens."""
    return byte_level_tokenizer(SENTENCES, 300)


def tokenizer_in(folder, added=(), chat_template=CHAT_TEMPLATE):
    """A model's tokenizer files alone, which takes no PyTorch."""
    folder.mkdir(exist_ok=True)
    vocabulary().save(str(folder / "tokenizer.json"))
    config = {"eos_token": "<|im_end|>", "chat_template": chat_template}
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    return ModelTokenizer(folder, added)


def set_run(*steps, **evaluate):
    defaults = {"model_name_or_path": str(BASE), "learning_rate": 0.01, "per_device_train_batch_size": 4}
    params = {"train": {"defaults": defaults, "runs": {"x": steps}}, "evaluate": evaluate}
    Path("params.yaml").write_text(json.dumps(params))


def train():
    with Stage("train/x", TrainParams, "train") as stage:
        train_run(stage, "x", Markers(), DATASET, TUNED)
    return read_json("metrics/train/x.json")


def evaluate():
    with Stage("evaluate/x", EvaluateParams, "evaluate") as stage:
        evaluate_run(stage, "x", TUNED, DATASET, LISTS, Path("models/evaluation/x.json"))
    return read_json("metrics/evaluate/x.json")


def read_json(path):
    return json.loads(Path(path).read_bytes())


def tracked(stage, project=Path()):
    """MLflow's client, and a stage's runs from first to last."""
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{project.resolve() / 'mlflow.db'}")
    experiment = client.get_experiment_by_name("corpusmill").experiment_id
    return client, client.search_runs([experiment], f"tags.stage = '{stage}'", order_by=["start_time ASC"])


def prepare_workspace(monkeypatch):
    """The dataset, a base model, a local MLflow store, and this environment's LLaMA-Factory on one thread."""
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    write_dataset()
    save_llama(BASE, vocabulary())
