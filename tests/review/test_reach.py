"""Which of a stage's changed params is blamed for one ledger row."""

import json

import pytest

from corpusmill.core import Drop
from corpusmill.review.factors import Settings
from corpusmill.review.reach import Suspects
from corpusmill.review.store import Store
from corpusmill.review.version import WORKSPACE, Version


@pytest.fixture
def blamed(tmp_path):
    def version(name, stage, params):
        (project := tmp_path / name).mkdir(exist_ok=True)
        (project / "dvc.lock").write_text(json.dumps({"stages": {stage: {"params": {"params.yaml": {stage: params}}}}}))
        return Version(Store(project, tmp_path), WORKSPACE)

    def run(stage, old, new, reason, **detail):
        suspects = Suspects(Settings(version("old", stage, old), version("new", stage, new), stage))
        return [factor.name for factor in suspects.of_drop(Drop("0" * 20, "a.md", reason, detail), is_new=True)[0]]

    return run


@pytest.mark.parametrize(("length", "wanted"), [(29, []), (30, ["filter.min_chars"]), (99, ["filter.min_chars"])])
def test_a_limit_is_blamed_only_for_values_that_it_passed_over(blamed, length, wanted):
    old, new = {"min_chars": 30, "advert": {"max_share": 0.4}}, {"min_chars": 100, "advert": {"max_share": 0.1}}
    assert blamed("filter", old, new, "too_short", value=length, limit=100, param="filter.min_chars") == wanted


def test_the_similarity_for_long_records_is_not_blamed_for_a_short_one(blamed):
    old, new = ({"similarity": limit, "short": {"similarity": 0.9}} for limit in (0.95, 0.85))
    for limit, param, wanted in ((0.9, "dedup.short.similarity", []), (0.85, "dedup.similarity", ["dedup.similarity"])):
        assert (
            blamed("dedup", old, new, "near_duplicate", twin="1", similarity=0.92, limit=limit, param=param) == wanted
        )
