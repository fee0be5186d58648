"""Fine-tuning with LLaMA-Factory. It runs as a command, so nothing here imports PyTorch."""

from corpusmill.train.build import train_run
from corpusmill.train.params import TrainParams

__all__ = ["TrainParams", "train_run"]
