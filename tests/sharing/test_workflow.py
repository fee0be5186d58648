import os
import shutil
import subprocess

import pytest
from support.guides import workflow_steps

from corpusmill.scaffold.template import WORKFLOW, shipped_files


@pytest.mark.skipif(not shutil.which("actionlint") and "CI" not in os.environ, reason="actionlint is not installed")
def test_the_workflow_passes_actionlint():
    done = subprocess.run(["actionlint", "-"], input=shipped_files()[WORKFLOW], capture_output=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, b"")


@pytest.mark.parametrize("source", ["", "corpusmill"])
def test_it_never_installs_corpusmill_by_name(source):
    command = [shutil.which("bash"), "-c", workflow_steps()["Install Corpusmill"]]
    done = subprocess.run(command, env={"CORPUSMILL_SOURCE": source, "PATH": os.devnull}, capture_output=True)
    assert done.returncode == 1
    assert done.stdout.startswith(b"::error::Set the variable or secret CORPUSMILL_SOURCE")
