"""Drop documents that are not worth training on, and tag the rest with their language and kind."""

from corpusmill.core import Stage
from corpusmill.filter import FilterParams, filter_documents, load_lists

if __name__ == "__main__":
    with Stage("filter", FilterParams) as stage:
        lists = load_lists("data/lists/filter", stage.params)
        stage.map(filter_documents, source="data/cleaned", target="data/filtered", arguments=(stage.params, lists))
