"""Stamp each chunk with its quality, trust, domain weight, difficulty and grade, and drop the poor ones."""

from pathlib import Path

from corpusmill.core import Stage
from corpusmill.quality import ScoreParams, score_folder

if __name__ == "__main__":
    with Stage("score", ScoreParams) as stage:
        score_folder(
            stage,
            source="data/chunks",
            target="data/scored",
            checker=Path("models/checker/checker.json"),
            keywords=Path("data/lists/keywords.txt"),
        )
