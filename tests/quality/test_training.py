import random

import msgspec
import pytest
from support.quality import BEES, PIANOS, chunk, shipped_labels, trained

from corpusmill.core import CorpusmillError, Markers
from corpusmill.quality import CheckerParams, train_checker
from corpusmill.quality.labels import Label
from corpusmill.quality.measure import measure_chunks
from corpusmill.quality.tokens import Passage

QUICK = CheckerParams(folds=3, corruptions=1)
PITCHES = [
    "Our casino pays a bonus to every gambler who joins before midnight.",
    "The jackpot has doubled, and the roulette tables are open to anyone with a voucher.",
    "Spin the reels and collect a payout from the slots.",
    "A wager on blackjack or poker earns a rebate in chips.",
    "Winners can withdraw the prize as soon as the dealer confirms a bet.",
    "The lottery draws a lucky ticket for each deposit at the casino.",
]


def scores(labels, texts, tmp_path):
    checker, _ = train_checker([*shipped_labels(), *labels], QUICK)
    checker.save(tmp_path / "checker.json")
    return [m.score for m in measure_chunks(list(map(chunk, texts)), tmp_path / "checker.json", Markers())]


def test_held_out_accuracy_is_reported():
    metrics = trained()[1]
    assert 0.93 < metrics["accuracy"] < 1
    assert metrics["accuracy_by_label"]["good"] > 0.95


def test_the_order_of_labels_changes_no_byte():
    first, second = (train_checker(labels, QUICK)[0] for labels in (shipped_labels(), shipped_labels()[::-1]))
    assert msgspec.json.encode(first) == msgspec.json.encode(second)


def test_verdicts_teach_what_no_corruption_does(tmp_path):
    draw = random.Random(0)
    adverts = [Label(Passage.from_parts(" ".join(draw.sample(PITCHES, 3))), "bad", 1.0) for _ in range(20)]
    texts = ["Every gambler at the casino gets a voucher, and a wager on the slots may earn the jackpot.", PIANOS]
    assert min(scores([], texts, tmp_path)) >= 0.7
    advert, prose = scores(adverts, texts, tmp_path)
    assert advert < 0.7 <= prose
    assert b"casino" not in (tmp_path / "checker.json").read_bytes()


def test_odd_labels_do_not_drop_good_text(tmp_path):
    odd = [Label(Passage.from_parts(text), "bad", 1.0) for text in (BEES[:60], PIANOS[:200])]
    odd += [Label(Passage.from_parts(text), "good", 0.0) for text in ("!" * 200, "7 " * 100, "of " * 50)]
    assert min(scores(odd, [BEES, PIANOS], tmp_path)) >= 0.7


def test_too_few_labels_are_refused():
    with pytest.raises(CorpusmillError, match="has 0 good passages and needs 20"):
        train_checker([], QUICK)
