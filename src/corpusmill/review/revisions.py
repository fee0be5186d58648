"""Commits, experiments and their files, from git without a checkout."""

import hashlib
import subprocess
from pathlib import Path

from corpusmill.core import UsageError


class Git:
    """Paths are relative to the project, which may lie anywhere in the repository."""

    def __init__(self, project: Path) -> None:
        self._project = project

    def _run(self, *words: str) -> bytes | None:
        try:
            done = subprocess.run(["git", *words], cwd=self._project, capture_output=True, check=False)
        except FileNotFoundError:
            return None
        return None if done.returncode else done.stdout

    def _line(self, *words: str) -> str:
        return (self._run(*words) or b"").decode(errors="replace").strip()

    def is_repository(self) -> bool:
        return bool(self._line("rev-parse", "--git-dir"))

    def find_commit(self, revision: str) -> str:
        return self._line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def resolve(self, name: str) -> str:
        """The commit of a revision, or of a DVC experiment."""
        if not self.is_repository():
            raise UsageError(f"this project is not in a git repository, so it has no {name!r}: clone it with git")
        if commit := self.find_commit(name) or self._experiment(name):
            return commit
        if self.find_commit(f"origin/{name}"):
            raise UsageError(f"git knows no revision {name!r}; did you mean origin/{name}?")
        raise UsageError(f"git knows no revision or experiment {name!r}; in CI, fetch the whole history")

    def _experiment(self, name: str) -> str:
        """Its ref is refs/exps/<commit that it started from, with a slash after two digits>/<name>."""
        found = {}
        for line in self._line("for-each-ref", "--format=%(objectname) %(refname)", "refs/exps").splitlines():
            commit, ref = line.split(" ", 1)
            if (parts := ref.split("/"))[4:] == [name]:
                found[parts[2] + parts[3]] = commit
        if len(found) > 1 and self.find_commit("HEAD") not in found:
            commits = ", ".join(commit[:7] for commit in found.values())
            raise UsageError(f"several experiments are called {name!r}: give one of their commits ({commits})")
        return found.get(self.find_commit("HEAD")) or next(iter(found.values()), "")

    def merge_base(self, first: str, second: str) -> str:
        if commit := self._line("merge-base", self.resolve(first), self.resolve(second)):
            return commit
        raise UsageError(f"{first} and {second} have no commit in common; in CI, fetch the whole history")

    def read(self, commit: str, name: str) -> bytes | None:
        return self._run("cat-file", "blob", f"{commit}:./{name}")

    def hashes(self, commit: str, path: str) -> dict[str, str]:
        """The MD5, as DVC has it, of each file that git holds at or below `path`."""
        tree = self._run("--literal-pathspecs", "ls-tree", "-rz", commit, "--", path) or b""
        hashes = {}
        with subprocess.Popen(
            ["git", "cat-file", "--batch"], cwd=self._project, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as git:
            assert git.stdin is not None
            assert git.stdout is not None
            for line in tree.split(b"\0")[:-1]:
                entry, name = line.split(b"\t", 1)
                _, kind, blob = entry.split()
                if kind == b"blob":
                    git.stdin.write(blob + b"\n")
                    git.stdin.flush()
                    content = git.stdout.read(int(git.stdout.readline().split()[2]) + 1)[:-1]
                    hashes[name.decode(errors="surrogateescape")] = hashlib.md5(content).hexdigest()
        return hashes
