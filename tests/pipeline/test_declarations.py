"""dvc.yaml and params.yaml say exactly what the code does."""

import re
import runpy

import msgspec
import pytest
import yaml
from support.projects import REPOSITORY

from corpusmill.core.fingerprint import packages_used_by
from corpusmill.core.metrics import flatten
from corpusmill.core.params import convert_params, read_params_file

PIPELINE = yaml.safe_load((REPOSITORY / "dvc.yaml").read_text("utf-8"))["stages"]
STAGES = {name: stage.get("do", stage) for name, stage in PIPELINE.items()}
PARAMS = read_params_file(REPOSITORY / "params.yaml")


def script(name):
    return REPOSITORY / f"stages/{name}.py"


def test_every_script_is_a_stage():
    assert {path.stem for path in (REPOSITORY / "stages").glob("*.py")} == set(STAGES)


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_the_code_that_it_imports_and_no_other(name):
    deps = STAGES[name]["deps"]
    declared = sorted(dep.removeprefix("${code}/") for dep in deps if dep.startswith("${code}/"))
    assert declared == packages_used_by(script(name).read_bytes())
    assert f"stages/{name}.py" in deps
    assert not STAGES[name].get("always_changed")


def test_core_imports_no_sibling():
    assert packages_used_by(b"import corpusmill.core") == ["core"]


@pytest.mark.parametrize("name", [name for name in STAGES if name in PARAMS and name != "train"])
def test_params_yaml_lists_each_param_with_its_default(name):
    """Otherwise `preview` outside a project, and an older params.yaml, would act unlike a new project."""
    model_name = re.search(r"Stage\([^,]+, (\w+)", script(name).read_text("utf-8"))[1]
    model = runpy.run_path(str(script(name)))[model_name]
    written, defaults = (
        flatten(msgspec.json.decode(msgspec.json.encode(params)))
        for params in (convert_params(name, PARAMS[name], model), model())
    )
    assert {key for key in written if written[key] != defaults.get(key) and "by_source" not in key} == set()
    listed = flatten(PARAMS[name])
    assert [key for key in defaults if key not in listed and "by_source" not in key] == []


def test_each_param_has_a_comment():
    text = (REPOSITORY / "params.yaml").read_text("utf-8")
    outside_runs = re.sub(r"(?m)^  runs:.*\n(?:    .*\n)*", "", text)
    assert [line for line in outside_runs.splitlines() if re.match(r" +\w+: \S", line) and " # " not in line] == []
