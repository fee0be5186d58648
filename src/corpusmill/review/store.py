"""Files by their hash, from DVC's cache or its default remote. Neither is written to."""

import hashlib
import logging
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from corpusmill.core import CorpusmillError


class MissingDataError(CorpusmillError):
    """A version's data can't be had from here."""


def md5_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()


class Store:
    """Downloads go to `scratch`."""

    def __init__(self, project: Path, scratch: Path) -> None:
        self.project, self.scratch = project, scratch
        self._remote_fault = ""

    @cached_property
    def _repo(self) -> Any:
        from dvc.exceptions import DvcException  # type: ignore[import-untyped]
        from dvc.repo import Repo  # type: ignore[import-untyped]

        logging.getLogger("dvc").setLevel(logging.CRITICAL)  # it logs to standard output, which may be JSON
        try:
            return Repo(str(self.project), uninitialized=True, config={"core": {"no_scm": True}})
        except DvcException as error:
            raise CorpusmillError(f"DVC can't open this project: {' '.join(str(error).split())}") from None

    @cached_property
    def _remote(self) -> Any:
        return self._repo.cloud.get_remote_odb()

    @property
    def _remote_name(self) -> str:
        return str(self._repo.config["core"].get("remote", ""))

    def local(self, md5: str) -> Path | None:
        places = (self.scratch / md5, Path(self._repo.cache.local.oid_to_path(md5)))
        return next((place for place in places if place.is_file()), None)

    def download(self, md5: str) -> Path | None:
        if not self._remote_name or self._remote_fault:
            return None
        target = self.scratch / md5
        try:
            self._remote.fs.get_file(self._remote.oid_to_path(md5), str(target))
        except FileNotFoundError:
            return None
        except Exception as error:  # each kind of remote has errors of its own
            self._remote_fault = " ".join(str(error).split()) or type(error).__name__
            target.unlink(missing_ok=True)
            return None
        if md5_of(target) != md5.removesuffix(".dir"):
            target.unlink()
            raise CorpusmillError(f"the file {md5} in the remote {self._remote_name!r} is damaged: push it again")
        return target

    def on_disk(self, path: str) -> tuple[str, dict[str, str]]:
        """The hash of a workspace file or folder, and of each file in it. DVC remembers those that it has seen."""
        from dvc_data.hashfile.build import build

        full = self.project / path
        if not full.is_dir():
            return (md5 := md5_of(full), {path: md5}) if full.is_file() else ("", {})
        repo = self._repo
        tree: Any = build(repo.cache.local, os.fspath(full), repo.fs, "md5", dry_run=True, ignore=repo.dvcignore)[2]
        return tree.oid, {"/".join((path, *parts)): entry.value for parts, _, entry in tree}

    def missing(self, what: str, pull: str) -> MissingDataError:
        """`pull` is the command that would bring `what` here."""
        remote = self._remote_name
        if not remote:
            advice = f"no default remote is set: set one with `dvc remote add -d`, then run `{pull}`"
        elif self._remote_fault:
            advice = f"the remote {remote!r} can't be read ({self._remote_fault}): mend that, then run `{pull}`"
        else:
            advice = f"neither in the remote {remote!r}: whoever built it must `dvc push` it; then run `{pull}`"
        return MissingDataError(f"{what} is not in DVC's cache, and {advice}")

    def close(self) -> None:
        if "_repo" in vars(self):
            self._repo.close()
