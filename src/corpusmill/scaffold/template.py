"""The files that a project starts with. They are the source tree's own, which the wheel carries."""

import json
from pathlib import Path

from corpusmill import __version__
from corpusmill.core import CorpusmillError
from corpusmill.core.cache import write_by_rename
from corpusmill.core.fingerprint import SOURCE, fingerprint, package_names
from corpusmill.core.ids import digest_bytes
from corpusmill.core.project import FINGERPRINTS, RAW

FORMAT = 1
MANIFEST = Path(".corpusmill/project.json")
ROOT = SOURCE / "template" if (SOURCE / "template").is_dir() else SOURCE.parent.parent

OWN_FILES = Path(__file__).with_name("files")  # those that only a user's project has
WORKFLOW = ".github/workflows/corpusmill.yml"
RAW_POINTER = "data/raw.dvc"

PIPELINE = ("dvc.yaml", "stages")
_FOR_EDITING = ("prompts", "data/lists", "data/labels", "data/reviews")
_EMPTY_FOLDERS = ("data/exclude/reference", "data/exclude/evaluation")


def template_files(*names: str) -> dict[str, bytes]:
    paths = (path for name in names for path in (ROOT / name, *(ROOT / name).rglob("*")))
    files = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sorted(files)}


def shipped_files() -> dict[str, bytes]:
    """The files that `upgrade` renews for as long as the user leaves them unedited."""
    files = template_files(*PIPELINE, *_FOR_EDITING) | {f"{folder}/.gitkeep": b"" for folder in _EMPTY_FOLDERS}
    files["dvc.yaml"] = files["dvc.yaml"].replace(b"code: src/corpusmill", f"code: {FINGERPRINTS.as_posix()}".encode())
    return files | {WORKFLOW: (OWN_FILES / "workflow.yml").read_bytes()}


def add_ignore_lines(project: Path) -> list[str]:
    """Add the lines that git's and DVC's lists lack, below the user's own. Returns the files that grew."""
    lists = template_files(".gitignore", ".gitattributes", ".dvcignore")
    lists[".gitignore"] += f"/{RAW.as_posix()}/\n".encode()
    grown = []
    for name, content in lists.items():
        present = (project / name).read_bytes().splitlines() if (project / name).exists() else []
        if missing := [line for line in content.splitlines() if line and line not in present]:
            write_by_rename(project / name, b"\n".join([*present, *missing, b""]))
            grown.append(name)
    return grown


def write_fingerprints(project: Path) -> list[str]:
    """Returns the packages whose fingerprint changed."""
    changed = []
    for package in package_names():
        path, text = project / FINGERPRINTS / package, fingerprint(package).encode()
        if not path.is_file() or path.read_bytes() != text:
            write_by_rename(path, text)
            changed.append(package)
    return changed


def write_manifest(project: Path, files: dict[str, bytes]) -> None:
    digests = {name: digest_bytes(content) for name, content in files.items()}
    manifest = {"format": FORMAT, "version": __version__, "files": digests}
    write_by_rename(project / MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=2).encode() + b"\n")


def read_manifest(project: Path) -> dict[str, str]:
    """The digest of each file as it was shipped."""
    try:
        manifest = json.loads((project / MANIFEST).read_bytes())
        project_format, version, digests = int(manifest["format"]), manifest["version"], dict(manifest["files"])
    except (ValueError, KeyError, TypeError):
        raise CorpusmillError(f"{MANIFEST} is damaged: restore it with `git checkout -- {MANIFEST}`") from None
    if project_format > FORMAT:
        raise CorpusmillError(f"this project was made by Corpusmill {version}: install that or a later release")
    return digests
