import re

import pytest
import yaml
from support.commands import call
from support.projects import REPOSITORY, Project
from support.wheel import install_wheel

from corpusmill.core.params import read_params_file

DEFAULTS = read_params_file(REPOSITORY / "params.yaml")


def files(project):
    return {name: content for name, content in project.contents(".").items() if not name.startswith(".git/")}


def test_a_new_project_is_committed_and_git_ignores_its_documents(fresh):
    assert list((fresh.path / "data/raw").iterdir()) == []
    fresh.write("data/raw/名单.txt", "13800138000")
    fresh.write("data/collected/page.html", "13800138000")
    assert fresh.run("git", "status", "--porcelain", "--branch").stdout == "## main\n"


@pytest.mark.parametrize(
    ("folder", "place", "command"), [(".", "this folder", "dvc repro"), ("a b", "a b", "cd 'a b' && dvc repro")]
)
def test_it_says_what_to_run_next(tmp_path, folder, place, command):
    said = Project(tmp_path).run("corpusmill", "init", folder, "--sample").stderr.splitlines()
    assert (said[0], said[-1]) == (f"Made a project in {place}.", f"Run: {command}")


def test_it_has_every_input_that_no_stage_makes(fresh):
    stages = [
        stage.get("do", stage) for stage in yaml.safe_load((fresh.path / "dvc.yaml").read_bytes())["stages"].values()
    ]
    entries = [entry for stage in stages for role in ("outs", "metrics", "plots") for entry in stage.get(role, ())]
    made = tuple(entry if isinstance(entry, str) else next(iter(entry)) for entry in entries)
    inputs = {dep.replace("${code}", ".corpusmill/code") for stage in stages for dep in stage["deps"]}
    assert [name for name in inputs if not name.startswith(made) and not (fresh.path / name).exists()] == []


def test_the_wheel_makes_the_same_project_and_switches_training_off(tmp_path):
    installed = install_wheel(tmp_path)
    said = Project(tmp_path).run(*installed, "corpusmill", "init", "wheel", "--sample", "--profile", "gpu").stderr
    assert "Training is off" in said
    assert "[train]" in said
    assert "train.runs" in said

    call(tmp_path, "init", "checkout", "--sample", "--profile", "gpu", "--no-train")
    from_wheel, from_checkout = files(Project(tmp_path / "wheel")), files(Project(tmp_path / "checkout"))
    assert from_wheel.keys() == from_checkout.keys()
    differing = {name for name in from_wheel if from_wheel[name] != from_checkout[name]}
    assert all(b" absent" in from_wheel[name] and name.startswith(".corpusmill/code/") for name in differing)
    params = read_params_file(tmp_path / "wheel/params.yaml")
    assert (params["train"]["runs"], params["llm"]["backend"]) == ({}, "vllm")


def test_the_comment_in_the_params_switches_training_on_again(tmp_path):
    call(tmp_path, "init", ".", "--no-train")
    assert read_params_file(tmp_path / "params.yaml") == DEFAULTS | {"train": DEFAULTS["train"] | {"runs": {}}}
    above, below = re.split(r"  runs: \{\} # off.*\n", (tmp_path / "params.yaml").read_text("utf-8"))
    commented = re.match(r"(  # .*\n)+", below)[0]
    restored = above + re.sub(r"(?m)^  # ", "  ", commented) + below.removeprefix(commented)
    assert restored == (REPOSITORY / "params.yaml").read_text("utf-8")


def test_a_profile_replaces_the_runs_and_keeps_the_other_params(tmp_path):
    call(tmp_path, "init", ".", "--profile", "gpu")
    params, profile = read_params_file(tmp_path / "params.yaml"), read_params_file(REPOSITORY / "profiles/gpu.yaml")
    assert params["train"]["runs"] == profile["train"]["runs"]
    assert params["llm"] == DEFAULTS["llm"] | profile["llm"]
    assert params["gates"] == DEFAULTS["gates"]


def test_what_a_folder_already_holds_is_kept_and_not_committed(tmp_path):
    project = Project(tmp_path)
    own = {"README.md": b"ours", "data/raw/a.txt": b"13800138000", "secrets.env": b"KEY=1"}
    for name, content in (own | {".gitignore": b"*.bak"}).items():
        project.write(name, content)
    call(tmp_path, "init", ".")
    assert own.items() <= files(project).items()
    assert (tmp_path / ".gitignore").read_text().startswith("*.bak\n")
    assert own.keys().isdisjoint(project.run("git", "ls-files").stdout.splitlines())


def test_a_repository_that_exists_gets_no_commit(tmp_path):
    project = Project(tmp_path)
    project.run("git", "init")
    project.commit("Ours")
    assert "not committed yet" in call(tmp_path, "init", ".")
    assert project.run("git", "log", "--format=%s").stdout == "Ours\n"


@pytest.mark.parametrize(
    ("name", "complaint"),
    [("params.yaml", "params.yaml exists"), ("data", "data is a file"), ("data/raw/a.txt", "git tracks data/raw")],
)
def test_a_clash_stops_it_before_anything_is_written(tmp_path, name, complaint):
    project = Project(tmp_path)
    project.write(name, "ours")
    project.run("git", "init")
    project.commit()
    (line,) = call(tmp_path, "init", ".", code=2).splitlines()
    assert complaint in line
    assert files(project) == {name: b"ours"}


def test_a_second_init_points_to_upgrade(fresh):
    assert "corpusmill upgrade" in call(fresh.path, "init", ".", code=2)
