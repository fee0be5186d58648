"""From what the user typed to the documents that are meant, and the part of each."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from corpusmill.clean.normalise.script import to_simplified
from corpusmill.core import CorpusmillError, Drop
from corpusmill.core.markers import MASK
from corpusmill.core.project import RAW
from corpusmill.core.text import matches_source
from corpusmill.review.files import source_name
from corpusmill.review.privacy import Screen
from corpusmill.review.tables import RAW_FOLDERS, TABLES, Row
from corpusmill.review.trace.passage import Passage, squeeze
from corpusmill.review.trace.raw import RawFiles, has_lines_of_text
from corpusmill.review.trace.scan import STAGES, Found, Start, as_stored, opens, scan, scan_file
from corpusmill.review.version import Version

_ID = re.compile(r"(?:\[[^\[\]]*?[: ] ?)?([0-9a-f]{8,64})\]?")  # bare, or in a stamp
_WITH_LINE = re.compile(r"(.+):([1-9]\d{0,11})", re.DOTALL)
_WIKI_PAGE = re.compile(r"(?:data/wiki/pages/)?([0-9a-f]{16,64})\.md")
_LEAST_SHARE = 0.5


@dataclass
class Target:
    found_as: Literal["file", "id", "text"]
    starts: list[Start]
    focus: dict[str, Found] = field(default_factory=dict)  # by document: the chunk, page, sample or row that is meant
    passage: Passage | None = None
    line: int = 0  # of the raw file, if the passage was given that way
    is_partial: bool = False  # only some of the passage was found


class Finder:
    def __init__(self, version: Version, screen: Screen, raw: RawFiles) -> None:
        self._version, self._screen, self._raw = version, screen, raw

    def find(self, query: str) -> Target | None:
        """A file comes before an id, and an id before a text."""
        if page := _WIKI_PAGE.fullmatch(self._in_project(query)) or _WIKI_PAGE.fullmatch(query):
            return self._by_id(page[1], ("wiki",))
        if target := self._by_file(query):
            return target
        if (placed := _WITH_LINE.fullmatch(query)) and (target := self._by_line(placed[1], int(placed[2]))):
            return target
        if (given := _ID.fullmatch(query.lower())) and (target := self._by_id(given[1], STAGES)):
            return target
        return None if self.raw_file(query) else self.by_text(query)

    def _in_project(self, query: str) -> str:
        """Links are followed to reach the project, but not inside it."""
        path, project = Path(os.path.abspath(query)), self._version.project
        root = next((place for place in reversed((path, *path.parents)) if _is_same(place, project)), None)
        return path.relative_to(root).as_posix() if root else query

    def _sources(self, query: str) -> list[str]:
        """The names that a path may have as a source, before masking."""
        bare = query.removeprefix("./").rstrip("/")
        paths = dict.fromkeys((self._in_project(query), bare))
        below = [(path, folder) for path in paths for folder in RAW_FOLDERS if f"{path}/".startswith(f"{folder}/")]
        names = [source_name(f"{path}/*" if path == folder else path, folder) for path, folder in below]
        return list(dict.fromkeys(filter(None, [*names, source_name(f"data/raw/{bare}", "data/raw")])))

    def raw_file(self, query: str) -> bool:
        """Whether the query names something in the workspace's data/raw."""
        return any(os.path.lexists(self._version.project / "data/raw" / name) for name in self._sources(query))

    def _by_file(self, query: str) -> Target | None:
        for name in (self._screen.name(name) for name in self._sources(query)):
            parts = re.split(r"[*?]|\[(?![A-Z_]+MASKED)[^]]*\]", name)
            needles = {as_stored(max(parts, key=len)), as_stored(name.rpartition("/")[2])}
            ranked: list[list[Start]] = [[], []]
            for found in (one for stage in STAGES[:2] for one in scan(self._version, stage, needles)):
                paths = _paths(found.row)
                if any(matches_source(path, name) for path in paths):
                    ranked[0].append(Start.at(found))
                elif any(path.endswith(f"/{name}") for path in paths[:2]):
                    ranked[1].append(Start.at(found))
            if starts := ranked[0] or ranked[1]:
                return Target("file", starts)
        return None

    def _by_line(self, path: str, line: int) -> Target | None:
        for name in (self._in_project(path), path):
            for stage, table in TABLES.items():
                if name.startswith((f"{table.path}/", f"{table.ledger}/")) and name in self._version.shards(name):
                    rows = (one for one in scan_file(self._version, stage, name, [b""]) if one.line == line)
                    if found := next(rows, None):
                        return self._leading_to("file", [found])
                    raise CorpusmillError(f"{name} has no line {line}")
        if not (target := self._by_file(path)):
            return None
        if len({start.source for start in target.starts}) > 1:
            raise CorpusmillError("several files have this name: give the whole path")
        first = target.starts[0]
        if has_lines_of_text(first.source) and (lines := self._raw.lines(first.source, first.id)):
            target.passage, target.line = self._passage("".join(lines[line - 1 : line])), line
            if not target.passage.text:
                raise CorpusmillError(f"line {line} of this file holds no text")
            return target
        before = {record: own for record, own in self._raw.record_lines(first.source) if 0 < own <= line}
        nearest = max(before.values(), default=0)
        starts = [start for start in target.starts if before.get(start.id) == nearest]
        if not starts:
            lack = "its raw copy is not here" if self._raw.are_missing else "no record starts at or before it"
            raise CorpusmillError(f"line {line} of this file can't be traced, since {lack}: give the file or a text")
        return Target("file", starts)

    def _by_id(self, prefix: str, stages: Iterable[str]) -> Target | None:
        for stage in stages:
            if rows := [
                one for one in scan(self._version, stage, [opens("id", prefix)]) if one.row.id.startswith(prefix)
            ]:
                return self._leading_to("id", rows)
        return None

    def _passage(self, text: str) -> Passage:
        text = text.encode(errors="replace").decode()  # a shell can pass any bytes
        typed = text.replace("\\n", "\n")  # as copied from a JSONL file
        plain = self._raw.normaliser(typed)(typed)
        return Passage(map(self._screen.text, (text, typed, to_simplified(plain), plain)))

    def by_text(self, text: str) -> Target | None:
        """In the documents; else in what the stages wrote; else in the documents that hold the most of it."""
        passage = self._passage(text)
        if MASK.search(passage.text) and not MASK.search(text) and not squeeze(MASK.sub("", passage.text)):
            raise CorpusmillError(f"this is personal data, which every output holds as a mask: search {RAW} for it")
        for stage in ("clean", "samples", "wiki", "chunk", "dataset") if passage.text else ():
            rows = scan(self._version, stage, passage.needles)
            holders = (one for one in rows if isinstance(one.row, Row) and passage.is_in(one.row))
            if stage == "clean" and (starts := [Start.at(one) for one in holders]):
                return Target("text", starts, passage=passage)
            if found := list({one.document: one for one in holders}.values()):
                return self._leading_to("text", found)
        rows = scan(self._version, "clean", passage.clause_needles) if passage.clause_needles else iter(())
        shares = {Start.at(one): passage.share_in(one.row) for one in rows if isinstance(one.row, Row)}
        best = max([_LEAST_SHARE, *shares.values()])
        starts = [start for start, share in shares.items() if share == best]
        return Target("text", starts, passage=passage, is_partial=True) if starts else None

    def _leading_to(self, found_as: Literal["file", "id", "text"], rows: list[Found]) -> Target:
        if rows[0].stage in STAGES[:2]:
            return Target(found_as, [Start.at(one) for one in rows])
        needles = {opens("source", one.row.source) + b'"' for one in rows}
        shards = {one.shard for one in rows if not one.file.startswith(TABLES["dataset"].path)}
        focus = {one.document: one for one in reversed(rows)}
        if orphans := {one.chunk: one for one in rows if one.stage == "samples" and isinstance(one.row, Drop)}:
            chunks = scan(self._version, "chunk", needles, shards)
            focus |= {one.document: orphans[one.chunk] for one in chunks if one.chunk in orphans}
        starts = [Start.at(one) for one in scan(self._version, "clean", needles, shards) if one.row.id in focus]
        if not starts:
            raise CorpusmillError(
                f"{rows[0].file} is older than data/cleaned, which lacks its document: run `dvc repro`"
            )
        return Target(found_as, starts, {key: one for key, one in focus.items() if one.chunk or one.sample})


def _is_same(place: Path, project: Path) -> bool:
    return os.path.exists(place) and place.samefile(project)


def _paths(row: Row | Drop) -> list[str]:
    """Its file; its path inside that; and the address that it was fetched from."""
    about = row.metadata if isinstance(row, Row) else row.detail
    url = about.get("fields", {}).get("url", "")
    return [row.source, f"{row.source}/{about['member']}" if "member" in about else row.source, str(url).rstrip("/")]
