import random

import pytest

from corpusmill.core import UsageError
from corpusmill.gates.judge import Gate, judge, load_gates


def verdicts(metrics, base=None, metric="filter.kept_share", **limits):
    return list(judge("gate", Gate(metric, **limits), metrics, base))


@pytest.mark.parametrize(
    ("limits", "status"),
    [
        ({"min": 0.7}, "passed"),
        ({"min": 0.71}, "failed"),
        ({"max": 0.7}, "passed"),
        ({"max": 0.69}, "failed"),
        ({"max_drop": 0.1}, "passed"),  # 0.8 - 0.7 is a little over 0.1 in floats
        ({"max_drop": 0.09}, "failed"),
        ({"max_rise": 0}, "passed"),
        ({"min": 0.5, "max_drop": 0.05}, "failed"),
        ({"min": 0.9, "level": "warn"}, "warned"),
    ],
)
def test_a_value_at_its_limit_passes_and_one_past_it_does_not(limits, status):
    (verdict,) = verdicts({"filter.kept_share": 0.7}, {"filter.kept_share": 0.8}, **limits)
    assert verdict.status == status


def test_a_verdict_gives_the_value_the_base_and_the_broken_limit():
    (verdict,) = verdicts({"filter.kept_share": 0.7}, {"filter.kept_share": 0.8}, min=0.5, max_drop=0.05)
    assert verdict.message == "filter.kept_share is 0.7, was 0.8: past max_drop 0.05"


def test_any_mix_of_limits_agrees_with_plain_comparisons():
    chance = random.Random(0)
    for _ in range(500):
        value, before, low, span, drop, rise = (chance.randint(0, 9) for _ in range(6))
        every = {"min": low - 3, "max": low + span, "max_drop": drop, "max_rise": rise}
        holds = {
            "min": value >= low - 3,
            "max": value <= low + span,
            "max_drop": value >= before - drop,
            "max_rise": value <= before + rise,
        }
        kinds = chance.sample(sorted(every), chance.randint(1, 4))
        (verdict,) = verdicts({"a.b": value}, {"a.b": before}, "a.b", **{kind: every[kind] for kind in kinds})
        assert (verdict.status == "passed") == all(holds[kind] for kind in kinds)


def test_without_a_base_only_absolute_limits_are_judged():
    metrics = {"filter.kept_share": 0.7}
    assert verdicts(metrics, max_drop=0)[0].status == "skipped"
    assert verdicts(metrics, min=0.8, max_drop=0)[0].status == "failed"
    assert verdicts(metrics, metric="new_drops.filter", max=0)[0].status == "skipped"


@pytest.mark.parametrize("value", [None, "0.9", float("nan"), [0.9]])
def test_a_metric_that_is_no_number_fails_even_a_warning(value):
    (verdict,) = verdicts({"filter.kept_share": value}, min=0.5, level="warn")
    assert verdict.status == "failed"
    assert "filter.kept_share is missing" in verdict.message


def test_a_missing_metric_comes_with_a_hint():
    assert "commit metrics/filter.json" in verdicts({}, min=0)[0].message
    assert (
        "did you mean filter.kept_share?"
        in verdicts({"filter.kept_share": 1}, None, "filter.kept_shar", min=0)[0].message
    )


def test_a_reason_that_a_stage_never_met_counts_as_zero():
    now, base = {"filter.dropped": 2, "filter.reasons.advert": 2}, {"filter.dropped": 0}
    assert verdicts(now, base, "filter.reasons.menu", max=0)[0].status == "passed"
    assert verdicts(now, base, "filter.reasons.advert", max_rise=1)[0].status == "failed"


def test_a_pattern_judges_each_match():
    metrics = {"filter.kept_share": 0.4, "score.kept_share": 0.9, "score.kept": 3}
    found = {one.metric: one.status for one in verdicts(metrics, metric="*.kept_share", min=0.5)}
    assert found == {"filter.kept_share": "failed", "score.kept_share": "passed"}
    assert verdicts(metrics, metric="evaluate.*.change", max=0)[0].status == "skipped"


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("{metric: a.b}", "needs a number"),
        ("{metric: a.b, max: .nan}", "needs a number"),
        ("{metric: a.b, min: 2, max: 1}", "min is above max"),
        ("{metric: a.b, max_drop: -1}", "max_drop"),
        ("{metric: a.b, max_rize: 1}", "did you mean max_rise"),
        ("{metric: a.b, max: 1, level: error}", "fail, off, warn"),
        ("{max: 1}", "metric"),
        ("0.5", "expected object"),
    ],
)
def test_a_badly_written_gate_is_named(tmp_path, written, complaint):
    (tmp_path / "params.yaml").write_text(f"gates:\n  mine: {written}\n")
    with pytest.raises(UsageError, match=rf"gates\.mine.*{complaint}"):
        load_gates(tmp_path)


def test_a_gate_can_be_switched_off(tmp_path):
    (tmp_path / "params.yaml").write_text(
        "gates:\n  a: {metric: a.b, max: 1, level: off}\n  b: {metric: a.b, max: 1}\n"
    )
    assert list(load_gates(tmp_path)) == ["b"]
