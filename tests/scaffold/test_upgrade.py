import json

import pytest
from support.commands import call
from support.projects import REPOSITORY

from corpusmill.core.ids import digest_bytes
from corpusmill.core.params import read_params_file
from corpusmill.scaffold.params_file import sections
from corpusmill.scaffold.template import MANIFEST, shipped_files

PROMPT = "prompts/wiki.zh.md"


def read(project, name):
    return (project.path / name).read_bytes()


def as_older_release(project, name, content=b"older\n"):
    """Make it look as if an earlier release had shipped `name` with this content."""
    manifest = json.loads(read(project, MANIFEST))
    manifest["files"][name] = digest_bytes(content)
    project.write(MANIFEST, json.dumps(manifest))
    project.write(name, content)


def test_a_current_project_is_left_as_it_is_with_its_edits(fresh):
    fresh.write(PROMPT, "ours")
    fresh.write("dvc.yaml", read(fresh, "dvc.yaml") + b"# ours\n")
    fresh.set_param("filter.min_chars", 77)
    (fresh.path / "data/labels/menu.jsonl").unlink()
    before = fresh.contents(".")
    assert call(fresh.path / "data", "upgrade") == "The project is up to date.\n"
    assert fresh.contents(".") == before


def test_unedited_files_follow_the_release(fresh):
    for name in (PROMPT, "dvc.yaml", "stages/retired.py"):
        as_older_release(fresh, name)
    (fresh.path / "stages/chunk.py").unlink()
    said = call(fresh.path, "upgrade").splitlines()
    assert set(said) == {f"updated {PROMPT}", "updated dvc.yaml", "removed stages/retired.py", "added stages/chunk.py"}
    assert not fresh.run("git", "status", "--porcelain").stdout


def test_edited_files_are_never_overwritten_or_removed(fresh):
    names = (PROMPT, "stages/chunk.py", "stages/retired.py")
    for name in names:
        as_older_release(fresh, name)
        fresh.write(name, "ours")
    assert "merge stages/chunk.py.new" in call(fresh.path, "upgrade")
    assert read(fresh, "stages/chunk.py.new") == shipped_files()["stages/chunk.py"]
    call(fresh.path, "upgrade")
    assert [read(fresh, name) for name in names] == [b"ours"] * 3


def test_a_restricted_remote_is_a_setting_that_survives_a_new_pipeline(fresh):
    pipeline = shipped_files()["dvc.yaml"]
    as_older_release(fresh, "dvc.yaml", pipeline + b"# older\n")
    fresh.write("dvc.yaml", read(fresh, "dvc.yaml").replace(b"push: false", b"remote: vault"))
    assert call(fresh.path, "upgrade") == "updated dvc.yaml\n"
    assert read(fresh, "dvc.yaml") == pipeline.replace(b"push: false", b"remote: vault")


def test_params_that_dvc_needs_are_added_and_the_users_stay(fresh):
    text = read(fresh, "params.yaml").decode()
    older = text.replace(sections(text)["report"], "").replace(
        sections(text)["dataset"], "dataset:\n  wiki: false # ours\n"
    )
    fresh.write("params.yaml", older)
    said = call(fresh.path, "upgrade")
    assert "added `report`" in said
    assert "added `dataset.format`" in said

    params, defaults = read_params_file(fresh.path / "params.yaml"), read_params_file(REPOSITORY / "params.yaml")
    assert (params["report"], params["dataset"]["wiki"]) == (defaults["report"], False)
    assert b"wiki: false # ours" in read(fresh, "params.yaml")
    assert call(fresh.path, "upgrade") == "The project is up to date.\n"


def test_a_stage_stops_on_old_fingerprints_until_the_upgrade(fresh):
    fresh.write(".corpusmill/code/collect", "code 0\n")
    assert "run `corpusmill upgrade`" in fresh.run("python", "-P", "stages/collect.py", code=1).stderr
    assert "new code or libraries in collect:" in call(fresh.path, "upgrade")
    fresh.run("python", "-P", "stages/collect.py")


@pytest.mark.parametrize(
    ("manifest", "complaint"),
    [("<<<<<<<", "is damaged"), ('{"format": 99, "version": "9.0", "files": {}}', "made by Corpusmill 9.0")],
)
def test_a_manifest_that_it_cannot_use_gets_one_line(fresh, manifest, complaint):
    fresh.write(MANIFEST, manifest)
    (line,) = call(fresh.path, "upgrade", code=1).splitlines()
    assert complaint in line


def test_outside_a_project_it_is_a_wrong_call(tmp_path):
    assert "not in a project" in call(tmp_path, "upgrade", code=2)
