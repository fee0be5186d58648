"""The `train` section, and the steps of one run."""

import difflib
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from corpusmill.core import Count, Params, Positive, Share, UsageError
from corpusmill.core.params import convert_params

AboveZero = Annotated[float, Meta(gt=0)]

_RUN_NAME = re.compile(r"\w[\w-]*")
_OF_THE_WHOLE_RUN = ("model_name_or_path", "model_revision", "register_markers")
_MISSPELT = 0.88  # how like a known key; no other key of LLaMA-Factory comes this close
_SET_FOR_YOU = {
    **dict.fromkeys(("dataset", "dataset_dir", "tokenized_path", "streaming"), "a step trains on data/dataset"),
    **dict.fromkeys(("output_dir", "overwrite_output_dir"), "the result goes to models/finetuned"),
    "adapter_name_or_path": "a step starts from the result of the step before",
    "resume_from_checkpoint": "an interrupted step resumes by itself",
    "do_train": "every step trains",
    "hf_hub_token": "it would be committed and logged, so use the HF_TOKEN variable",
}


class Settings(Params, frozen=True):
    """The keys of a step that are read or checked here. Any other goes to LLaMA-Factory as it is."""

    stage: Literal["pt", "sft"]
    model_name_or_path: Annotated[str, Meta(min_length=1)]
    finetuning_type: Literal["lora", "full", "freeze"]
    cutoff_len: Annotated[int, Meta(ge=16)]
    overlong: Literal["split", "drop"]
    register_markers: bool
    merge: bool
    model_revision: str = "main"
    template: str | None = None
    default_system: str | None = None
    packing: bool = False
    max_samples: Positive | None = None
    max_steps: Annotated[int, Meta(ge=-1)] = -1
    num_train_epochs: AboveZero = 1
    learning_rate: AboveZero = 5e-5
    warmup_ratio: Share = 0
    per_device_train_batch_size: Positive = 1
    gradient_accumulation_steps: Positive = 1
    lora_rank: Positive = 8
    lora_dropout: Share = 0
    seed: Count = 42

    def __post_init__(self) -> None:
        if self.max_steps == 0:
            raise ValueError("max_steps must be 1 or more, or -1 to train for num_train_epochs")


_DEFAULTS = {
    "model_name_or_path": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "finetuning_type": "lora",
    "cutoff_len": 256,
    "overlong": "split",
    "register_markers": False,
    "merge": False,
    "learning_rate": 5e-4,
    "per_device_train_batch_size": 1,
    "gradient_accumulation_steps": 1,
    "disable_gradient_checkpointing": True,
}


def _default_runs() -> dict[str, Any]:
    return {
        "small": [
            {"stage": "pt", "max_steps": 16, "max_samples": 200},
            {"stage": "sft", "max_steps": 8, "max_samples": 200, "cutoff_len": 384, "learning_rate": 2e-4},
        ]
    }


class TrainParams(Params, frozen=True):
    """A run is checked only when it runs, so a fault in one does not stop another."""

    defaults: dict[str, Any] = msgspec.field(default_factory=_DEFAULTS.copy)
    runs: dict[str, Any] = msgspec.field(default_factory=_default_runs)


@dataclass(frozen=True)
class Step:
    """`values` holds every key that params.yaml gives the step, and `settings` those of them that are typed."""

    name: str
    param: str
    values: dict[str, Any]
    settings: Settings

    @property
    def in_float32(self) -> bool:
        return not any(self.values.get(key) for key in ("bf16", "fp16", "pure_bf16", "quantization_bit"))


def steps_of(params: TrainParams, run: str) -> list[Step]:
    if not _RUN_NAME.fullmatch(run):
        raise UsageError(f"params.yaml: train.runs.{run}: a run's name may hold letters, digits, _ and - only")
    written = params.runs.get(run)
    if not (isinstance(written, list) and written and all(isinstance(step, dict) for step in written)):
        raise UsageError(f"params.yaml: train.runs.{run} must be a list of steps, such as [{{stage: pt}}]")
    shared = _DEFAULTS | params.defaults
    _check("train.defaults", {"stage": "pt"} | shared)
    shared |= {key: written[0][key] for key in _OF_THE_WHOLE_RUN if key in written[0]}
    steps = []
    for index, own in enumerate(written):
        param, values = f"train.runs.{run}[{index}]", shared | own
        if changed := [key for key in _OF_THE_WHOLE_RUN if values.get(key) != shared.get(key)]:
            raise UsageError(f"params.yaml: {param}.{changed[0]} holds for the whole run: set it in the first step")
        settings = _check(param, values)
        steps.append(Step(f"{index + 1}-{settings.stage}", param, values, settings))
    return steps


def _check(param: str, values: dict[str, Any]) -> Settings:
    known = Settings.__struct_fields__
    for key in values:
        if key in _SET_FOR_YOU:
            raise UsageError(f"params.yaml: {param}.{key} cannot be set: {_SET_FOR_YOU[key]}")
        if key not in known and (close := difflib.get_close_matches(str(key), known, 1, _MISSPELT)):
            raise UsageError(f"params.yaml: {param}.{key} is not a param; did you mean {close[0]}?")
    return convert_params(param, {key: values[key] for key in known if key in values}, Settings)
