"""`corpusmill upgrade`."""

import re
from pathlib import Path

from corpusmill.core import UsageError
from corpusmill.core.cache import write_by_rename
from corpusmill.core.ids import digest_bytes
from corpusmill.core.params import read_params_file
from corpusmill.core.project import PARAMS_FILE
from corpusmill.scaffold.params_file import sections, with_params, without_training
from corpusmill.scaffold.template import (
    MANIFEST,
    PIPELINE,
    ROOT,
    add_ignore_lines,
    read_manifest,
    shipped_files,
    write_fingerprints,
    write_manifest,
)

_UNSHARED = b"push: false"
_RESTRICTED = re.compile(rb"(?<=- data/collected:\n {10})remote: \S+")
_NAMED_PARAM = re.compile(r"^ +- (\w+\.\w+)(?:\.\S+)?$", re.MULTILINE)


def upgrade_project(project: Path) -> list[str]:
    """Renew what the user has not edited, and overwrite nothing else. Returns a line for each change."""
    if not (project / MANIFEST).is_file():
        raise UsageError("this project was not made by `corpusmill init`, so it has nothing to upgrade")
    digests, shipped = read_manifest(project), shipped_files()
    changes = _add_params(project / PARAMS_FILE, shipped["dvc.yaml"].decode())
    changes += filter(None, (_renew(project, name, content, digests.get(name)) for name, content in shipped.items()))
    changes += filter(None, (_retire(project, name, digests[name]) for name in digests if name not in shipped))
    changes += (f"added lines to {name}" for name in add_ignore_lines(project))
    if packages := write_fingerprints(project):
        changes.append(f"new code or libraries in {', '.join(packages)}: the stages that use them will run again")
    write_manifest(project, shipped)
    return changes


def _renew(project: Path, name: str, content: bytes, old_digest: str | None) -> str:
    path, is_pipeline = project / name, name.startswith(PIPELINE)
    if not path.exists():
        if old_digest and not is_pipeline:
            return ""  # deleted on purpose
        write_by_rename(path, content)
        return f"added {name}"
    present, new_digest = path.read_bytes(), digest_bytes(content)
    if remote := _RESTRICTED.search(present):  # a setting, which DVC takes only here, and not an edit
        present, content = _RESTRICTED.sub(_UNSHARED, present), content.replace(_UNSHARED, remote[0], 1)
    if new_digest in (old_digest, digest_bytes(present)):
        return ""
    if digest_bytes(present) == old_digest:
        write_by_rename(path, content)
        return f"updated {name}"
    if not is_pipeline:
        return f"kept your {name}"
    write_by_rename(project / f"{name}.new", content)
    return f"kept your {name}: merge {name}.new into it"


def _retire(project: Path, name: str, old_digest: str) -> str:
    path = project / name
    inside = path.resolve().is_relative_to(project.resolve())
    if not (inside and path.is_file() and digest_bytes(path.read_bytes()) == old_digest):
        return ""
    path.unlink()
    return f"removed {name}"


def _add_params(path: Path, pipeline: str) -> list[str]:
    """DVC refuses to run without a section or a param that dvc.yaml names. Any other param takes its default."""
    present = read_params_file(path)
    defaults = without_training((ROOT / PARAMS_FILE).read_text("utf-8"))
    known = sections(defaults)
    missing = [name for name in known if name not in present]
    text = "\n".join([path.read_text("utf-8-sig").rstrip() + "\n", *(known[name] for name in missing)])
    named = [name for name in _NAMED_PARAM.findall(pipeline) if name.partition(".")[0] in known]
    text, added = with_params(text, defaults, named)
    if missing or added:
        write_by_rename(path, text.encode())
    return [f"added `{name}` to {PARAMS_FILE}" for name in missing + added]
