"""Where versions are read from, and what is said when they can't be."""

import json
import random
import shutil

import pytest
from support.documents import document, paragraph
from support.projects import Project

from corpusmill.core import ShardWriter, fresh_folder
from corpusmill.review.version import open_versions


def counts(said):
    assert said.code == 0, said.error
    stages = json.loads(said.out)["stages"]
    return {
        stage: [own[change] for change in ("added", "removed", "changed", "moved")] for stage, own in stages.items()
    }


def test_a_clone_reads_the_remote_and_says_what_to_pull_without_one(history, tmp_path, command):
    origin, clone = history.copy(tmp_path / "origin"), Project(tmp_path / "clone")
    origin.run("git", "clone", "--quiet", ".", str(clone.path))
    wanted = command(origin.path, "diff", "base", "--json")

    said = command(clone.path, "diff", "origin/base")
    assert (said.code, said.out, said.error.count("\n")) == (1, "", 1)
    assert all(words in said.error for words in ("data/cleaned", "dvc remote add", "dvc fetch"))

    (remote := tmp_path / "remote").mkdir()
    for project in (origin, clone):
        project.write(".dvc/config.local", f"[core]\nremote = shared\n['remote \"shared\"']\nurl = {remote}\n")
    assert "must `dvc push`" in command(clone.path, "diff", "origin/base").error

    origin.run("dvc", "push", "--all-branches")
    said = command(clone.path, "diff", "origin/base", "HEAD", "--json")
    assert counts(said) == counts(wanted)
    causes = [[story["text"] for story in json.loads(one.out)["causes"]] for one in (said, wanted)]
    assert causes[0] == causes[1]

    traced = command(clone.path, "why", "维修通常需要十个自然日").out
    assert all(words in traced for words in ("manuals/保修说明.md", "in the dataset", "dvc pull data/raw"))
    assert not (clone.path / "data/cleaned").exists()
    assert not (clone.path / ".dvc/cache").exists()
    assert clone.run("git", "status", "--porcelain").stdout == ""


def test_an_experiment_is_a_version(history, tmp_path, command):
    project = history.copy(tmp_path / "project")
    project.run("dvc", "exp", "run", "--name", "polite", "--set-param", "dataset.system=Answer briefly", "dataset")
    project.run("git", "checkout", ".")

    diff = json.loads(command(project.path, "diff", "HEAD", "polite", "--json").out)
    (story,) = diff["causes"]
    assert story["text"] == 'dataset.system: "" → Answer briefly'
    instructions = project.rows("data/dataset/sft_train.jsonl") + project.rows("data/dataset/sft_val.jsonl")
    assert diff["stages"]["dataset"]["changed"] == len(instructions)


def test_three_dots_compare_with_the_branch_point(history, command):
    wanted = counts(command(history.path, "diff", "base", "files", "--json"))
    assert counts(command(history.path, "diff", "settings...files", "--json")) == wanted
    assert counts(command(history.path, "diff", "base..", "--json")) == wanted
    assert counts(command(history.path, "diff", "settings..files", "--json")) != wanted


def test_against_a_commit_with_nothing_built_all_is_new(history, command):
    first = history.run("git", "rev-list", "--max-parents=0", "HEAD").stdout.strip()
    diff = json.loads(command(history.path, "diff", first, "--json").out)
    assert "has no dvc.lock" in diff["notes"][0]
    assert [story["kind"] for story in diff["causes"]] == ["file_added"]
    assert diff["stages"]["dataset"]["added"] == len(history.rows("data/dataset"))


@pytest.mark.parametrize(
    "words", [["nowhere"], ["base", "files", "settings"], [""], ["--examples", "-1"], ["--", "--output=x"], ["a...b"]]
)
def test_a_wrong_call_gets_one_line(history, command, words):
    said = command(history.path, "diff", *words)
    assert (said.code, said.out, said.error.count("\n")) == (2, "", 1)


def test_only_shards_that_differ_are_opened(tmp_path, command):
    rng, project = random.Random(5), Project(tmp_path)
    project.write("params.yaml", "{}\n")
    project.write("stages/clean.py", "")
    project.write("dvc.yaml", "stages: {clean: {cmd: python stages/clean.py, outs: [data/cleaned]}}\n")
    project.run("git", "init", "--quiet")
    project.write(".dvc/config", "[core]\nanalytics = false\ncheck_update = false\n")
    records = {number: document(f"{number:04}.md", [paragraph(rng)]) for number in range(0, 2000, 2)}

    def commit():
        with ShardWriter(fresh_folder(tmp_path / "data/cleaned"), 4000) as writer:
            writer.write(records[number] for number in sorted(records))
        project.run("dvc", "commit", "--force")
        project.run("git", "add", "dvc.lock")
        project.run("git", "commit", "--message", "Build")

    commit()
    removed, changed = (numbers := rng.sample(sorted(records), 12))[:5], numbers[5:]
    for number in (*changed, *rng.sample(range(1, 2000, 2), 9)):
        records[number] = document(f"{number:04}.md", [paragraph(rng)])
    for number in removed:
        del records[number]
    commit()

    shutil.rmtree(tmp_path / "data")
    with open_versions(tmp_path, "HEAD~1", "HEAD") as (old, new):
        same = old.shards("data/cleaned").items() & new.shards("data/cleaned").items()
        assert len(same) > 50
        for name, _ in same:
            old.path(name).unlink()
    assert counts(command(tmp_path, "diff", "HEAD~1", "HEAD", "--json"))["clean"] == [9, 5, 7, 0]

    with open_versions(tmp_path, "HEAD") as (new,):
        damaged = new.path(min(new.shards("data/cleaned").items() - same)[0])
    damaged.chmod(0o644)
    damaged.write_bytes(b"not JSON\n")
    said = command(tmp_path, "diff", "HEAD~1", "HEAD")
    assert (said.code, said.error.count("\n")) == (1, 1)
    assert "is damaged" in said.error
