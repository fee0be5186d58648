"""Code as a dependency: a digest of each package's files and of the libraries that shape its output."""

import os
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from corpusmill.core.errors import CorpusmillError
from corpusmill.core.ids import digest_bytes
from corpusmill.core.installed import installed_version
from corpusmill.core.project import FINGERPRINTS

SOURCE = Path(__file__).resolve().parent.parent
_PACKAGE = re.compile(rb" corpusmill\.(\w+)")  # an opening literal lets the search skip ahead


def package_names() -> list[str]:
    return sorted(path.parent.name for path in SOURCE.glob("*/__init__.py"))


@cache
def _files(package: str) -> dict[str, bytes]:
    root, files = os.path.join(SOURCE, package, ""), {}
    for folder, below, names in os.walk(root):
        below[:] = set(below) - {"__pycache__"}
        for path in filter(os.path.isfile, (os.path.join(folder, name) for name in names)):
            with open(path, "rb", buffering=0) as file:
                files[path.removeprefix(root).replace(os.sep, "/")] = file.read()
    return dict(sorted(files.items()))


@cache
def fingerprint(package: str) -> str:
    """The text of a package's fingerprint file. The libraries are those in its `libraries.txt`."""
    files = _files(package)
    code = digest_bytes(b"\0".join(name.encode() + b"\0" + content for name, content in files.items()))
    libraries = files.get("libraries.txt", b"").decode().split()
    return "".join([f"code {code}\n", *(f"{library} {installed_version(library)}\n" for library in libraries)])


def packages_used_by(*sources: bytes) -> list[str]:
    """The packages that Python source imports, directly or through one another."""
    found: set[str] = set()
    pending = _imported_by(sources)
    while pending:
        found.add(package := pending.pop())
        pending |= _imports_of(package) - found
    return sorted(found)


def _imported_by(sources: Iterable[bytes]) -> set[str]:
    return {
        found[1].decode()
        for source in sources
        for found in _PACKAGE.finditer(source)
        if source[source.rfind(b"\n", 0, found.start()) + 1 : found.start()].strip() in (b"from", b"import")
    }


@cache
def _imports_of(package: str) -> set[str]:
    return _imported_by(content for name, content in _files(package).items() if name.endswith(".py"))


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
