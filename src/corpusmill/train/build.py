"""The `train` stage: one run, step by step."""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from corpusmill.core import CorpusmillError, Markers, Stage, fresh_folder
from corpusmill.core.cache import write_by_rename
from corpusmill.core.progress import say
from corpusmill.core.project import LEDGER, METRICS
from corpusmill.tracking import Run, dataset_hash, open_run
from corpusmill.train.config import Weights, adds_tokens, continues_adapter, marker_tokens, step_options
from corpusmill.train.curve import Curve, Point
from corpusmill.train.fitting import write_samples
from corpusmill.train.launcher import require_llamafactory
from corpusmill.train.model_files import copy_result, edit_json, find_model
from corpusmill.train.params import Step, TrainParams, steps_of
from corpusmill.train.tokenizer import ModelTokenizer
from corpusmill.train.workbench import Workbench

RUN_FILE = "corpusmill.json"


def train_run(stage: Stage[TrainParams], name: str, markers: Markers, dataset: Path, target: Path) -> None:
    steps = steps_of(stage.params, name)
    tokens = marker_tokens(steps[0], markers)
    require_llamafactory()
    first, version = steps[0].settings, dataset_hash()
    with open_run(f"train-{name}", {"stage": "train", "run": name, "dataset_hash": version}) as tracked:
        tracked.log_params({step.name: step.values for step in steps})
        try:
            base, revision = find_model(first.model_name_or_path, first.model_revision)
            training = _Training(name, tracked, Weights(revision, base), tokens)
            for step in steps:
                training.take(step, dataset / f"{step.settings.stage}_train.jsonl")
            result = training.save(fresh_folder(target), steps[-1].settings.merge)
        except (CorpusmillError, OSError) as error:
            tracked.set_tag("error", str(error))
            raise
        origin = {"model": first.model_name_or_path, "result": result, "dataset_hash": version}
        write_json(target / RUN_FILE, origin | {"revision": revision, "steps": [step.values for step in steps]})
        write_plot(f"train/{name}", training.points)
        stage.metrics |= origin | {"updates": training.updates, "steps": training.metrics}
        tracked.log_metrics(stage.metrics)
    training.bench.clear_unused()
    stage.summary = f"{training.updates:,} updates of {first.model_name_or_path}; the {result} is in {target}"


def write_plot(name: str, points: list[Point]) -> None:
    write_json(METRICS / "plots" / f"{name}.json", points)


def write_json(path: Path, content: object) -> None:
    write_by_rename(path, json.dumps(content, ensure_ascii=False, indent=1, default=str).encode() + b"\n")


class _Training:
    """A run under way: the weights so far, and what each step measured."""

    def __init__(self, name: str, tracked: Run, base: Weights, tokens: list[str]) -> None:
        self.bench = Workbench(name)
        self.metrics: dict[str, dict[str, Any]] = {}
        self.points: list[Point] = []
        self.updates = 0
        self._tracked, self._base, self._weights, self._tokens = tracked, base, base, tokens
        self._tokenizer = ModelTokenizer(base.model, tokens)
        self._last: Step | None = None
        self._ledger = LEDGER / "train" / f"{name}.jsonl"
        write_by_rename(self._ledger, b"")

    def take(self, step: Step, source: Path) -> None:
        with self._ledger.open("ab") as ledger:
            counts = write_samples(source, self.bench.samples, step, self._tokenizer, ledger)
        self.metrics[step.name] = {**counts, "updates": 0}
        say(f"train: {step.name}: {_describe(counts, step, source)}")
        if not counts["samples"]:
            return
        options = step_options(step, self._tokens, bool(self._tokenizer.own_chat_template))
        if self._last and self._weights.adapter and not continues_adapter(self._weights.options or {}, options):
            self._weights = self.bench.merge(self._weights, self._last.in_float32)
        follow = partial(Curve, step=step.name, updates_before=self.updates, on_point=self._log)
        self._weights, curve, tokenized = self.bench.train(step, options, self._weights, follow)
        if tokenized["cut"]:
            say(
                f"train: {step.name}: warning: {tokenized['cut']:,} came out longer than foreseen, and reach cutoff_len"
            )
        if step.settings.stage == "pt" and step.settings.packing:
            say(f"train: {step.name}: packing left out {counts['tokens'] - tokenized['tokens']:,} tokens")
        self.metrics[step.name] |= tokenized | {"updates": curve.updates} | _ends(curve.points)
        self.points += curve.points
        self.updates += curve.updates
        self._last = step

    def _log(self, point: Point) -> None:
        self._tracked.log_metrics({key: point[key] for key in ("loss", "learning_rate")}, point["update"])

    def save(self, target: Path, merge: bool) -> str:
        """An adapter if it fits the base model as that is published, and a whole model otherwise."""
        weights, last = self._weights, self._last
        if last is None:
            raise CorpusmillError("no step had a sample to train on")
        if weights.adapter and weights.model == self._base.model and not adds_tokens(weights.options or {}):
            copy_result(weights.adapter, target)
            name, revision = last.settings.model_name_or_path, last.values.get("model_revision")
            edit_json(target / "adapter_config.json", base_model_name_or_path=name, revision=revision)
            if merge:
                copy_result(self.bench.merge(weights, last.in_float32).model, target / "merged")
            return "adapter"
        copy_result((self.bench.merge(weights, last.in_float32) if weights.adapter else weights).model, target)
        return "model"


def _describe(counts: Counter[str], step: Step, source: Path) -> str:
    if not counts["rows"]:
        return f"skipped, since {source} has no rows"
    rows = f"{counts['chosen']:,} of {counts['rows']:,} rows"
    overlong = f"{counts['overlong']:,} would be cut at cutoff_len {step.settings.cutoff_len:,}"
    outcome = f"{counts['samples']:,} samples" if counts["samples"] else "skipped, since no sample is left"
    return f"{rows}; {overlong} ({counts['split']:,} split, {counts['dropped']:,} dropped); {outcome}"


def _ends(points: list[Point]) -> dict[str, float]:
    """The mean loss over the first and the last quarter, since one batch's loss is mostly chance."""
    if not points:
        return {}
    losses, quarter = [point["loss"] for point in points], max(1, len(points) // 4)
    return {"first_loss": fmean(losses[:quarter]), "last_loss": fmean(losses[-quarter:])}
