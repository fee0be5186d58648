"""A real Ray cluster of two nodes gives the same bytes, and outlives a worker."""

import json
import os
import shutil
import subprocess

import pytest
from support.building import differences, outputs
from support.projects import REPOSITORY

# With process ids of its own as well, no Ray process outlives the test.
NAMESPACES = ("unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc")
ON_LOOPBACK_ALONE = (*NAMESPACES, "sh", "-c", 'ip link set lo up && "$@"', "sh")


def test_ray_gives_the_same_bytes(project, built_sample, tmp_path):
    pytest.importorskip("ray")
    if not shutil.which("unshare") or subprocess.run([*ON_LOOPBACK_ALONE, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace, so that Ray can reach nothing but itself")
    shutil.rmtree(project.path / ".corpusmill/cache")
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")  # without it, Ray probes cloud metadata addresses
    project.environment = {
        "HOME": str(tmp_path),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "PYTHONPATH": os.pathsep.join(str(REPOSITORY / folder) for folder in ("src", "tests")),
    }
    output = project.run(*ON_LOOPBACK_ALONE, "python", "-m", "support.on_ray", str(project.path)).stdout
    assert json.loads(next(line for line in output.splitlines() if line.startswith("{"))) == {
        "nodes": 2,
        "results": 12,
        "died": True,
        "outcomes": ["fine", "crashed", "timeout"],
        "error": "refused",
    }
    assert differences(outputs(project), outputs(built_sample)) == []


def test_an_unknown_executor_gets_one_line(project):
    project.environment = {"CORPUSMILL_EXECUTOR": "spark"}
    errors = project.run("python", "-P", "stages/filter.py", code=2).stderr
    assert errors == "filter: CORPUSMILL_EXECUTOR must be local or ray, not 'spark'\n"
