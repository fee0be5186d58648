"""What a training run did: held-out loss and answers, for the base model and the tuned one."""

from corpusmill.evaluate.build import evaluate_run
from corpusmill.evaluate.params import EvaluateParams

__all__ = ["EvaluateParams", "evaluate_run"]
