"""`corpusmill check`, in a clone of the built sample that has no data."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from support.commands import call
from support.projects import Project

from corpusmill.gates.judge import load_gates


@pytest.fixture
def clone(built_sample, tmp_path):
    built_sample.run("git", "clone", "--quiet", ".", tmp_path / "clone")
    return Project(tmp_path / "clone")


def lines(project, status, *words, code=0):
    return [line for line in call(project.path, "check", *words, code=code).splitlines() if line.startswith(status)]


def edit_metrics(project, stage, **changes):
    project.write(f"metrics/{stage}.json", json.dumps(project.metrics(stage) | changes))


def test_the_defaults_pass_on_the_sample_with_git_alone(clone):
    assert not (clone.path / "data/raw").exists()
    assert not (clone.path / ".dvc/cache").exists()
    call(clone.path / "prompts", "check", "--base", "origin/main")

    cases = ElementTree.parse(clone.path / "reports/check.xml").getroot()
    judged = {case.get("name").split()[0] for case in cases if case.find("skipped") is None}
    assert set(load_gates(clone.path)) - judged == {"held_out_loss", "pinned_loss"}
    assert {f"drift drift.{name}" for name in ("words", "length", "sources", "languages")} < {
        c.get("name") for c in cases
    }
    assert (clone.path / "reports/check.md").read_text().startswith("### Gates: 0 failed")
    assert not clone.run("git", "status", "--porcelain").stdout


def test_a_failure_reaches_the_exit_code_and_both_files(clone, tmp_path):
    clone.set_param("gates.checker_accuracy.min", 1.5)
    call(clone.path, "check", "--md", tmp_path / "a.md", "--junit", tmp_path / "new/a.xml", code=1)
    assert "| failed | `checker_accuracy` |" in (tmp_path / "a.md").read_text()
    assert (
        ElementTree.parse(tmp_path / "new/a.xml").find("*[@name='checker_accuracy checker.accuracy']/failure")
        is not None
    )


def test_a_relative_gate_reads_the_base_from_git(clone):
    edit_metrics(clone, "chunk", short_share=0)
    clone.commit()
    clone.run("git", "revert", "--no-edit", "HEAD")
    assert any(
        "short_chunks" in line and "was 0: past max_rise" in line for line in lines(clone, "WARNED", "--base", "HEAD~")
    )
    assert not any("short_chunks" in line for line in lines(clone, "WARNED"))


def test_a_base_from_before_the_first_build_skips_the_relative_gates(clone):
    assert any("new_junk" in line for line in lines(clone, "SKIPPED", "--base", "HEAD~"))


def test_an_unknown_base_is_a_wrong_call(clone):
    assert "git knows no revision 'trunk'" in call(clone.path, "check", "--base", "trunk", code=2)


def test_a_project_that_is_not_built_gets_one_failure(clone):
    for path in (clone.path / "metrics").rglob("*.json"):
        path.unlink()
    (failed,) = lines(clone, "FAILED", code=1)
    assert "nothing is built" in failed


def test_a_missing_metrics_file_fails(clone):
    (clone.path / "metrics/checker.json").unlink()
    failed = "\n".join(lines(clone, "FAILED", code=1))
    assert "checker.accuracy is missing" in failed
    assert "metrics/checker.json is missing" in failed


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda project: project.set_param("filter.min_chars", 31), "filter is stale: the params in `filter` changed"),
        (lambda project: project.set_param("gates.leaks.max", 1), "validate is stale: the params in `gates` changed"),
        (lambda project: edit_metrics(project, "filter", kept_share=1), "metrics/filter.json is not the one"),
        (lambda project: project.write(".corpusmill/code/chunk", "code 0\n"), ".corpusmill/code/chunk changed"),
        (lambda project: project.write("data/lists/filter/advert_words.txt", "特价\n"), "data/lists/filter changed"),
        (lambda project: project.write("data/raw.dvc", "outs: [{path: raw, md5: a.dir}]"), "data/raw changed"),
        (lambda project: (project.path / "dvc.lock").unlink(), "clean is stale: it has never run"),
    ],
)
def test_stale_metrics_fail(clone, change, cause):
    change(clone)
    assert cause in "\n".join(lines(clone, "FAILED", code=1))


def test_a_comment_in_the_params_makes_nothing_stale(clone):
    clone.write("params.yaml", b"# ours\n" + (clone.path / "params.yaml").read_bytes())
    assert any("up_to_date" in line for line in lines(clone, "PASSED"))


def test_a_document_added_since_the_build_makes_it_stale(project):
    assert any("up_to_date" in line for line in lines(project, "PASSED"))
    project.write("data/raw/新/通知.md", "周五盘点。")
    assert lines(project, "FAILED", code=1) == ["FAILED  up_to_date: clean is stale: data/raw changed; run `dvc repro`"]
    shutil.rmtree(project.path / "data/raw/新")
    call(project.path, "check")


def test_a_build_that_stopped_half_way_is_stale(clone):
    lock = (clone.path / "dvc.lock").read_text()
    clone.write(
        "dvc.lock",
        lock.replace("- path: data/cleaned\n      hash: md5\n      md5: ", "- path: data/cleaned\n      md5: f", 1),
    )
    assert "filter is stale: data/cleaned changed" in "\n".join(lines(clone, "FAILED", code=1))


@pytest.mark.parametrize("name", ["dvc.lock", "metrics/filter.json"])
def test_a_merge_conflict_gets_one_line(clone, name):
    clone.write(name, b"<<<<<<< HEAD\n" + (clone.path / name).read_bytes())
    (line,) = call(clone.path, "check", code=1).splitlines()
    assert name in line
    assert "merge" in line


def test_a_reviewer_is_told_of_edited_gates(clone):
    clone.set_param("gates", {"leaks": {"metric": "validate.leaks", "max": 9}})
    warned = "\n".join(lines(clone, "WARNED  edited_gate", "--base", "main", code=1))
    assert "leaks was {metric: validate.leaks, max: 0}, and is {metric: validate.leaks, max: 9}" in warned
    assert "personal_data was {metric: validate.personal_data, max: 0}, and is removed" in warned


def test_loss_is_judged_only_for_runs_that_the_params_still_have(clone):
    clone.write("metrics/evaluate/small.json", json.dumps({"validation": {"change": 0.2}}))
    assert any("held_out_loss" in line for line in lines(clone, "SKIPPED"))
    clone.set_param("train.runs", {"small": [{"stage": "pt"}]})
    assert "WARNED  held_out_loss: evaluate.small.validation.change is 0.2: past max 0" in lines(clone, "WARNED")


def test_training_may_lag_behind_the_data_until_a_loss_gate_can_fail(clone):
    clone.set_param("train.runs", {"small": [{"stage": "pt"}]})
    assert any("train@small is stale" in line for line in lines(clone, "WARNED"))
    clone.set_param("gates.held_out_loss.level", "fail")
    assert any("train@small is stale" in line for line in lines(clone, "FAILED", code=1))
