"""Turn dialogues, logs and notes into articles, and merge them into one wiki."""

from corpusmill.core import Stage
from corpusmill.generate.wiki import WikiParams, build_wiki

if __name__ == "__main__":
    with Stage("wiki", WikiParams) as stage:
        build_wiki(stage, source="data/deduped", target="data/wiki")
