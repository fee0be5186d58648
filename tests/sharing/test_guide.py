"""docs/review.md, run from the wheel."""

import json

from support.guides import blocks, run_script
from support.projects import Project
from support.wheel import install_wheel

GOOD = {"policies/会议室使用办法.md", "manuals/battery-care.md"}
JUNK = {
    "inbox/特价.txt": "advert",
    "inbox/重连.txt": "repetition",
    "inbox/导出.txt": "garbled",
    "inbox/草稿.txt": "too_short",
}
EDITED = "policies/员工休假管理办法.md"


def assert_right_causes(diff):
    causes = {cause["kind"]: cause for cause in diff["causes"] if len(cause["factors"]) == 1}
    new, edited, limit = causes["file_added"], causes["file_edited"], causes["param"]
    assert set(new["sources"]) == GOOD | set(JUNK)
    assert {source: rule["rule"] for rule in new["rules"] for source in rule["sources"]} == JUNK
    assert new["stages"]["filter"]["added"] == len(GOOD)
    assert list(edited["sources"]) == [EDITED]
    assert "半" in "".join(part["text"] for part in edited["examples"][0]["words"] if part["op"] == "added")
    assert limit["factors"] == [{"kind": "param", "name": "chunk.max_chars", "old": 1200, "new": 800}]
    assert next(iter(limit["stages"])) == "chunk"
    kinds = {factor["kind"] for cause in diff["causes"] for factor in cause["factors"]}
    assert kinds == {"file_added", "file_edited", "param"}
    assert [diff["stages"]["clean"][change] for change in ("added", "removed", "changed")] == [6, 0, 1]


def test_a_week_of_review(tmp_path):
    installed, week = install_wheel(tmp_path), Project(tmp_path / "week")
    monday, tuesday, wednesday, thursday, friday = blocks("review.md").values()

    assert "Gates: 0 failed" in run_script(Project(tmp_path), monday, installed).stdout
    run_script(week, tuesday, installed)

    shown = run_script(week, wednesday, installed).stdout
    assert all(
        words in shown for words in ("new file", "edited file", "chunk.max_chars: 1200 → 800", "advert.max_share")
    )
    assert_right_causes(json.loads(week.run(*installed, "corpusmill", "diff", "main", "--json").stdout))

    (failure,) = [
        line for line in run_script(week, thursday, installed).stdout.splitlines() if line.startswith("FAILED")
    ]
    (promised,) = blocks("review.md", "text").values()
    assert failure.startswith(promised.strip())
    assert sum(source in failure for source in JUNK) == 3

    assert "Gates: 0 failed" in run_script(week, friday, installed).stdout
    rows = week.rows("data/dataset/pt_train.jsonl") + week.rows("data/dataset/pt_val.jsonl")
    assert {row["metadata"]["source"] for row in rows} >= GOOD
    assert "午休一个半小时" in "".join(row["text"] for row in rows)
