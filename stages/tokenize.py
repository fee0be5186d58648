"""Train a vocabulary or take a model's, and write the pre-training text as token arrays. Off by default."""

from corpusmill.core import Stage
from corpusmill.tokens import TokenizeParams, tokenize_dataset

if __name__ == "__main__":
    with Stage("tokenize", TokenizeParams) as stage:
        tokenize_dataset(stage, dataset="data/dataset", tokenizer="models/tokenizer", target="data/tokens")
