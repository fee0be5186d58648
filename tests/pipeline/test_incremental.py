"""After any sequence of changes, a rebuild gives the bytes of a build from nothing."""

import json
import random
import shutil

import pytest
from support.building import bare_project, build, differences, made_up_document, sample_paragraphs

from corpusmill.core import ShardWriter

PARAMS = {
    "filter.min_chars": (30, 450),
    "chunk.max_chars": (400, 1200),
    "dedup.similarity": (0.7, 0.85),
    "dedup.paragraphs.enabled": (True, False),
    "score.min_score": (0.7, 0.98),
    "clean.mask.types": (["phone"], ["phone", "email", "name"]),
}


@pytest.fixture(autouse=True)
def tiny_shards(monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "1")
    monkeypatch.delenv("DVC_ROOT", raising=False)
    monkeypatch.setattr(ShardWriter.__init__, "__defaults__", (5_000,))
    monkeypatch.setattr("corpusmill.clean.parts.SHARD_BYTES", 5_000)
    for module in ("corpusmill.readers.pieces", "corpusmill.clean.files"):
        monkeypatch.setattr(f"{module}.PIECE_BYTES", 8_000)


class Changes:
    def __init__(self, project, seed):
        self.project, self.rng, self.paragraphs = project, random.Random(seed), sample_paragraphs()
        self.raw = project.path / "data/raw"

    def some_file(self):
        return self.rng.choice(sorted(self.raw.rglob("*.md")))

    def new_path(self):
        path = self.raw / self.rng.choice(["notes", "policies", "web"]) / f"{self.rng.randrange(10**6)}.md"
        path.parent.mkdir(exist_ok=True)
        return path

    def add(self):
        self.new_path().write_text(made_up_document(self.rng, self.paragraphs))

    def add_record(self):
        path = self.raw / "records.jsonl"
        lines = path.read_text().splitlines() if path.exists() else []
        lines.insert(self.rng.randint(0, len(lines)), json.dumps({"text": self.rng.choice(self.paragraphs)}))
        path.write_text("\n".join(lines))

    def copy(self):
        self.new_path().write_text(self.some_file().read_text() + self.rng.choice(["", "\n以上。\n"]))

    def edit(self):
        path = self.some_file()
        path.write_text(path.read_text().replace("\n\n", f"\n\n{self.rng.choice(self.paragraphs)}\n\n", 1))

    def rename(self):
        self.some_file().rename(self.new_path())

    def delete(self):
        self.some_file().unlink()

    def delete_a_keeper(self):
        rows = self.project.rows("data/ledger/dedup")
        keepers = [self.raw / row["detail"].get("twin_source", "") for row in rows]
        next(path for path in keepers if path.suffix == ".md" and path.exists()).unlink()

    def set_param(self):
        name = self.rng.choice(sorted(PARAMS))
        self.project.set_param(name, self.rng.choice(PARAMS[name]))


@pytest.mark.parametrize("seed", range(2))
def test_a_rebuild_equals_a_cold_build(built_sample, tmp_path, seed):
    project = bare_project(built_sample, tmp_path / "warm")
    changes = Changes(project, seed)
    for change in [changes.add] * 14 + [changes.add_record] * 8 + [changes.copy] * 5:
        change()
    build(project)
    assert len(list((project.path / "data/cleaned").glob("*.jsonl"))) > 3

    kinds = [
        changes.add,
        changes.add_record,
        changes.copy,
        changes.edit,
        changes.rename,
        changes.delete,
        changes.set_param,
    ]
    changes.rng.shuffle(kinds)
    for step, batch in enumerate([[changes.delete_a_keeper], kinds[:2], kinds[2:4], kinds[4:]]):
        for change in batch:
            change()
        cold = bare_project(built_sample, tmp_path / f"cold{step}")
        shutil.copytree(project.path / "data/raw", cold.path / "data/raw", dirs_exist_ok=True)
        shutil.copy(project.path / "params.yaml", cold.path)
        assert differences(build(project), build(cold)) == []


def test_a_new_document_changes_few_shards(built_sample, tmp_path):
    project = bare_project(built_sample, tmp_path / "project")
    changes = Changes(project, 0)
    for _ in range(40):
        changes.add()
    before = build(project, ("clean", "filter"))
    changes.add()
    changed = differences(before, build(project, ("clean", "filter")))
    assert sum(name.startswith("data/filtered/") for name in before) > 10
    assert 1 <= sum(name.startswith("data/filtered/") for name in changed) <= 2
