"""Drop documents that are not worth training on, and tag the rest with their language and kind."""

from corpusmill.core import Stage
from corpusmill.filter import FilterParams, filter_folder

if __name__ == "__main__":
    with Stage("filter", FilterParams) as stage:
        filter_folder(stage, source="data/cleaned", target="data/filtered", lists="data/lists/filter")
