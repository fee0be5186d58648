"""Names and addresses in running text, by the model that `clean.mask.model` names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from corpusmill.clean.mask.crf import CrfModel, mask_type_of
from corpusmill.clean.mask.hits import Finder, Hit
from corpusmill.core import CorpusmillError, missing_extra
from corpusmill.core.ids import digest_model

# Short enough for any encoder's 512 tokens, and cut after a sentence or a word where there is one.
_WINDOW = re.compile(r"[^\n|]{1,250}(?:$|(?=[\n|]))|[^\n|]{1,250}(?:[。！？]|\. )|[^\n|]{1,250}[，, ]|[^\n|]{1,250}")


def model_digest(model: str) -> str:
    """What a local model holds, so that training it again redoes the masking."""
    return digest_model(Path(model))


def find_with_model(text: str, model: str, digest: str) -> Iterator[Hit]:
    find = load_model(model, digest)
    for window in _WINDOW.finditer(text):
        if any(map(str.isalpha, window[0])):
            yield from (Hit(window.start() + hit.start, window.start() + hit.end, hit.type) for hit in find(window[0]))


@lru_cache(maxsize=1)
def load_model(model: str, digest: str) -> Finder:
    """A file is a CRF; a folder or a name is a Hugging Face token classifier. `digest` only keys the cache."""
    if Path(model).is_file():
        return CrfModel(Path(model))
    if model.endswith(".crf"):
        raise CorpusmillError(f"clean.mask.model: {model} is missing: train it with `corpusmill names`")
    return _token_classifier(model)


def _token_classifier(model: str) -> Finder:
    try:
        import torch  # noqa: F401
        from transformers import pipeline
    except ImportError:
        raise missing_extra("a Hugging Face model in clean.mask.model", "train") from None
    try:
        classify = pipeline("token-classification", model, aggregation_strategy="first", device="cpu")
    except (OSError, ValueError) as error:
        cause = type(error).__name__
        raise CorpusmillError(f"clean.mask.model: {model} did not load ({cause}): check the name or path") from None
    if not any(mask_type_of(label.split("-")[-1]) for label in (classify.model.config.id2label or {}).values()):
        raise CorpusmillError(f"clean.mask.model: {model} has no label for people or places: name a NER model")

    def find(text: str) -> Iterator[Hit]:
        for entity in classify(text.encode(errors="replace").decode()):
            if mask_type := mask_type_of(entity["entity_group"]):
                yield Hit(int(entity["start"]), int(entity["end"]), mask_type)

    return find
