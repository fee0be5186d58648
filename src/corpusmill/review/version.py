"""One version of a project's data: what its dvc.lock records, read from wherever the bytes are."""

import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import msgspec

from corpusmill.core import CorpusmillError
from corpusmill.core.lock import read_stages
from corpusmill.core.project import PARAMS_FILE
from corpusmill.review.revisions import Git
from corpusmill.review.store import Store, md5_of

WORKSPACE = "workspace"
NOTHING = ""
_DOWNLOADS = 8
Row = TypeVar("Row")


class Version:
    """`name` is a revision, an experiment, WORKSPACE, or NOTHING for the version before the first build."""

    def __init__(self, store: Store, name: str) -> None:
        self._store, self._git = store, Git(store.project)
        self.project, self.is_workspace = store.project, name == WORKSPACE
        self.commit = "" if name in (WORKSPACE, NOTHING) else self._git.resolve(name)
        short = self.commit[:7]
        self.label = short if short and self.commit.startswith(name) else f"{name} ({short})" if short else name
        self.label = self.label or "nothing"
        self._listings: dict[str, dict[str, str]] = {}
        self._paths: dict[str, Path] = {}

    @cached_property
    def stages(self) -> dict[str, Any]:
        lock = self.project / "dvc.lock"
        content = self._git.read(self.commit, lock.name) if self.commit else None
        if self.is_workspace and lock.is_file():
            content = lock.read_bytes()
        try:
            return read_stages(content or b"")
        except ValueError:
            raise CorpusmillError(
                f"dvc.lock of {self.label} is damaged, perhaps by a merge: take either side's, and run `dvc repro`"
            ) from None

    def stage_params(self, stage: str) -> dict[str, Any]:
        """The params that a stage ran with, nested as in params.yaml."""
        params: dict[str, Any] = {}
        for dotted, value in self.stages.get(stage, {}).get("params", {}).get(PARAMS_FILE.name, {}).items():
            *parents, last = dotted.split(".")
            section = params
            for parent in parents:
                section = section.setdefault(parent, {})
            section[last] = value
        return params

    @cached_property
    def params(self) -> dict[str, Any]:
        """Each section, as the stage of its name had it, or else the first stage that reads it."""
        params: dict[str, Any] = {}
        for stage in self.stages:
            own = self.stage_params(stage)
            params = own | params | ({stage: own[stage]} if stage in own else {})
        return params

    def hashes(self, stage: str, role: str) -> dict[str, str]:
        """Of a stage's `deps` or `outs`, by path."""
        return {entry["path"]: entry.get("md5", "") for entry in self.stages.get(stage, {}).get(role, ())}

    @cached_property
    def makers(self) -> dict[str, str]:
        """The stage that made each output."""
        return {path: stage for stage in self.stages for path in self.hashes(stage, "outs")}

    @cached_property
    def _locked(self) -> dict[str, str]:
        each = (self.hashes(stage, role) for role in ("deps", "outs") for stage in self.stages)
        return {path: md5 for hashes in each for path, md5 in hashes.items()}

    def _holder(self, path: str) -> str:
        """The nearest entry of dvc.lock at or above a path."""
        places = (path, *(parent.as_posix() for parent in Path(path).parents))
        return next((place for place in places if place in self._locked), "")

    def hash_of(self, path: str) -> str:
        """Of the entry of dvc.lock that holds a path. Where two versions agree on it, nothing need be read."""
        return self._locked.get(self._holder(path), "")

    def files(self, path: str) -> dict[str, str]:
        """The MD5 of each file at or below a path, by its name in the project."""
        if holder := self._holder(path):
            return {n: md5 for n, md5 in self._listing(holder).items() if n == path or n.startswith(f"{path}/")}
        if self.commit:
            return self._git.hashes(self.commit, path)
        return self._store.on_disk(path)[1] if self.is_workspace else {}

    def _listing(self, holder: str) -> dict[str, str]:
        if holder not in self._listings:
            md5 = self._locked[holder]
            self._listings[holder] = self._list_folder(holder, md5) if md5.endswith(".dir") else {holder: md5}
        return self._listings[holder]

    def _list_folder(self, folder: str, md5: str) -> dict[str, str]:
        if not (listing := self._store.local(md5)):
            if (found := self._store.on_disk(folder))[0] == md5:
                return found[1]
            if self.commit and folder not in self.makers and (tracked := self._git.hashes(self.commit, folder)):
                return tracked
        if not (listing := listing or self._store.download(md5)):
            raise self._missing(folder)
        try:
            return {f"{folder}/{entry['relpath']}": entry["md5"] for entry in json.loads(listing.read_bytes())}
        except ValueError:
            raise CorpusmillError(f"{listing} in DVC's cache is damaged: delete it, and run `dvc fetch`") from None

    def path(self, name: str) -> Path:
        """A local file with the bytes of `name`. It must not be written to."""
        if name not in self._paths:
            holder = self._holder(name)
            md5 = (self._listing(holder) if holder else self.files(name)).get(name)
            if md5 is None:
                raise CorpusmillError(f"{self.label} has no {name}")
            if not (found := self._store.local(md5) or self._outside_dvc(name, md5) or self._store.download(md5)):
                raise self._missing(holder)
            self._paths[name] = found
        return self._paths[name]

    def _outside_dvc(self, name: str, md5: str) -> Path | None:
        if (own := self.project / name).is_file() and md5_of(own) == md5:
            return own
        if self.commit and (content := self._git.read(self.commit, name)) is not None:
            (copy := self._store.scratch / f"{md5}.git").write_bytes(content)
            return copy
        return None

    def fetch(self, names: Iterable[str]) -> None:
        """Find these files side by side, which is quicker from a remote. The first opens the connection."""
        names = list(names)
        with ThreadPoolExecutor(_DOWNLOADS) as pool:
            list(map(self.path, names[:1]))
            list(pool.map(self.path, names[1:]))

    def _missing(self, path: str) -> CorpusmillError:
        pull = f"dvc pull {path}" if self.is_workspace else f"dvc fetch --all-commits {path}"
        return self._store.missing(f"{path} of {self.label}", pull)

    def shards(self, path: str) -> dict[str, str]:
        return {name: md5 for name, md5 in sorted(self.files(path).items()) if name.endswith(".jsonl")}

    def rows(self, path: str, row_type: type[Row]) -> Iterator[Row]:
        """Every row of a JSONL file, or of a folder of them, one in memory at a time."""
        decoder = msgspec.json.Decoder(row_type)
        for name in self.shards(path):
            with self.reading(name), self.path(name).open("rb") as file:
                yield from map(decoder.decode, file)

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        try:
            yield
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise CorpusmillError(
                f"{name} of {self.label} is damaged: delete {self.path(name)}, and run `dvc pull` or `dvc repro -f`"
            ) from None


@contextmanager
def open_versions(project: Path, *names: str) -> Iterator[tuple[Version, ...]]:
    """Whatever is downloaded for them is deleted afterwards."""
    with TemporaryDirectory(prefix="corpusmill-") as scratch, closing(Store(project, Path(scratch))) as store:
        yield tuple(Version(store, name) for name in names)
