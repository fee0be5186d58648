"""Describe the corpus in figures, and find its keywords and new words."""

from corpusmill.core import Stage
from corpusmill.profile import ProfileParams, build_profile

if __name__ == "__main__":
    with Stage("profile", ProfileParams) as stage:
        build_profile(
            stage,
            source="data/deduped",
            duplicates="data/ledger/dedup",
            lists="data/lists/profile",
            target="data/profile",
        )
