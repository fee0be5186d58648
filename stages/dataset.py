"""Mix the samples and the wiki's pages, split them by document, and export them for LLaMA-Factory."""

from corpusmill.core import Stage
from corpusmill.dataset import DatasetParams, build_dataset

if __name__ == "__main__":
    with Stage("dataset", DatasetParams) as stage:
        build_dataset(
            stage, samples="data/samples", pages="data/wiki/generated", scored="data/scored", target="data/dataset"
        )
