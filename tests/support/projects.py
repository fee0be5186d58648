"""Real projects, driven as a user drives them."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML

REPOSITORY = Path(__file__).resolve().parents[2]
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "test"), ("EMAIL", "test@example.com"))
}


@dataclass
class Project:
    path: Path
    environment: dict = field(default_factory=dict)

    @classmethod
    def create(cls, path, *flags, train=False):
        path.mkdir(parents=True, exist_ok=True)
        project = cls(path)
        project.run("corpusmill", "init", ".", *flags)
        if not train:
            project.set_param("train.runs", {})
        return project

    def copy(self, path):
        shutil.copytree(self.path, path, symlinks=True)
        return Project(path)

    def run(self, *words, code=0):
        """The finished process, which must have ended with `code`."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MLFLOW_TRACKING")}
        environment = inherited | _IDENTITY | {"AWS_EC2_METADATA_DISABLED": "true"} | self.environment
        environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
        done = subprocess.run(words, cwd=self.path, env=environment, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done

    def repro(self, *targets):
        """The names of the stages that did not stand as they were."""
        output = self.run("dvc", "repro", *targets).stdout
        return re.findall(r"^(?:Running stage|Stage) '([^']+)'(?::| is cached)", output, re.MULTILINE)

    def commit(self, message="Change"):
        self.run("git", "add", "--all")
        self.run("git", "commit", "--allow-empty", "-m", message)

    def write(self, name, content):
        (path := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def set_param(self, dotted, value):
        yaml = YAML()
        yaml.width = 1000
        section = params = yaml.load(self.path / "params.yaml")
        *parents, last = dotted.split(".")
        for parent in parents:
            section = section.setdefault(parent, {})
        section[last] = value
        yaml.dump(params, self.path / "params.yaml")

    def rows(self, name):
        """The rows of a JSONL file, or of a folder of them."""
        path = self.path / name
        files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]

    def metrics(self, stage):
        return json.loads((self.path / f"metrics/{stage}.json").read_bytes())

    def contents(self, folder):
        files = sorted(path for path in (self.path / folder).rglob("*") if path.is_file())
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in files}
