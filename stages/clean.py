"""Read every document, normalise it and mask personal data."""

from corpusmill.clean import CleanParams, clean_folders
from corpusmill.core import Stage

if __name__ == "__main__":
    with Stage("clean", CleanParams) as stage:
        clean_folders(stage, sources={"data/raw": "", "data/collected/pages": "collected/"}, target="data/cleaned")
