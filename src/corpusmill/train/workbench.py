"""Where the steps work: outside the stage's outs, which DVC clears, so that work survives an interruption."""

import json
import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from corpusmill.core import make_id
from corpusmill.core.cache import write_by_rename
from corpusmill.core.ids import digest_file
from corpusmill.core.progress import say
from corpusmill.core.project import lasting_root
from corpusmill.train.config import Weights, merge_config, train_config
from corpusmill.train.curve import Curve, forget_after
from corpusmill.train.examples import DATASET_INFO
from corpusmill.train.launcher import launch, wait_for_earlier_launches
from corpusmill.train.model_files import float32_view, untie_if_apart
from corpusmill.train.params import Step

_DONE = "done.json"
_DIGEST = "done.digest"
_ONLY_SAVE = {"max_steps": -1, "num_train_epochs": 0}  # resumed at its last update, the trainer would take one more


class Workbench:
    """One folder for each step, named by all that went into it: the steps before, its config and its samples."""

    def __init__(self, run: str) -> None:
        self.folder = lasting_root() / ".corpusmill" / "train" / run
        self.folder.mkdir(parents=True, exist_ok=True)
        wait_for_earlier_launches(self.folder.glob("*/"))
        self.samples = self.folder / "samples.jsonl"
        self._used: set[str] = set()

    def _place(self, *parts: object) -> Path:
        folder = self.folder / make_id(*parts)
        folder.mkdir(exist_ok=True)
        self._used.add(folder.name)
        return folder

    def train(
        self, step: Step, options: dict[str, Any], start: Weights, follow: Callable[[Path], Curve]
    ) -> tuple[Weights, Curve, dict[str, int]]:
        """Train on `self.samples`. Gives the result, its curve, and what LLaMA-Factory made of the samples."""
        folder = self._place(start.key, json.dumps(options, sort_keys=True, default=str), digest_file(self.samples))
        output = folder / "output"
        curve = follow(output)
        if _is_done(folder):
            say(f"train: {step.name}: finished earlier with the same config and data")
            curve.catch_up()
        else:
            update, is_last = _keep_last_checkpoint(output)
            if update:
                say(f"train: {step.name}: resuming from the checkpoint at update {update:,}")
            self._lay_out_data(folder / "data", step.settings.stage)
            model = float32_view(start.model, folder / "start") if step.in_float32 else start.model
            config = train_config(options, replace(start, model=model), folder)
            launch("train", config | _ONLY_SAVE if is_last else config, folder, step.param, curve.catch_up)
            _mark_done(folder, _tokenized(folder / "data", step))
            for spent in (folder / "data", *output.glob("checkpoint-*")):
                shutil.rmtree(spent)
        is_adapter = step.settings.finetuning_type == "lora"
        result = Weights(folder.name, start.model if is_adapter else output, output if is_adapter else None, options)
        return result, curve, json.loads((folder / _DONE).read_bytes())

    def _lay_out_data(self, data: Path, stage: str) -> None:
        shutil.rmtree(data, ignore_errors=True)
        data.mkdir()
        self.samples.rename(data / "samples.jsonl")
        info = {f"{stage}_train": {"file_name": "samples.jsonl", **DATASET_INFO[stage]}}
        (data / "dataset_info.json").write_text(json.dumps(info))

    def merge(self, weights: Weights, in_float32: bool) -> Weights:
        """The adapter folded into its model."""
        folder = self._place(weights.key, "merged")
        output = folder / "output"
        if not _is_done(folder):
            say("train: merging the adapter into the model")
            shutil.rmtree(output, ignore_errors=True)
            model = float32_view(weights.model, folder / "start") if in_float32 else weights.model
            config = merge_config(replace(weights, model=model), output, in_float32)
            launch("export", config, folder, "the merge", lambda: None)
            untie_if_apart(output)
            _mark_done(folder, {})
        return Weights(folder.name, output, None, weights.options)

    def clear_unused(self) -> None:
        """Only the steps of the last complete run are kept, which bounds the size."""
        self.samples.unlink(missing_ok=True)
        for folder in self.folder.glob("*/"):
            if folder.name not in self._used:
                shutil.rmtree(folder)


def _mark_done(folder: Path, result: dict[str, int]) -> None:
    note = json.dumps(result).encode()
    write_by_rename(folder / _DIGEST, _digest_of(folder, note))
    write_by_rename(folder / _DONE, note)


def _is_done(folder: Path) -> bool:
    """A result that has been damaged since is deleted. One from a release that kept no digest is trusted."""
    done, digest = folder / _DONE, folder / _DIGEST
    if done.is_file() and digest.is_file() and digest.read_bytes() != _digest_of(folder, done.read_bytes()):
        say(f"train: the result in {os.path.relpath(folder)} is damaged, and is made again")
        shutil.rmtree(folder / "output", ignore_errors=True)
        done.unlink()
    return done.is_file()


def _digest_of(folder: Path, note: bytes) -> bytes:
    files = sorted(filter(Path.is_file, folder.glob("output/*")))
    return make_id(note, *(f"{file.name} {digest_file(file)}" for file in files)).encode()


def _keep_last_checkpoint(output: Path) -> tuple[int, bool]:
    """The update that training resumes from, or 0, and whether it is the step's last.

    LLaMA-Factory would trip over a half-written checkpoint.
    """
    last, is_last = 0, False
    for checkpoint in output.glob("checkpoint-*"):
        try:  # the trainer writes this file last
            state = json.loads((checkpoint / "trainer_state.json").read_bytes())
        except (OSError, ValueError):
            shutil.rmtree(checkpoint)
            continue
        last = max(last, state["global_step"])
        is_last |= state["global_step"] >= state["max_steps"]
    if last:
        forget_after(output, last)
    else:
        shutil.rmtree(output, ignore_errors=True)
    return last, is_last


def _tokenized(data: Path, step: Step) -> dict[str, int]:
    """The tokens that LLaMA-Factory made of the samples, and how many samples it cut all the same."""
    import pyarrow as pa  # type: ignore[import-untyped]

    tokens = cut = 0
    for shard in sorted((data / "tokenized").glob("*/*.arrow")):
        with pa.ipc.open_stream(shard) as batches:
            for batch in batches:
                lengths = batch["input_ids"].value_lengths().to_numpy()
                tokens += int(lengths.sum())
                cut += int((lengths >= step.settings.cutoff_len).sum())
    return {"tokens": tokens, "cut": 0 if step.settings.packing or step.values.get("neat_packing") else cut}
