import random

import pytest
from support.documents import document

from corpusmill.core.versions import edition_date, stated_date, stated_version


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("制度(2024-03-05).md", 20240305),
        ("制度20240305.md", 20240305),
        ("制度2024年3月5日.md", 20240305),
        ("制度_2024.3.5.md", 20240305),
        ("policy 5 March 2024.md", 20240305),
        ("policy Mar 5, 2024.md", 20240305),
        ("2023/制度-2024-11.md", 20241100),
        ("2023/制度.md", 20230000),
        ("订单120240305999.md", 0),
    ],
)
def test_dates_in_names(name, date):
    assert stated_date(document(name, "x")) == date


def test_front_matter_outweighs_the_name():
    assert stated_date(document("2020.md", "x", fields={"Date": "2024/1/2"})) == 20240102


def test_versions_are_in_order():
    names = ["a.md", "a-v1.md", "a V1.9.md", "a_v1.10.md", "a第2版.md", "a第三版.md"]
    versions = [stated_version(document(name, "x")) for name in names]
    assert versions == sorted(set(versions))
    assert stated_version(document("a.md", "x", fields={"version": "v1.10"})) == versions[3]


@pytest.mark.parametrize(
    ("name", "text", "date"),
    [
        ("a.md", "本办法自2026年1月1日起施行。", 20260101),
        ("a.md", "本制度从 2026 年 3 月 15 日起正式执行。", 20260315),
        ("a.md", "本规定自二〇二六年十二月二十一日起实施。", 20261221),
        ("a.md", "本规定于二零二六年十月十日生效。", 20261010),
        ("a.md", "自2026年1月1日起施行，原自2019年5月1日起施行的办法废止。", 20260101),
        ("a.md", "生效日期：2026-02-03", 20260203),
        ("a.md", "| 修订日期 | 2026/2/3 |", 20260203),
        ("a.md", "This policy is effective as of January 5, 2026.", 20260105),
        ("a.md", "It comes into force on 1st of March 2026.", 20260301),
        ("a.md", "Last updated: 2026-04-09", 20260409),
        ("a.md", "公司于2030年1月1日迁址，合同到2031年5月到期。", 0),
        ("a.md", "An effective 2048 strategy.", 0),
        ("a（2025版）.md", "自2025年6月1日起施行。", 20250601),
        ("a（2025版）.md", "自1994年7月1日起施行。", 20250000),
        ("a-2025-03-04.md", "自2026年1月1日起施行。", 20250304),
    ],
)
def test_an_effective_date_counts_where_the_name_does_not_say(name, text, date):
    assert edition_date(document(name, text)) == date


@pytest.mark.parametrize("verb", ["施行", "实施", "实行", "执行", "试行", "生效"])
def test_each_verb_puts_a_text_in_force(verb):
    assert edition_date(document("a.md", f"自2021年3月4日起{verb}。")) == 20210304


def test_the_cues_miss_no_date(monkeypatch):
    rng = random.Random(0)
    labels = ["生效日期", "更新时间", "Effective", "EFFECTIVE DATE", "takes effect", "take force", "into effect"]
    labels += ["Last updated", "last Revised", "effects", "日期"]
    dates = ["2021年3月4日", "二〇二〇年五月", "as of 5 March 2019", "2018-07-09", "soon"]
    texts = [f"{rng.choice(labels)}{rng.choice(':：| 的')}{rng.choice(dates)}。" for _ in range(500)]
    found = [edition_date(document("a.md", text)) for text in texts]
    monkeypatch.setattr("corpusmill.core.versions._has_cue", lambda _: True)
    assert [edition_date(document("a.md", text)) for text in texts] == found
    assert any(found)
