"""`corpusmill init`."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from corpusmill.core import CorpusmillError, UsageError
from corpusmill.core.cache import write_by_rename
from corpusmill.core.project import RAW
from corpusmill.scaffold.params_file import with_profile, without_training
from corpusmill.scaffold.template import ROOT, shipped_files, template_files, write_fingerprints, write_manifest

_RAW_POINTER = b"""\
# data/raw is unmasked, so it stays out of git and off the default remote.
# To share it, put `remote: NAME` of a restricted remote in place of `push: false`.
outs:
- path: raw
  hash: md5
  push: false
"""


def create_project(project: Path, sample: bool = False, profile: str = "") -> list[str]:
    """Lay out a project, with git and DVC set up. Returns what the user should know."""
    if not shutil.which("git"):
        raise CorpusmillError("git is not installed, and a project needs it")
    can_train = bool(shutil.which("llamafactory-cli") or find_spec("llamafactory"))
    shipped = shipped_files()
    files = shipped | template_files(".dvc/config", ".dvc/.gitignore") | {"data/raw.dvc": _RAW_POINTER}
    files["params.yaml"] = _params(profile, can_train).encode()
    if sample:
        files |= template_files(RAW.as_posix())
    if taken := [name for name in ("dvc.yaml", *files) if (project / name).exists()]:
        raise UsageError(f"{project / taken[0]} exists: choose another folder, or run `corpusmill upgrade` in it")

    for name, content in files.items():
        write_by_rename(project / name, content)
    (project / RAW).mkdir(exist_ok=True)
    _append(project / ".gitignore", (ROOT / ".gitignore").read_bytes() + f"/{RAW.as_posix()}/\n".encode())
    _append(project / ".gitattributes", (ROOT / ".gitattributes").read_bytes())
    write_fingerprints(project)
    write_manifest(project, shipped)

    notes = _start_git(project, [name for name in files if not name.startswith(f"{RAW.as_posix()}/")])
    if not can_train:
        notes.append(
            "Training is off, because the `train` extra is not installed. To switch it on, run "
            "`pip install '.[train]'` in Corpusmill's source folder, and restore `train.runs` in params.yaml."
        )
    if shutil.which("python") != str(Path(sys.executable).with_name("python")) and sys.prefix != sys.base_prefix:
        notes.append(f"Stages run with the `python` on PATH, so first activate the environment in {sys.prefix}.")
    return notes


def _params(profile: str, can_train: bool) -> str:
    text = (ROOT / "params.yaml").read_text("utf-8")
    if profile:
        text = with_profile(text, (ROOT / "profiles" / f"{profile}.yaml").read_text("utf-8"))
    return text if can_train else without_training(text)


def _append(path: Path, content: bytes) -> None:
    write_by_rename(path, path.read_bytes().rstrip() + b"\n\n" + content if path.exists() else content)


def _start_git(project: Path, names: list[str]) -> list[str]:
    """Commit our files, and none that were there before. A repository that exists is the user's to commit to."""
    if (project / ".git").exists():
        return ["The new files are not committed yet."]
    own = [*names, ".gitignore", ".gitattributes", ".corpusmill"]
    for words in (["init", "--initial-branch=main"], ["add", "--", *own]):
        done = subprocess.run(["git", *words], cwd=project, capture_output=True, text=True, check=False)
        if done.returncode:
            raise CorpusmillError(f"`git {words[0]}` failed: {' '.join(done.stderr.split())}")
    commit = ["git", "commit", "-m", "Start a Corpusmill project"]
    if subprocess.run(commit, cwd=project, capture_output=True, check=False).returncode:
        return ["git could not make the first commit: set user.name and user.email, then run `git commit`."]
    return []
