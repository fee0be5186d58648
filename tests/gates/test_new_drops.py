from corpusmill.core.metrics import flatten
from corpusmill.gates.new_drops import Comparison


def filtered(reasons, **folders):
    """Each folder is given as (in, kept)."""
    counts = {
        "dropped": sum(total - kept for total, kept in folders.values()),
        "in_by_folder": {name: total for name, (total, _) in folders.items()},
        "kept_by_folder": {name: kept for name, (_, kept) in folders.items()},
        "reasons": reasons,
    }
    return flatten(counts, "filter.")


BASE = filtered({"menu": 100}, laws=(100_000, 99_900))


def new_drops(metrics, min_chars=30):
    comparison = Comparison(metrics, BASE, {"filter": {"min_chars": min_chars}}, {"filter": {"min_chars": 30}})
    return comparison.new_drop_metrics()["new_drops.filter"]


def test_a_large_corpus_does_not_drown_a_batch_of_junk():
    assert new_drops(filtered({"menu": 100, "advert": 8}, laws=(100_010, 99_902))) == 0.8


def test_nor_do_good_files_in_another_folder():
    assert new_drops(filtered({"menu": 100, "advert": 5}, laws=(101_000, 100_900), inbox=(5, 0))) == 1


def test_two_strays_are_no_batch_but_three_in_three_folders_are():
    assert new_drops(filtered({"menu": 102}, laws=(100_002, 99_900))) == 0
    assert new_drops(filtered({"menu": 103}, laws=(100_001, 99_900), a=(1, 0), b=(1, 0))) == 1


def test_old_documents_that_a_tighter_limit_drops_are_not_blamed_on_new_ones():
    assert new_drops(filtered({"menu": 100, "too_short": 40}, laws=(100_010, 99_870)), min_chars=80) == 0


def test_a_tighter_limit_does_not_excuse_junk():
    assert new_drops(filtered({"menu": 100, "too_short": 45}, laws=(100_000, 99_860), inbox=(5, 0)), 80) == 1
    assert new_drops(filtered({"menu": 108, "too_short": 40}, laws=(100_010, 99_862)), 80) == 0.8


def test_a_renamed_folder_brings_no_new_drops():
    assert new_drops(filtered({"menu": 100}, statutes=(100_000, 99_900))) == 0


def test_the_explanation_needs_no_ledger(tmp_path):
    metrics = filtered({"menu": 101, "advert": 4}, laws=(100_000, 99_900), inbox=(6, 1))
    explanation = Comparison(metrics, BASE, {}, {}).explain("filter", tmp_path)
    assert explanation == " (inbox: 5 of 6 new dropped; advert +4, menu +1)"
