"""Drop documents that are not worth training on, and tag the rest with their language and kind."""

from corpusmill.core import Stage
from corpusmill.filter import FilterParams, filter_documents

if __name__ == "__main__":
    with Stage("filter", FilterParams) as stage:
        stage.map(filter_documents, source="data/cleaned", target="data/filtered")
