"""`corpusmill init`."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from corpusmill.core import CorpusmillError, UsageError
from corpusmill.core.cache import write_by_rename
from corpusmill.core.errors import how_to_install
from corpusmill.core.project import RAW
from corpusmill.scaffold.params_file import with_profile, without_training
from corpusmill.scaffold.template import (
    MANIFEST,
    OWN_FILES,
    RAW_POINTER,
    ROOT,
    add_ignore_lines,
    shipped_files,
    template_files,
    write_fingerprints,
    write_manifest,
)


def create_project(project: Path, sample: bool = False, profile: str = "", train: bool = True) -> list[str]:
    """Lay out a project, with git and DVC set up. Returns what the user should know."""
    if not shutil.which("git"):
        raise CorpusmillError("git is not installed, and a project needs it")
    can_train = bool(shutil.which("llamafactory-cli") or find_spec("llamafactory"))
    shipped = shipped_files()
    files = shipped | {"params.yaml": _params(profile, train and can_train).encode()}
    files[RAW_POINTER] = (OWN_FILES / "raw.dvc.txt").read_bytes()
    documents = template_files(RAW.as_posix()) if sample else {}
    _require_room(project, [*files, *documents])

    unless_present = template_files(".dvc/config", ".dvc/.gitignore")
    unless_present["README.md"] = (OWN_FILES / "README.md").read_bytes()
    files |= {name: content for name, content in unless_present.items() if not (project / name).exists()}
    for name, content in (files | documents).items():
        write_by_rename(project / name, content)
    (project / RAW).mkdir(exist_ok=True)
    lists = add_ignore_lines(project)
    write_fingerprints(project)
    write_manifest(project, shipped)

    notes = _start_git(project, [*files, *lists, ".corpusmill/code", MANIFEST.as_posix()])
    if ".dvc/config" not in files:
        notes.append("Your DVC settings are kept. To stop its usage reports, run `dvc config core.analytics false`.")
    if train and not can_train:
        notes.append(
            "Training is off, because the `train` extra is not installed. To switch it on, "
            f"{how_to_install('train')}, and restore `train.runs` in params.yaml."
        )
    if sys.prefix != sys.base_prefix and Path(shutil.which("python") or "").parent != Path(sys.executable).parent:
        notes.append(f"Stages run with the `python` on PATH, so first activate the environment in {sys.prefix}.")
    return notes


def _require_room(project: Path, names: list[str]) -> None:
    """Everything that could stop `init` is found before the first file is written."""
    if (project / MANIFEST).exists():
        raise UsageError(f"{project} is a project already: to renew its files, run `corpusmill upgrade` in it")
    if taken := [name for name in names if (project / name).exists()]:
        raise UsageError(f"{project / taken[0]} exists: move it away, or choose another folder")
    folders = {folder for name in (*map(Path, names), RAW / "any", MANIFEST) for folder in (project / name).parents}
    if blocked := sorted(folder for folder in folders if folder.exists() and not folder.is_dir()):
        raise UsageError(f"{blocked[0]} is a file, and a folder must go there: move it away, or choose another folder")
    if (project / ".git").exists() and _git(project, "ls-files", "--", RAW.as_posix()).stdout:
        raise UsageError(f"git tracks {RAW}, which is unmasked and must stay out of it: run `git rm -r --cached {RAW}`")


def _params(profile: str, train: bool) -> str:
    text = (ROOT / "params.yaml").read_text("utf-8")
    if profile:
        text = with_profile(text, (ROOT / "profiles" / f"{profile}.yaml").read_text("utf-8"))
    return text if train else without_training(text)


def _git(project: Path, *words: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *words], cwd=project, capture_output=True, check=False)


def _start_git(project: Path, names: list[str]) -> list[str]:
    """Commit our files, and none that were there before. A repository that exists is the user's to commit to."""
    if (project / ".git").exists():
        return ["The new files are not committed yet."]
    nested = not _git(project, "rev-parse", "--git-dir").returncode
    notes = ["It is a git repository of its own, inside another one."] if nested else []
    for words in (["init", "--initial-branch=main"], ["add", "--force", "--", *names]):
        if (done := _git(project, *words)).returncode:
            raise CorpusmillError(f"`git {words[0]}` failed: {' '.join(done.stderr.decode(errors='replace').split())}")
    if _git(project, "commit", "-m", "Start a Corpusmill project").returncode:
        notes.append("git could not make the first commit: set user.name and user.email, then run `git commit`.")
    return notes
