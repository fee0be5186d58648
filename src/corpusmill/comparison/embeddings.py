"""Vectors from a Hugging Face encoder, in place of hashed TF-IDF."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from corpusmill.quality.neural import load_model

_WINDOW_TOKENS = 128  # sentence encoders are trained on no more
_WINDOWS = 2


def embed(texts: Sequence[str], name: str) -> NDArray[np.float32]:
    """The mean of the token states in each text's first windows, at unit length."""
    tokenizer, model = load_model(name, "AutoModel", "report.embedding_model")
    import torch

    def vector(text: str) -> NDArray[np.float32]:
        encoded = tokenizer([text], truncation=True, max_length=_WINDOW_TOKENS, return_overflowing_tokens=True)
        windows = (torch.tensor([ids], device=model.device) for ids in encoded["input_ids"][:_WINDOWS])
        mean = torch.cat([model(ids).last_hidden_state[0] for ids in windows]).mean(dim=0)
        return torch.nn.functional.normalize(mean, dim=0).cpu().numpy()

    return np.stack([vector(text) for text in tqdm(texts, desc="embedding", leave=False, disable=None)])
