"""The tokenizer and the embedding model that two of the strategies use."""

from functools import cache
from math import inf
from pathlib import Path
from typing import Any

from corpusmill.chunk.atoms import Cutter
from corpusmill.chunk.reshape import Measure
from corpusmill.core import CorpusmillError, missing_extra

_BATCH = 32
_MAX_TOKENS = 128
_NEIGHBOURS = 2
_WEIGHT = 2.0  # a cut where the subject goes on then costs more than a half-empty chunk


@cache
def token_counter(name: str) -> Measure:
    from tokenizers import Tokenizer  # type: ignore[import-untyped]

    try:
        local = Path(name, "tokenizer.json")
        tokenizer = Tokenizer.from_file(str(local)) if local.is_file() else Tokenizer.from_pretrained(name)
    except Exception as error:  # the library raises plain Exception
        raise CorpusmillError(f"chunk.window.tokenizer: {name} could not be loaded: {_first_line(error)}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False))


@cache
def _embedder(name: str) -> tuple[Any, Any]:
    try:
        from transformers import AutoModel, AutoTokenizer, logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name).eval()
    except ImportError:
        raise missing_extra("chunk.strategy `embeddings`", "train") from None
    except (OSError, ValueError) as error:
        raise CorpusmillError(f"chunk.embedding_model: {name} could not be loaded: {_first_line(error)}") from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def price_cuts_by_meaning(cutter: Cutter, model_name: str) -> None:
    """Make a cut cheap where the sentences before it are unlike those after it, and dear where they are alike."""
    tokenizer, model = _embedder(model_name)
    import torch

    texts = [cutter.blocks[atom.block].text[atom.start : atom.end] for atom in cutter.atoms]
    batches = []
    for start in range(0, len(texts), _BATCH):
        tokens = tokenizer(
            texts[start : start + _BATCH], padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt"
        )
        with torch.inference_mode():
            summed = (model(**tokens).last_hidden_state * tokens["attention_mask"].unsqueeze(-1)).sum(1)
        batches.append(torch.nn.functional.normalize(summed))
    vectors = torch.cat(batches)
    likeness = [
        float(
            torch.cosine_similarity(
                vectors[max(cut - _NEIGHBOURS, 0) : cut].sum(0), vectors[cut : cut + _NEIGHBOURS].sum(0), 0
            )
        )
        for cut in range(1, len(texts))
    ]
    low, high = min(likeness, default=0), max(likeness, default=0)
    for atom, alike in zip(cutter.atoms[1:], likeness, strict=True):
        if atom.cut_cost < inf:
            # Rounded, so that processors which differ in the last digits cut alike.
            atom.cut_cost = atom.cut_cost / 4 + _WEIGHT * round((alike - low) / (high - low or 1), 2)
