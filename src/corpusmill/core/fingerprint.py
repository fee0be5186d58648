"""Code as a dependency: a digest of each package's files and of the libraries that shape its output."""

import re
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from corpusmill.core.errors import CorpusmillError
from corpusmill.core.ids import digest_bytes
from corpusmill.core.project import FINGERPRINTS

SOURCE = Path(__file__).resolve().parent.parent
_IMPORT = re.compile(rb"^\s*(?:from|import) corpusmill\.(\w+)", re.MULTILINE)


def package_names() -> list[str]:
    return sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))


@cache
def _files(package: str) -> dict[str, bytes]:
    folder = SOURCE / package
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return dict(sorted((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths))


def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "absent"


@cache
def fingerprint(package: str) -> str:
    """The text of a package's fingerprint file. The libraries are those in its `libraries.txt`."""
    files = _files(package)
    code = digest_bytes(b"\0".join(name.encode() + b"\0" + content for name, content in files.items()))
    libraries = files.get("libraries.txt", b"").decode().split()
    return "".join([f"code {code}\n", *(f"{library} {_version(library)}\n" for library in libraries)])


def packages_used_by(*sources: bytes) -> list[str]:
    """The packages that Python source imports, directly or through one another."""
    found: set[str] = set()
    pending = list(sources)
    while pending:
        for package in {name.decode() for name in _IMPORT.findall(pending.pop())} - found:
            found.add(package)
            pending += (content for name, content in _files(package).items() if name.endswith(".py"))
    return sorted(found)


@cache
def code_digest(module: str) -> str:
    """A digest of all the code that a function of `module` can reach."""
    if not module.startswith("corpusmill."):
        own = Path(sys.modules[module].__file__ or "").read_bytes()
    else:
        own = f"import {module}".encode()
    return digest_bytes(own + "".join(map(fingerprint, packages_used_by(own))).encode())


def require_fresh_fingerprints() -> None:
    """Stop if DVC is judging this project by another version of the code than the one that is running."""
    if not FINGERPRINTS.is_dir():
        return
    loaded = (f"import corpusmill.{name}".encode() for name in package_names() if f"corpusmill.{name}" in sys.modules)
    for package in packages_used_by(*loaded):  # with those that only a job will import
        stored = FINGERPRINTS / package
        if not stored.is_file() or stored.read_text("utf-8") != fingerprint(package):
            raise CorpusmillError(
                f"the installed code or libraries differ from those in {stored}: run `corpusmill upgrade`"
            )
