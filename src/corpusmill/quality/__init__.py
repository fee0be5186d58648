"""The quality checker, and the scores that are stamped on each chunk."""

from corpusmill.quality.labels import read_labels
from corpusmill.quality.params import ScoreParams
from corpusmill.quality.scoring import score_folder
from corpusmill.quality.training import CheckerParams, train_checker

__all__ = ["CheckerParams", "ScoreParams", "read_labels", "score_folder", "train_checker"]
