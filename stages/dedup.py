"""Drop duplicate documents and paragraphs, and what other corpora or evaluation sets hold."""

from corpusmill.core import Stage
from corpusmill.dedup import DedupParams, deduplicate

if __name__ == "__main__":
    with Stage("dedup", DedupParams) as stage:
        deduplicate(
            stage,
            source="data/filtered",
            target="data/deduped",
            reference="data/exclude/reference",
            evaluation="data/exclude/evaluation",
        )
