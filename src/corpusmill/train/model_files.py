"""Model folders: finding the base model, and copying out a result that loads by itself."""

import json
import shutil
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from corpusmill.core import CorpusmillError, fresh_folder
from corpusmill.core.ids import digest_model
from corpusmill.core.project import lasting_root

_BESIDE_THE_WEIGHTS = ["*.json", "*.jinja", "*.txt", "*.model", "*.tiktoken", "*.py"]
_TRAINER_FILES = ("README.md", "*_results.json", "trainer_*", "training_args.bin", "*.png")


def find_model(name: str, revision: str) -> tuple[Path, str]:
    """The folder of a local or hub model, and what names its content: a digest or the hub's commit."""
    if (folder := lasting_root() / Path(name).expanduser()).is_dir():
        version = digest_model(folder)
    else:
        folder = _download(name, revision)
        version = folder.name
    if not (folder / "config.json").is_file():
        raise CorpusmillError(f"model_name_or_path: {name} has no config.json, so it is not a whole model")
    return folder, version


def _download(name: str, revision: str) -> Path:
    import httpx
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    try:
        for weights in ("*.safetensors", "pytorch_model*.bin"):
            wanted, unwanted = [*_BESIDE_THE_WEIGHTS, weights], ["*/*", "consolidated*"]
            folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted, ignore_patterns=unwanted))
            if any(folder.glob(weights)):
                break
    except (OSError, ValueError, httpx.HTTPError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise CorpusmillError(
            f"model_name_or_path: {name} is no folder, and the hub did not give it: {cause}"
        ) from None
    return folder


def edit_json(path: Path, **changes: Any) -> None:
    """Replaces the file, so that the target of a link stays as it is."""
    values = json.loads(path.read_bytes()) | changes
    path.unlink()
    path.write_text(json.dumps(values, ensure_ascii=False, indent=2, sort_keys=True) + "\n", "utf-8")


def float32_view(model: Path, view: Path) -> Path:
    """Links to a model's files, with a config that makes it load as float32.

    LLaMA-Factory loads weights in the type that the config names, and most CPUs train tens of times slower in bfloat16.
    """
    fresh_folder(view)
    for path in filter(Path.is_file, model.iterdir()):
        (view / path.name).symlink_to(path.resolve())
    edit_json(view / "config.json", dtype="float32", torch_dtype="float32")
    return view


def copy_result(source: Path, target: Path) -> None:
    """The weights, config and tokenizer, without the trainer's files, which hold times and absolute paths."""
    target.mkdir(exist_ok=True)
    for path in source.iterdir():
        if path.is_file() and not any(fnmatch(path.name, pattern) for pattern in _TRAINER_FILES):
            shutil.copyfile(path, target / path.name)


def untie_if_apart(model: Path) -> None:
    """LoRA trains the input and output embeddings apart, yet the merged config still says that they are one.

    A loader that believes it throws the trained output layer away.
    """
    for weights in model.glob("*.safetensors"):
        with weights.open("rb") as file:
            names = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        if "lm_head.weight" in names:
            edit_json(model / "config.json", tie_word_embeddings=False)
