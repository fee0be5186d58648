import json
import random
import runpy
from pathlib import Path

import pytest
from support.filtering import CHINESE, ENGLISH, FRENCH, judge, make_record, verdict

from corpusmill.core import Block, Drop, Record, ShardWriter, UsageError, fresh_folder, read_folder, table_block
from corpusmill.filter import FilterParams
from corpusmill.filter.rules import RULES

TEASER = "春季育苗的全部要点都整理在这一篇文章里面了，建议在动手之前先从头到尾读上一遍。"


def test_each_rule_is_a_key_of_the_params():
    assert {rule.__name__ for rule in RULES} == set(FilterParams.__struct_fields__) - {"min_chars", "by_source"}


def test_the_ledger_names_the_value_the_limit_and_the_param():
    drop = judge(make_record("待补充。"))
    assert (drop.reason, drop.detail) == ("too_short", {"value": 4, "limit": 30, "param": "filter.min_chars"})
    assert verdict("待补充。", min_chars=4) == verdict("待补充。", too_short={"enabled": False}) == "kept"


def test_collected_pages_have_their_own_limits_and_the_ledger_points_to_them():
    short = judge(make_record(CHINESE, source="collected/a.html"))
    assert (short.detail["limit"], short.detail["param"]) == (500, "filter.by_source.collected.min_chars")
    long = judge(make_record(CHINESE * 6000, source="collected/a.html"))
    assert long.detail["param"] == "filter.by_source.collected.too_long.max_chars"


def test_a_source_can_switch_a_rule_off():
    by_source = {"paris/*.md": {"language": {"enabled": False}}}
    assert judge(make_record(FRENCH, source="paris/a.md"), by_source=by_source).text == FRENCH
    assert judge(make_record(FRENCH, source="lyon/a.md"), by_source=by_source).reason == "language"


def test_a_wrong_override_is_named():
    with pytest.raises(UsageError, match=r"filter\.by_source\.web\.symbols\.max_share"):
        verdict(CHINESE, by_source={"web": {"symbols": {"max_share": 40}}})


def test_only_web_prose_needs_three_sentences():
    assert judge(make_record(TEASER, source="a.html")).reason == "few_sentences"
    assert judge(make_record(TEASER, source="a.warc.gz", format="warc.gz")).reason == "few_sentences"
    assert isinstance(judge(make_record(CHINESE, source="a.html")), Record)
    assert isinstance(judge(make_record(TEASER, table_block([["月"], ["三"]]), source="a.html")), Record)
    assert verdict(TEASER) == "kept"


@pytest.mark.parametrize("seed", range(40))
def test_any_text_gets_a_verdict_and_code_and_tables_are_never_changed(seed):
    rng = random.Random(seed)
    pieces = [CHINESE, ENGLISH, FRENCH, "返回顶部", "😀", "𠮷", "`", "$_", "\n", "\ufffd", "。", "İ", "|", " ", "7"]
    kinds = ["heading", "paragraph", "item", "turn", "code", "table", "formula"]
    blocks = [Block(rng.choice(kinds), "".join(rng.choices(pieces, k=rng.randint(1, 4)))) for _ in range(seed % 7 + 1)]
    row = judge(make_record(*blocks), min_chars=0)
    if isinstance(row, Drop):
        assert {"value", "limit", "param"} <= set(row.detail)
    else:
        assert [b for b in row.blocks() if b.kind in kinds[4:]] == [b for b in blocks if b.kind in kinds[4:]]


def test_the_stage_accounts_for_every_record(workspace):
    records = [
        make_record(CHINESE, "返回顶部"),
        make_record(ENGLISH, source="a.md"),
        make_record("短", source="x/a.md"),
    ]
    with ShardWriter(fresh_folder("data/cleaned")) as writer:
        writer.write(records)
    runpy.run_path(str(Path(__file__).parents[2] / "stages/filter.py"), run_name="__main__")
    assert [record.text for record in read_folder("data/filtered", Record)] == [CHINESE, ENGLISH]
    assert [drop.id for drop in read_folder("data/ledger/filter", Drop)] == [records[2].id]
    assert json.loads(Path("metrics/filter.json").read_text()) == {
        "in": 3,
        "kept": 2,
        "dropped": 1,
        "kept_share": 0.6667,
        "reasons": {"too_short": 1},
        "in_by_folder": {"docs": 1, "root": 1, "x": 1},
        "kept_by_folder": {"docs": 1, "root": 1, "x": 0},
        "languages": {"en": 1, "zh": 1},
        "kinds": {"article": 2},
        "removed_lines": {"boilerplate": 1},
    }
