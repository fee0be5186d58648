"""What `dvc repro` makes of the sample."""

import json
import re
import subprocess

import pytest
import yaml
from mlflow import MlflowClient

RECORD_FOLDERS = ("cleaned", "filtered", "deduped", "chunks", "scored")


@pytest.mark.parametrize("folder", RECORD_FOLDERS)
def test_records_keep_the_contract(built_sample, folder):
    rows = built_sample.rows(f"data/{folder}")
    assert len({row["id"] for row in rows}) == len(rows) > 30
    for row in rows:
        assert re.fullmatch("[0-9a-f]{16,}", row["id"])
        assert row["text"].strip()
        assert (built_sample.path / "data/raw" / row["metadata"]["source"]).is_file()


def test_every_file_is_cleaned_or_in_the_ledger(built_sample):
    raw = built_sample.path / "data/raw"
    sources = {row["metadata"]["source"] for row in built_sample.rows("data/cleaned")}
    sources |= {row["source"] for row in built_sample.rows("data/ledger/clean")}
    assert sources == {path.relative_to(raw).as_posix() for path in raw.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("stage", "source", "target"),
    [("filter", "cleaned", "filtered"), ("dedup", "filtered", "deduped"), ("score", "chunks", "scored")],
)
def test_every_record_is_kept_or_in_the_ledger(built_sample, stage, source, target):
    came, kept, dropped = (
        [row["id"] for row in built_sample.rows(f"data/{name}")] for name in (source, target, f"ledger/{stage}")
    )
    assert sorted(came) == sorted(kept + dropped)
    assert dropped, "the sample should give every stage something to show"
    assert [built_sample.metrics(stage)[name] for name in ("in", "kept", "dropped")] == [
        len(came),
        len(kept),
        len(dropped),
    ]


def test_personal_data_stops_at_the_first_stage(built_sample):
    raw = b"\n".join(built_sample.contents("data/raw").values())
    personal = set(
        re.findall(rb"(?<![\w-])(?:1[3-9]\d{9}|\d{6}(?:19|20)\d{9}[\dX]|\w{3,}@\w+\.(?:com|cn))(?![\w-])", raw)
    )
    assert len(personal) > 5
    made = {"mlflow.db": (built_sample.path / "mlflow.db").read_bytes()}
    for folder in ("data", "metrics", "models", "reports"):
        made |= built_sample.contents(folder)
    outputs = {name: content for name, content in made.items() if not name.startswith("data/raw/")}
    assert [(name, value) for name, content in outputs.items() for value in personal if value in content] == []


def test_the_version_is_in_mlflow(built_sample):
    client = MlflowClient(f"sqlite:///{built_sample.path / 'mlflow.db'}")
    (run,) = client.search_runs([client.get_experiment_by_name("corpusmill").experiment_id])
    locked = yaml.safe_load((built_sample.path / "dvc.lock").read_text("utf-8"))["stages"]
    hashes = {out["path"]: out["md5"] for stage in locked.values() for out in stage["outs"]}
    first_commit = subprocess.check_output(["git", "rev-parse", "HEAD~"], cwd=built_sample.path, text=True).strip()
    assert run.info.status == "FINISHED"
    assert run.data.tags["git_commit"] == first_commit
    assert run.data.tags["dataset_hash"] == hashes["data/dataset"]
    assert run.data.tags["dvc.data.chunks"] == hashes["data/chunks"]
    assert json.loads(run.data.params["chunk.max_chars"]) == 1200
    assert run.data.metrics["filter.dropped"] == built_sample.metrics("filter")["dropped"]


def test_summary_says_what_was_made_and_where(built_sample):
    summary = built_sample.run("corpusmill", "summary").stdout
    assert re.search(rf"data/chunks +{len(built_sample.rows('data/chunks'))} chunks", summary)
    assert "data/dataset" in summary
