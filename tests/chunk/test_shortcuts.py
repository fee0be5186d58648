"""The quick ways agree with the plain ones that they stand for."""

import random
from math import inf

import pytest

from corpusmill.chunk import catalogue
from corpusmill.chunk.atoms import Atom, Budget
from corpusmill.chunk.packing import best_cuts
from corpusmill.chunk.reshape import fit_block, room_to_stay
from corpusmill.core import Block


@pytest.mark.parametrize("kind", ["heading", "paragraph", "item", "code", "turn"])
def test_a_block_keeps_its_shape_from_the_room_that_is_said(kind):
    for level, label in [(0, ""), (0, "sh"), (3, ""), (2, "x" * 9), (0, "x" * 40), (0, "x" * 41)]:
        block = Block(kind, "text", level, label)
        for room in range(-5, 200):
            stays = all(part is block for part in fit_block(block, room, len))
            assert stays == (room >= room_to_stay(kind, level, label, len))


def run_cost(run, budget):
    size = budget.size(run[0].lead, sum(atom.size for atom in run), sum(atom.citations for atom in run))
    empty = 1 - size / budget.limit
    return inf if empty < 0 else run[0].cut_cost + 2 * empty**2 + 2 * (empty > 1 - 1 / 6)


def test_no_cuts_are_cheaper_than_the_best():
    rng, budget = random.Random(0), Budget(200, len, 5, 7, 3)
    for _ in range(150):
        atoms = [
            Atom(0, 0, 0, rng.choice([2, 9, 30, 70]), rng.choice([5, 5, 90]), rng.choice([0, 0.6, 3]), rng.randrange(2))
            for _ in range(rng.randint(15, 30))
        ]
        least = [0.0]
        for end in range(1, len(atoms) + 1):
            least.append(min(least[start] + run_cost(atoms[start:end], budget) for start in range(end)))
        assert sum(run_cost(run, budget) for run in best_cuts(atoms, budget)) == pytest.approx(least[-1])


def test_keys_match_alike_however_many_are_held_at_once(monkeypatch):
    rng, keys = random.Random(0), [f"{kind}{number}" for kind in "/#n" for number in range(30)]
    offers, wants = ([catalogue.hash_keys(rng.sample(keys, 20)) for _ in range(4)] for _ in range(2))
    twins = {str(number): str(number + 1) for number in range(10)}
    at_once = catalogue._match_keys(offers, wants, twins)
    monkeypatch.setattr(catalogue, "_KEYS_AT_ONCE", 7)
    assert catalogue._match_keys(offers, wants, twins) == at_once
    assert all(at_once)
