"""Fit the weights in generate/check/support.py to tuning.jsonl, and print them.

    python benchmarks/grounding/fit.py

Every clause of a faithful rewrite is supported. Of those that a planted addition changes, one is not.
"""

import json
from pathlib import Path

import numpy as np
from measure import joined, padded, planted
from scipy.optimize import minimize
from scipy.special import expit

from corpusmill.generate.check.evidence import Evidence
from corpusmill.generate.check.support import Claim, Word, claim, read_new_clauses

_ADDITIONS = ("sentence", "clause", "term")


def readings(text, evidence):
    written = Evidence(text)
    return [one for one in read_new_clauses(written.sentences, written, evidence) if one.clause.place != "cell"]


def examples(rows):
    """The clauses in question, whether one of them is an invention, and the example's weight."""
    for place, row in enumerate(rows):
        yield from pairs(row, 1)
        if "added" in row or row["kind"] in _ADDITIONS:
            yield from pairs(row | {"source": padded(rows, place, 1500)}, 0.2)
            yield from pairs(row, 0.3, joined(rows, place, 5))


def pairs(row, weight, longer=None):
    """`longer` is the row with others joined after it."""
    evidence, rest = Evidence((longer or row)["source"]), (longer or row)["rewrite"].removeprefix(row["rewrite"])
    faithful = readings(row["rewrite"] + rest, evidence)
    yield faithful, False, 1.5 * weight
    edits = [planted(row)] if row["kind"] in _ADDITIONS else []
    edits += [row["rewrite"] + " " + row["added"]] if "added" in row else []
    unchanged = {one.clause.text for one in faithful}
    for text in edits:
        yield [one for one in readings(text + rest, evidence) if one.clause.text not in unchanged], True, weight


def main():
    rows = list(map(json.loads, Path(__file__).with_name("tuning.jsonl").read_text("utf-8").splitlines()))
    texts, invented, weights = zip(*examples(rows), strict=True)
    clauses = [one for text in texts for one in text]
    words = np.array([word for one in clauses for word in one.new], float)
    claims = np.array([claim(one, []) for one in clauses], float)
    text_of = np.repeat(np.arange(len(texts)), list(map(len, texts)))
    clause_of = np.repeat(np.arange(len(clauses)), [len(one.new) for one in clauses])
    split = len(Word._fields)
    start = np.array([*Word(3, -3, -3, -1, 0, 0, 0, 0), *Claim(-4, 2, 0, 0, 0, 0, 0)], float)

    def loss(values):
        novelties = expit(words @ values[:split])
        claims[:, 1], claims[:, -1] = np.bincount(clause_of, novelties), 0
        np.maximum.at(claims[:, -1], clause_of, novelties)
        surprise = np.bincount(text_of, np.logaddexp(0, claims @ values[split:]), len(texts))
        # Some inventions use only the source's words. The 0.01 keeps those from bending the fit.
        costs = np.where(invented, -np.log(1.01 - np.exp(-surprise)), surprise)
        return costs @ weights + 0.02 * ((values - start) ** 2).sum()

    fitted = minimize(loss, start, method="L-BFGS-B").x.round(1).tolist()
    print(f"WORD_WEIGHTS = Word{tuple(fitted[:split])}\nCLAIM_WEIGHTS = Claim{tuple(fitted[split:])}")


if __name__ == "__main__":
    main()
