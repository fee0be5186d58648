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
from corpusmill.generate.check.support import Claim, Word, claim, read_sentences

_ADDITIONS = ("sentence", "clause", "term")


def readings(text, evidence):
    written = Evidence(text)
    return list(read_sentences(written.sentences, written, evidence))


def examples(rows):
    """Sentences, the clauses in them to pass over, whether the text holds an invention, and the example's weight."""
    for place, row in enumerate(rows):
        yield from pairs(row, 1)
        if "added" in row or row["kind"] in _ADDITIONS:
            yield from pairs(row | {"source": padded(rows, place, 1500)}, 0.2)
            yield from pairs(row, 0.3, joined(rows, place, 5))


def pairs(row, weight, longer=None):
    """`longer` is the row with others joined after it."""
    evidence, rest = Evidence((longer or row)["source"]), (longer or row)["rewrite"].removeprefix(row["rewrite"])
    faithful = readings(row["rewrite"] + rest, evidence)
    yield faithful, set(), False, 1.5 * weight
    edits = [planted(row)] if row["kind"] in _ADDITIONS else []
    edits += [row["rewrite"] + " " + row["added"]] if "added" in row else []
    unchanged = {one.clause.text for sentence in faithful for one in sentence}
    yield from ((readings(text + rest, evidence), unchanged, True, weight) for text in edits)


def main():
    rows = list(map(json.loads, Path(__file__).with_name("tuning.jsonl").read_text("utf-8").splitlines()))
    texts, skipped, invented, weights = zip(*examples(rows), strict=True)
    sentences = [(text, sentence) for text, own in enumerate(texts) for sentence in own]
    flat = [(text, sentence, one) for sentence, (text, own) in enumerate(sentences) for one in own]
    text_of, sentence_of, clauses = (list(column) for column in zip(*flat, strict=True))
    judged = np.array(
        [bool(o.new) and o.clause.place != "cell" and o.clause.text not in skipped[t] for t, _, o in flat]
    )
    words = np.array([word for one in clauses for word in one.new], float)
    clause_of = np.repeat(np.arange(len(clauses)), [len(one.new) for one in clauses])
    claims = np.array([claim(one, [], 0) for one in clauses], float)
    sizes = 1 + np.bincount(sentence_of, [one.size for one in clauses])
    text_of, sentence_of, split = np.array(text_of), np.array(sentence_of), len(Word._fields)
    start = np.array([*Word(3, -3, -3, -1, 0, 0, 0, 0), *Claim(-6, 2, 3, 0, 0, 0, 0)], float)

    def loss(values):
        novelties = expit(words @ values[:split])
        claims[:, 1], claims[:, -1] = np.bincount(clause_of, novelties, len(clauses)), 0
        np.maximum.at(claims[:, -1], clause_of, novelties)
        claims[:, 2] = (np.bincount(sentence_of, claims[:, 1]) / sizes)[sentence_of]
        surprise = np.bincount(text_of, np.logaddexp(0, claims @ values[split:]) * judged, len(texts))
        # Some inventions use only the source's words. The 0.01 keeps those from bending the fit.
        costs = np.where(invented, -np.log(1.01 - np.exp(-surprise)), surprise)
        return costs @ weights + 0.02 * ((values - start) ** 2).sum()

    fitted = minimize(loss, start, method="L-BFGS-B").x.round(1).tolist()
    print(f"WORD_WEIGHTS = Word{tuple(fitted[:split])}\nCLAIM_WEIGHTS = Claim{tuple(fitted[split:])}")


if __name__ == "__main__":
    main()
