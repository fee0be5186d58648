"""Train or copy a tokenizer, and write the pre-training text as token arrays."""

from corpusmill.tokens.build import tokenize_dataset
from corpusmill.tokens.params import TokenizeParams

__all__ = ["TokenizeParams", "tokenize_dataset"]
