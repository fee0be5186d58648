import io
import random
import re
from collections import Counter
from itertools import chain

import numpy as np
import pytest
import rjieba

from corpusmill.core.text import has_han
from corpusmill.profile.candidates import find_candidates
from corpusmill.profile.counts import Counts, by_count, counted, pack
from corpusmill.profile.neighbours import SAMPLE_SIZE, Neighbours
from corpusmill.profile.prose import Prose
from corpusmill.profile.spans import Text
from corpusmill.segment import cutting
from corpusmill.segment.cutting import plain_segments


def as_counted(counts):
    names = Text.from_lines(counts)
    spans = names.line_spans()
    return counted(names, *spans, names.keys(*spans), np.array([*counts.values()], int))


def by_character(text):
    return plain_segments(text, lambda page, _: list(page))


def thin(text, size):
    return text if len(text) <= size else "".join(text[index * len(text) // size] for index in range(size))


def test_memory_is_bounded_and_common_words_keep_their_counts():
    whole = Counts(capacity=20)
    for shard in range(50):
        whole.add(as_counted({"common": 9} | {f"rare{shard}-{index}": 1 for index in range(30)}))
        assert len(whole.rows()) <= 40
    assert whole.most_common(1) == [("common", 450)]


@pytest.mark.parametrize("capacity", [5, 40, 1000])
def test_counts_agree_with_a_counter_that_forgets_the_rarest(capacity):
    draw, counts, plain, serials = random.Random(capacity), Counts(capacity), Counter(), {}
    for _ in range(30):
        shard = Counter("".join(draw.choices("aé苗𠀀", k=draw.randint(1, 4))) for _ in range(draw.randint(0, 60)))
        for name, serial in zip(shard, counts.add(as_counted(shard)).tolist(), strict=True):
            assert serials.setdefault(serial, name) == name
        plain += shard
        if len(plain) > 2 * capacity:
            plain = Counter(dict(by_count(plain)[:capacity]))
        assert counts.most_common(10_000) == by_count(plain)


def test_each_shard_has_a_share_of_the_neighbours_in_proportion_to_its_count():
    draw, neighbours = random.Random(0), Neighbours(io.BytesIO())
    totals, expected = Counter(), dict.fromkeys(range(6), "")
    for _ in range(40):
        counts = {serial: draw.randint(2, 4**serial + 2) for serial in draw.sample(range(6), draw.randint(0, 6))}
        pairs = []
        for serial, count in counts.items():
            seen = "".join(draw.choices("甲乙丙𠀀，", k=min(count, SAMPLE_SIZE)))
            pairs += [(ord(character), ord("的")) for character in seen]
            kept = min(totals[serial], SAMPLE_SIZE * totals[serial] // (totals[serial] + count))
            expected[serial] = thin(expected[serial], kept) + thin(seen, SAMPLE_SIZE - kept)
        totals.update(counts)
        neighbours.add(np.array([*counts], int), pack(np.array([*counts.values()], int)), pack(np.array(pairs, int)))
    chosen = [4, 0, 2, 5, 1]
    assert neighbours.sample(np.array(chosen)) == [(expected[n], "的" * len(expected[n])) for n in chosen]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("pair_bits", [63, 0])
def test_candidates_agree_with_a_plain_count(seed, pair_bits, monkeypatch):
    monkeypatch.setattr("corpusmill.profile.candidates._PAIR_BITS", pair_bits)
    tokens = ["\n", *random.Random(seed).choices(["苗", "床", "土", "的", "，", "x"], k=300), "\n"]
    sides = {}
    for length in (2, 3, 4):
        for start in range(1, len(tokens) - length):
            if set(run := tokens[start : start + length]) <= set("苗床土"):
                sides.setdefault("".join(run), []).append((tokens[start - 1], tokens[start + length]))
    candidates, pairs = find_candidates(Prose(["".join(tokens[1:-1])], by_character))
    neighbours = Neighbours(io.BytesIO())
    serials = Counts(1000).add(candidates)
    neighbours.add(serials, candidates.counts, pairs)
    samples = (list(zip(*sample, strict=True)) for sample in neighbours.sample(serials))
    found = dict(zip(candidates.names.decode().split(), samples, strict=True))
    assert found == {word: pairs for word, pairs in sides.items() if len(pairs) >= 2}


@pytest.mark.parametrize("seed", range(5))
def test_spellings_agree_with_the_tokens_as_strings(seed, monkeypatch):
    monkeypatch.setattr(cutting, "_LEAST_CHARS", 1)
    draw, pieces = random.Random(seed), ["温室", "育苗", "哈", "哈哈", "T恤", "seed", "a", " ", "，", "𠀀"]
    sentences = ["".join(draw.choices(pieces, k=draw.randint(0, 6))) for _ in range(200)]
    chinese = [rjieba.cut(f"{one}\n", False) for one in sentences if has_han(one)]
    tokens = list(chain(*chinese, *(re.findall(r"\w+", one) for one in sentences if not has_han(one))))
    prose = Prose(sentences, cutting.segment)
    assert prose.first_uses.take(prose.spellings).tolist() == list(map(tokens.index, tokens))


def test_a_span_has_one_key_among_few_spans_or_many():
    text = Text.from_lines(f"苗{number}𠀀" for number in range(3000))
    starts, ends = text.line_spans()
    assert text.keys(starts[::9], ends[::9]).tolist() == text.keys(starts, ends)[::9].tolist()
