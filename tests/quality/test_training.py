import os
import random
import runpy
import subprocess
import sys

import msgspec
import numpy as np
import pytest
from support.quality import BEES, PIANOS, ROOT, chunk, shipped_labels, trained

from corpusmill.core import CorpusmillError, Markers
from corpusmill.quality import CheckerParams, training
from corpusmill.quality.labels import Label, read_labels
from corpusmill.quality.measure import measure_chunks
from corpusmill.quality.tokens import Passage
from corpusmill.quality.training import train_checker

QUICK = CheckerParams(folds=3, corruptions=1)
PITCH = "Every gambler at the casino gets a voucher, and a wager on the slots may earn the jackpot."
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
    (tmp_path / "checker.json").write_bytes(checker.encode())
    return [m.score for m in measure_chunks(list(map(chunk, texts)), tmp_path / "checker.json", Markers())]


def test_held_out_accuracy_is_reported():
    metrics = trained()[1]
    assert 0.93 < metrics["accuracy"] < 1
    assert metrics["accuracy_by_label"]["good"] > 0.95


def test_the_order_of_labels_changes_no_byte():
    first, second = (train_checker(labels, QUICK)[0] for labels in (shipped_labels(), shipped_labels()[::-1]))
    assert msgspec.json.encode(first) == msgspec.json.encode(second)


def test_another_processor_trains_and_scores_the_same_bytes(tmp_path):
    """The second run has no wide vector instructions, other BLAS kernels, more threads and other string hashes."""
    script = """
import sys
from pathlib import Path
from support.quality import chunk, shipped_labels
from corpusmill.core import Markers
from corpusmill.quality import CheckerParams
from corpusmill.quality.training import train_checker
from corpusmill.quality.measure import measure_chunks

checker, metrics = train_checker(shipped_labels()[::3], CheckerParams(folds=2, corruptions=1))
(file := Path(sys.argv[1])).write_bytes(checker.encode())
chunks = [chunk(label.passage.text) for label in shipped_labels()]
print(file.read_text(), metrics, measure_chunks(chunks, file, Markers()))
"""
    other = {
        "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", ())),
        "OPENBLAS_CORETYPE": "Nehalem",
        "OPENBLAS_NUM_THREADS": "2",
    }
    command = [sys.executable, "-c", script, tmp_path / "checker.json"]
    first, second = (
        subprocess.check_output(command, cwd=ROOT / "tests", env=os.environ | settings | {"PYTHONHASHSEED": seed})
        for seed, settings in (("1", {"OPENBLAS_NUM_THREADS": "1"}), ("2", other))
    )
    assert first == second


def test_a_models_grades_teach_as_verdicts_do(tmp_path):
    draw = random.Random(0)
    (tmp_path / "labels").mkdir()
    rows = (f'"{" ".join(draw.sample(PITCHES, 3))}",{draw.choice((1, 2))}\n' for _ in range(30))
    (tmp_path / "labels/grades.csv").write_text("text,grade\n" + "".join(rows))
    advert, prose = scores(read_labels(tmp_path / "labels", Markers()), [PITCH, PIANOS], tmp_path)
    assert advert < 0.7 <= prose


def test_verdicts_teach_what_no_corruption_does(measure, tmp_path):
    draw = random.Random(0)
    adverts = [Label(Passage.from_parts(" ".join(draw.sample(PITCHES, 3))), "bad", 1.0) for _ in range(20)]
    texts = [PITCH, PIANOS]
    assert min(found.score for found in measure(*map(chunk, texts))) >= 0.7
    advert, prose = scores(adverts, texts, tmp_path)
    assert advert < 0.7 <= prose
    assert b"casino" not in (tmp_path / "checker.json").read_bytes()


def test_odd_labels_do_not_drop_good_text(tmp_path):
    odd = [Label(Passage.from_parts(text), "bad", 1.0) for text in (BEES[:60], PIANOS[:200])]
    odd += [Label(Passage.from_parts(text), "good", 0.0) for text in ("!" * 200, "7 " * 100, "of " * 50)]
    assert min(scores(odd, [BEES, PIANOS], tmp_path)) >= 0.7


def test_the_stage_trains_again_only_if_the_labels_change(workspace, monkeypatch):
    runs = []
    monkeypatch.setattr(training, "train_checker", lambda labels, _: runs.append(len(labels)) or trained())
    (folder := workspace / "data/labels/good").mkdir(parents=True)
    for name, text in (("a", BEES), ("a", BEES), ("b", PIANOS), ("b", BEES)):
        (folder / f"{name}.txt").write_text(text, "utf-8")
        runpy.run_path(str(ROOT / "stages/checker.py"), run_name="__main__")
        assert (workspace / "models/checker/checker.json").read_bytes() == trained()[0].encode()
    assert runs == [1, 2, 1]


def test_too_few_labels_are_refused():
    with pytest.raises(CorpusmillError, match="has 0 good passages and needs 20"):
        train_checker([], QUICK)
