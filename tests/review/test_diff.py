"""Counts and causes, on branches that change much at once."""

import json
import shutil
from collections import Counter

import msgspec
import pytest
from support.history import HOSTILE_NAME, PHONE, STAFF_ID
from support.projects import Project

from corpusmill.review.diff import diff_versions
from corpusmill.review.tables import TABLES
from corpusmill.review.version import open_versions


@pytest.fixture(scope="module")
def diffs(history):
    def compare(*names):
        with open_versions(history.path, *names) as (old, new):
            return msgspec.to_builtins(diff_versions(old, new))

    pairs = ("base", "files"), ("base", "settings"), ("files", "base"), ("settings", "base"), ("settings", "files")
    return {names: compare(*names) for names in pairs}


def cause(diff, *factors, via=""):
    """The one cause with just these factors, each a name or else a kind."""
    (found,) = [
        story
        for story in diff["causes"]
        if [factor["name"] or factor["kind"] for factor in story["factors"]] == list(factors)
        and story["kind"] == (via or story["factors"][0]["kind"])
    ]
    return found


def drops(story):
    return {(rule["stage"], rule["rule"], source) for rule in story["rules"] for source in rule["sources"]}


def first_effect(story):
    stage, counts = next(iter(story["stages"].items()))
    return stage, {change: count for change, count in counts.items() if count}


def edits(example):
    return [(part["op"], part["text"]) for part in example["words"] if part["op"] in ("removed", "added")]


def test_counts_equal_those_of_the_outputs_themselves(history, diffs):
    def rows(branch, path):
        built = Project(history.path / ".git/built" / branch)
        return {row["id"]: row for row in built.rows(path)}

    for (old_branch, new_branch), diff in diffs.items():
        for stage, table in TABLES.items():
            old, new, own = rows(old_branch, table.path), rows(new_branch, table.path), diff["stages"][stage]
            assert (own["before"], own["after"]) == (len(old), len(new))
            assert own["added"] + own["moved"] == len(new.keys() - old.keys())
            assert own["removed"] + own["moved"] == len(old.keys() - new.keys())
            assert own["changed"] == sum(old[key] != new[key] for key in old.keys() & new.keys())


def test_causes_and_sources_add_up_and_none_is_unknown(diffs):
    for diff in diffs.values():
        kinds = [{factor["kind"] for factor in story["factors"]} for story in diff["causes"]]
        assert not any(own & {"unknown", "build"} or own == {"code"} for own in kinds)
        for stage, own in diff["stages"].items():
            stories = [story["stages"][stage] for story in diff["causes"] if stage in story["stages"]]
            for change in ("added", "removed", "changed", "moved", "dropped"):
                for parts in (own["causes"], own["sources"].values(), stories):
                    assert sum(part[change] for part in parts) == own[change]


def test_new_files_with_the_rules_that_drop_the_junk(diffs):
    new = cause(diffs["base", "files"], "file_added")
    assert set(new["sources"]) == {HOSTILE_NAME, "junk/advert.txt", "junk/broken.pdf", "policies/博客.html"}
    assert drops(new) >= {("filter", "advert", "junk/advert.txt"), ("clean", "truncated", "junk/broken.pdf")}
    assert {example["source"] for example in new["examples"]} == {HOSTILE_NAME, "policies/博客.html"}


def test_an_edit_shows_word_by_word_and_an_inserted_line_adds_one_record(diffs):
    edited = cause(diffs["base", "files"], "file_edited")
    assert edited["sources"] == {"manuals/保修说明.md": 1, "tips/tips.jsonl": 1}
    assert first_effect(edited) == ("clean", {"added": 1, "changed": 1})
    assert edits(edited["examples"][0]) == [("removed", "五个工作日"), ("added", "十个自然日")]


def test_a_renamed_file_moves_at_every_stage(diffs):
    moved = cause(diffs["base", "files"], "file_moved")
    assert moved["examples"][0]["old_source"] == "manuals/现场巡检与保养说明.txt"
    assert list(moved["sources"]) == ["manuals/巡检.txt"]
    assert list(moved["stages"]) == ["clean", "filter", "dedup", "chunk", "score", "samples", "dataset"]
    assert all(counts["moved"] == sum(counts.values()) for counts in moved["stages"].values())


def test_a_file_that_is_renamed_and_edited_is_both(diffs):
    both = cause(diffs["base", "files"], "file_edited", "file_moved")
    assert first_effect(both) == ("clean", {"moved": 1})
    assert edits(both["examples"][0]) == [("added", "全体")]
    assert list(cause(diffs["base", "files"], "file_removed")["sources"]) == ["manuals/edge-scripting-guide.md"]


def test_a_new_copy_with_more_trust_pushes_the_old_one_out(diffs):
    pushed = cause(diffs["base", "files"], "file_added", via="duplicate")
    assert drops(pushed) == {("dedup", "duplicate", "web/博客-MQTT消息为什么会重复.html")}
    assert first_effect(cause(diffs["files", "base"], "file_removed", via="duplicate")) == (
        "dedup",
        {"added": 1, "undropped": 1},
    )


def test_a_limit_for_one_source_is_blamed_for_that_source_alone(diffs):
    diff = diffs["base", "files"]
    shorter = cause(diff, "filter.by_source.clients.min_chars")
    assert [(factor["old"], factor["new"]) for factor in shorter["factors"]] == [(30, 100)]
    assert drops(shorter) == {("filter", "too_short", "clients/[PHONE_MASKED]-回访.md")}
    assert list(cause(diff, "chunk.by_source.manuals/开放接口手册.md.max_chars")["sources"]) == [
        "manuals/开放接口手册.md"
    ]
    assert [factor["name"] for factor in diff["without_effect"]] == ["filter.too_long.max_chars"]


@pytest.mark.parametrize(
    ("factor", "stage", "change", "source"),
    [
        ("clean.mask.patterns.staff_id", "clean", "changed", "manuals/保修说明.md"),
        ("data/lists/glossary.csv", "clean", "changed", "tips/tips.jsonl"),
        ("data/lists/filter/blocked_words.txt", "filter", "removed", "tips/tips.jsonl"),
        ("dedup.paragraphs.enabled", "dedup", "changed", "stock/备件管理.md"),
        ("score.by_source.web.min_score", "score", "removed", "web/冷库温度监测案例.html"),
        ("wiki.sources", "wiki", "added", "clients/[PHONE_MASKED]-回访.md"),
        ("samples.continuation_grades", "samples", "removed", None),
        ("dataset.exclude_sources", "dataset", "removed", "policies/隐私政策.md"),
    ],
)
def test_each_of_many_settings_gets_its_own_effect_both_ways(diffs, factor, stage, change, source):
    undone = {"added": "removed", "removed": "added"}.get(change, change)
    for names, wanted in ((("base", "settings"), change), (("settings", "base"), undone)):
        story = cause(diffs[names], factor)
        first, counts = first_effect(story)
        assert (first, counts.keys() - {"dropped", "undropped"}) == (stage, {wanted})
        assert source is None or source in story["sources"]


def test_a_wiki_page_that_goes_with_its_chunks_has_their_cause(diffs):
    story = cause(diffs["base", "settings"], "score.by_source.notes/QG*.min_score")
    assert ("dataset", "low_quality_source", "notes/QG-500试点回访.txt") in drops(story)


def test_code_and_a_param_that_could_each_explain_a_row_are_both_named(diffs):
    both = cause(diffs["settings", "files"], "chunk.by_source.manuals/开放接口手册.md.max_chars", "chunk")
    assert list(both["sources"]) == ["manuals/开放接口手册.md"]


def test_code_that_changes_no_record_is_not_blamed(diffs):
    idle = {(factor["kind"], factor["name"]) for factor in diffs["base", "settings"]["without_effect"]}
    assert idle == {("code", "chunk"), ("param", "filter.repetition.max_share")}


def test_what_one_version_masks_is_not_shown_from_the_other(diffs):
    for diff in diffs.values():
        text = json.dumps(diff, ensure_ascii=False)
        assert not any(secret in text for secret in (PHONE, STAFF_ID, "13900139000"))


def test_changed_code_and_a_new_split_in_the_workspace(history, tmp_path, command):
    project = history.copy(tmp_path / "project")
    assert "No record differs." in command(project.path, "diff").out

    project.set_param("dataset.split.seed", 7)
    assert "not fully built (dataset: the params in `dataset` changed)" in command(project.path, "diff").out

    script = project.path / "stages/wiki.py"
    script.write_text(
        f"from corpusmill.generate.wiki import pages\npages.as_label = str.swapcase\n{script.read_text()}"
    )
    shutil.rmtree(project.path / ".corpusmill/cache")  # its keys know the package's code, but not a script's patch
    project.environment["CORPUSMILL_WORKERS"] = "1"
    project.repro("dataset")
    diff = json.loads(command(project.path / "data", "diff", "--json").out)
    assert (diff["new"], diff["notes"]) == ("workspace", [])
    assert cause(diff, "wiki")["kind"] == "code"
    assert first_effect(cause(diff, "wiki"))[0] == "wiki"
    split = cause(diff, "dataset.split.seed")
    assert list(split["stages"]) == ["dataset"]
    assert Counter(name for example in split["examples"] for name in example["fields"]).keys() == {"split"}
