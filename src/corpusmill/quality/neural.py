"""The options that need PyTorch: a Hugging Face classifier in the checker's place, and perplexity."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from corpusmill.core import CorpusmillError, Record, UsageError, missing_extra, render_markdown
from corpusmill.core.ids import digest_model
from corpusmill.quality.params import ClassifierParams

_WINDOW_TOKENS = 512
_TOP_GRADE = 5  # a model with one output is taken to grade from 0 to 5, as educational-value raters do


def model_digest(name: str) -> str:
    """Stands for a local folder's files in a job's key, so that a retrained model scores afresh."""
    return digest_model(Path(name))


@cache
def load_model(name: str, auto_class: str, param: str) -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise missing_extra(param, "train") from None
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model, report = getattr(transformers, auto_class).from_pretrained(
            name, dtype=torch.float32, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise CorpusmillError(f"{param}: cannot load {name}: {str(error).splitlines()[0]}") from None
    if report["missing_keys"]:  # they would be random, and so would every score
        raise UsageError(f"{param}: {name} was not trained for this task; it lacks {min(report['missing_keys'])}")
    return tokenizer, model.requires_grad_(False).to("cuda" if torch.cuda.is_available() else "cpu")


def _windows(chunk: Record, tokenizer: Any, model: Any) -> Iterator[Any]:
    """All of the chunk, in pieces that fit the model. They are run one by one, so that padding changes no score."""
    length = min(_WINDOW_TOKENS, tokenizer.model_max_length, getattr(model.config, "max_position_embeddings", math.inf))
    text = render_markdown(chunk.blocks())
    encoded = tokenizer([text], truncation=True, max_length=length, return_overflowing_tokens=True)
    import torch

    return (torch.tensor([ids], device=model.device) for ids in encoded["input_ids"] if len(ids) > 1)


def classify_chunks(chunks: list[Record], params: ClassifierParams, digest: str) -> list[float]:
    """The chance of the good label, averaged over each chunk's length."""
    tokenizer, model = load_model(params.model, "AutoModelForSequenceClassification", "score.classifier.model")
    labels = {name.lower(): index for index, name in model.config.id2label.items()}
    if len(labels) > 1 and params.label.lower() not in labels:
        names = ", ".join(model.config.id2label.values())
        raise UsageError(f"params.yaml: score.classifier.label must name the label of good text, one of {names}")

    def chance(ids: Any) -> float:
        logits = model(ids).logits[0]
        if len(labels) == 1:
            return min(max(float(logits[0]) / _TOP_GRADE, 0.0), 1.0)
        return float(logits.softmax(0)[labels[params.label.lower()]])

    return [
        round(_mean([(chance(ids), ids.numel()) for ids in _windows(chunk, tokenizer, model)]), 3) for chunk in chunks
    ]


def chunk_perplexities(chunks: list[Record], name: str, digest: str) -> list[float]:
    tokenizer, model = load_model(name, "AutoModelForCausalLM", "score.perplexity.model")
    losses = (
        [(float(model(ids, labels=ids).loss), ids.numel() - 1) for ids in _windows(chunk, tokenizer, model)]
        for chunk in chunks
    )
    return [round(math.exp(_mean(windows)), 1) for windows in losses]


def _mean(weighted: list[tuple[float, int]]) -> float:
    return sum(value * weight for value, weight in weighted) / max(sum(weight for _, weight in weighted), 1)
