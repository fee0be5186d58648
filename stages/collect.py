"""Fetch the listed web pages."""

from corpusmill.collect import CollectParams, collect_pages
from corpusmill.core import Stage

if __name__ == "__main__":
    with Stage("collect", CollectParams) as stage:
        collect_pages(stage, urls="data/lists/urls.txt", target="data/collected")
