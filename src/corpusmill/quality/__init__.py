"""The quality checker, and the scores that are stamped on each chunk."""

from corpusmill.quality.build import build_checker
from corpusmill.quality.params import CheckerParams, ScoreParams
from corpusmill.quality.scoring import score_folder

__all__ = ["CheckerParams", "ScoreParams", "build_checker", "score_folder"]
