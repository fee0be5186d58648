"""Mix, split and export the samples as files that LLaMA-Factory reads."""

from corpusmill.dataset.build import build_dataset
from corpusmill.dataset.params import DatasetParams

__all__ = ["DatasetParams", "build_dataset"]
