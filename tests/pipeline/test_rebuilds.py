"""DVC runs what a change touches, and nothing else."""

import json
import shutil

import pytest


def test_a_second_run_runs_nothing(project):
    assert project.repro() == []


def test_a_param_reruns_its_stage_and_what_follows(project):
    project.set_param("chunk.max_chars", 700)
    ran = project.repro()
    assert {"chunk", "score", "samples", "dataset", "validate", "track", "gate"} <= set(ran)
    assert {"collect", "clean", "filter", "dedup", "checker", "profile", "wiki"}.isdisjoint(ran)
    assert max(len(row["text"]) for row in project.rows("data/chunks")) <= 700

    params = json.loads(project.run("dvc", "params", "diff", "--json").stdout)
    assert params == {"params.yaml": {"chunk.max_chars": {"old": 1200, "new": 700, "diff": -500}}}
    metrics = json.loads(project.run("dvc", "metrics", "diff", "--json").stdout)
    assert metrics["metrics/chunk.json"]["chunks"]["diff"] > 0
    assert "metrics/clean.json" not in metrics


def test_new_code_makes_only_its_own_stages_stale(project):
    project.write(".corpusmill/code/generate", "code of a later release\n")
    stale = json.loads(project.run("dvc", "status", "--json").stdout)
    assert {"wiki", "samples"} <= set(stale)
    assert {"clean", "filter", "dedup", "chunk", "score"}.isdisjoint(stale)


def test_an_experiment_sets_a_param(project):
    before = project.metrics("filter")["kept"]
    project.run("dvc", "exp", "run", "filter", "--name", "strict", "-S", "filter.min_chars=400")
    metrics = json.loads(project.run("dvc", "metrics", "diff", "HEAD", "strict", "--json").stdout)
    assert metrics["metrics/filter.json"]["kept"]["old"] == before > metrics["metrics/filter.json"]["kept"]["new"]


@pytest.mark.parametrize(
    ("param", "value", "stage", "line"),
    [
        (
            "filter.min_char",
            10,
            "filter",
            "filter: params.yaml: filter.min_char is not a param; did you mean min_chars?",
        ),
        ("dedup.similarity", 1.5, "dedup", "dedup: params.yaml: dedup.similarity is 1.5: expected float <= 1.0"),
    ],
)
def test_a_wrong_param_gets_one_line(project, param, value, stage, line):
    project.set_param(param, value)
    assert project.run("python", "-P", f"stages/{stage}.py", code=2).stderr == f"{line}\n"


def test_no_documents_gets_one_line(project):
    for name in project.contents("data/raw"):
        (project.path / name).unlink()
    errors = project.run("dvc", "repro", code=255).stderr
    assert "clean: data/raw is empty: put your documents there\n" in errors
    assert "Traceback" not in errors


def test_an_empty_wiki_serves_after_a_checkout_which_leaves_out_its_empty_folders(project):
    project.set_param("wiki.kinds", [])
    project.set_param("wiki.sources", [])
    project.repro("wiki")
    shutil.rmtree(project.path / "data/wiki")
    project.run("dvc", "checkout", "data/wiki")
    assert not (project.path / "data/wiki/generated").exists()
    assert {"dataset", "report"} <= set(project.repro("report"))
    assert all(row["metadata"]["kind"] != "page" for row in project.rows("data/dataset/pt_train.jsonl"))
    assert "0 pages" in project.run("corpusmill", "review", "export", "--pages").stderr
