"""A text and its source as the check reads them."""

from functools import lru_cache

from corpusmill.generate.check.alignment import Alignment
from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.passage import Passage


@lru_cache(maxsize=8)
def read(text):
    evidence = Evidence(text)
    return evidence, Passage(evidence.clauses)


def align(text, source):
    return Alignment(read(text)[1], read(source)[1])
