"""Train the quality checker on data/labels."""

from corpusmill.core import Stage
from corpusmill.quality import CheckerParams, build_checker

if __name__ == "__main__":
    with Stage("checker", CheckerParams) as stage:
        build_checker(stage, labels="data/labels", target="models/checker")
