"""A step as the config that LLaMA-Factory reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpusmill.core import Markers, UsageError
from corpusmill.train.params import Step

_HANDLED_HERE = ("overlong", "register_markers", "merge", "max_samples", "model_revision")
_UNLESS_SET: dict[str, Any] = {
    "num_train_epochs": 1,
    "packing": False,  # packing drops what is left over, which can be all of a small corpus
    "logging_steps": 1,
    "logging_nan_inf_filter": False,  # or a run that has diverged goes on reporting its last good loss
    "save_steps": 0.2,
    "save_total_limit": 1,
    "report_to": "none",  # its own MLflow callback marks a crashed run FINISHED
    "disable_tqdm": True,
}
_TO_LOAD_THE_MODEL = ("template", "trust_remote_code", "add_tokens", "add_special_tokens", "resize_vocab")
_NEW_TOKENS = ("add_tokens", "add_special_tokens", "new_special_tokens_config", "resize_vocab")
_ADAPTER_SHAPE = (
    "lora_rank",
    "lora_alpha",
    "lora_dropout",
    "lora_target",
    "additional_target",
    "use_dora",
    "use_rslora",
)


@dataclass(frozen=True)
class Weights:
    """What a step starts from or ends with. `options` are those of the step that made it."""

    key: str
    model: Path
    adapter: Path | None = None
    options: dict[str, Any] | None = None


def marker_tokens(step: Step, markers: Markers) -> list[str]:
    tokens = markers.tokens() if step.settings.register_markers else []
    if unfit := [token for token in tokens if "," in token or token != token.strip()]:
        raise UsageError(f"params.yaml: register_markers cannot take {unfit[0]!r}, with its comma or outer space")
    return tokens


def step_options(step: Step, tokens: Sequence[str], has_chat_template: bool = True) -> dict[str, Any]:
    """All of a step's config but the paths."""
    options = _UNLESS_SET | {key: value for key, value in step.values.items() if key not in _HANDLED_HERE}
    if not has_chat_template and not options.get("template"):
        options["template"] = "default"
    if tokens:
        options["add_special_tokens"] = ",".join(filter(None, [options.get("add_special_tokens"), *tokens]))
        options["resize_vocab"] = True
    del options["model_name_or_path"]
    return options | {"do_train": True, "dataset": f"{step.settings.stage}_train"}


def train_config(options: dict[str, Any], start: Weights, folder: Path) -> dict[str, Any]:
    paths = {
        "model_name_or_path": start.model,
        "adapter_name_or_path": start.adapter,
        "dataset_dir": folder / "data",
        "tokenized_path": folder / "data" / "tokenized",
        "output_dir": folder / "output",
    }
    return options | {key: str(path) for key, path in paths.items() if path}


def merge_config(weights: Weights, target: Path, in_float32: bool) -> dict[str, Any]:
    options = weights.options or {}
    return {key: options[key] for key in (*_TO_LOAD_THE_MODEL, "new_special_tokens_config") if key in options} | {
        "model_name_or_path": str(weights.model),
        "adapter_name_or_path": str(weights.adapter),
        "export_dir": str(target),
        "infer_dtype": "float32" if in_float32 else "auto",
    }


def adds_tokens(options: dict[str, Any]) -> bool:
    return any(options.get(key) for key in _NEW_TOKENS)


def continues_adapter(before: dict[str, Any], options: dict[str, Any]) -> bool:
    """Whether a step can go on training the last one's adapter. If it did anyway, its own shape would be ignored."""
    same_shape = all(before.get(key) == options.get(key) for key in (*_ADAPTER_SHAPE, *_NEW_TOKENS))
    return options["finetuning_type"] == "lora" and same_shape and not options.get("create_new_adapter")
