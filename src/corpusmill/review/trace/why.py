"""The answer to one question."""

from collections import defaultdict
from collections.abc import Iterator

from corpusmill.core import CorpusmillError, Drop, UsageError
from corpusmill.review.diff import version_notes
from corpusmill.review.examples import opening
from corpusmill.review.privacy import Screen
from corpusmill.review.tables import Row
from corpusmill.review.trace.facts import stage_facts
from corpusmill.review.trace.find import Finder, Target
from corpusmill.review.trace.focus import around_passage, around_row, as_cleaned, excerpt_of
from corpusmill.review.trace.origin import file_of, origin_of, origin_of_drop
from corpusmill.review.trace.raw import RawFiles
from corpusmill.review.trace.remedies import Limits
from corpusmill.review.trace.result import Answer, Match, Origin, Step, Trail
from corpusmill.review.trace.rules import rule_facts
from corpusmill.review.trace.scan import STAGES, Found, follow
from corpusmill.review.trace.steps import Funnel
from corpusmill.review.version import Version

MOST = 3
_LISTED = 5
_SUBJECTS = {"chunk": "chunk", "score": "chunk", "wiki": "wiki page", "samples": "sample", "dataset": "dataset row"}


def why(version: Version, query: str, most: int = MOST, *, is_text: bool = False) -> Answer:
    """Up to `most` documents get a trail each, and more than that one summary."""
    if not (query := query.strip()):
        raise UsageError("give a file, an id or a piece of text")
    if "clean" not in version.stages:
        raise CorpusmillError(f"nothing is built in {version.label}: run `dvc repro`")
    screen = Screen(version)
    raw = RawFiles(version, screen)
    finder = Finder(version, screen, raw)
    if not (target := finder.by_text(query) if is_text else finder.find(query)):
        if not is_text and finder.raw_file(query):
            raise CorpusmillError("this is in data/raw, but not in the build: run `dvc repro`, and see .dvcignore")
        raise CorpusmillError(
            f"no file, id or text like this is in {version.label}: try a shorter text, or an older version with --rev"
        )
    tracer = _Tracer(version, screen, raw, target, most)
    trails, matches = (list(tracer.trails()), []) if len(target.starts) <= most else tracer.summary()
    notes = list(version_notes(version))
    if target.is_partial:
        notes.append("The whole text is nowhere; this has the most of it.")
    if raw.are_missing:
        notes.append("Line numbers need the raw files, which are not here: `dvc pull data/raw`.")
    return Answer(version.label, target.found_as, len(target.starts), trails, matches, notes)


class _Tracer:
    def __init__(self, version: Version, screen: Screen, raw: RawFiles, target: Target, most: int) -> None:
        self._version, self._screen, self._raw, self._target, self._most = version, screen, raw, target, most

    def _narrowed(self, document: str, rows: list[Found]) -> list[Found]:
        if focus := self._target.focus.get(document):
            return around_row(rows, focus)
        return around_passage(rows, self._target.passage) if self._target.passage else rows

    def _funnel(self, rows: list[Found]) -> Funnel:
        funnel = Funnel(self._version, self._screen, self._most)
        chunks = {one.row.id: one.row.body for one in rows if one.stage == "chunk" and isinstance(one.row, Row)}
        for one in rows:
            funnel.add(one, chunks.get(one.row.id, ""))
        return funnel

    def trails(self) -> Iterator[Trail]:
        by_document = defaultdict(list)
        for document, found in follow(self._version, self._target.starts):
            by_document[document].append(found)
        for document, rows in by_document.items():
            yield self._trail(document, rows)

    def summary(self) -> tuple[list[Trail], list[Match]]:
        funnel = Funnel(self._version, self._screen, self._most)
        listed: dict[str, list[Found]] = {start.id: [] for start in self._target.starts[: max(_LISTED, self._most)]}
        for document, found in follow(self._version, self._target.starts):
            funnel.add(found)
            if document in listed:
                listed[document].append(found)
        matches = []
        for document, rows in listed.items():
            first, result = rows[0].row, self._funnel(self._narrowed(document, rows)).result()
            text = opening(first.content, self._screen) if isinstance(first, Row) else ""
            matches.append(Match(document, self._screen.name(first.source), text, result))
        sources = {start.source for start in self._target.starts}
        subject = f"{len(self._target.starts):,} records" + (f" of {len(sources):,} files" if len(sources) > 1 else "")
        origin = None if len(sources) > 1 else self._masked(Origin(file_of(*sources)))
        result = funnel.result().replace(" it as ", " records as ")
        if self._target.found_as == "text":
            subject, result = f"{subject} hold this text", f"taken whole, they are {result}"
        return [Trail(subject, "", "", origin, result, funnel.steps())], matches

    def _trail(self, document: str, everything: list[Found]) -> Trail:
        rows, screen = self._narrowed(document, everything), self._screen
        funnel, first = self._funnel(rows), rows[0].row
        trail = Trail("document", document, "", None, funnel.result(), funnel.steps())
        if isinstance(first, Drop):
            trail.subject, trail.origin = "input", self._masked(origin_of_drop(rows[0].stage, first))
            return trail
        excerpt, text = "", first.content
        if focus := self._target.focus.get(document):
            kind = getattr(focus.row, "kind", "")
            trail.subject, trail.id = f"{kind} {_SUBJECTS[focus.stage]}".strip(), focus.row.id
            excerpt, text = excerpt_of(rows, focus), focus.row.content if isinstance(focus.row, Row) else ""
        elif self._target.passage:
            trail.subject, excerpt = "passage of document", self._target.passage.text
            text = as_cleaned(excerpt, first)
        trail.text, trail.origin = opening(text, screen), self._masked(origin_of(first, excerpt, self._raw))
        if self._target.line:
            trail.origin.lines = self._target.line, self._target.line
        for step in trail.steps:
            step.facts += map(screen.text, self._facts(step, first, rows))
        if not focus and (skipped := self._skipped_wiki(rows, everything)):
            trail.steps = sorted([*trail.steps, skipped], key=lambda step: STAGES.index(step.stage))
        return trail

    def _facts(self, step: Step, document: Row, rows: list[Found]) -> list[str]:
        kept = [one for one in rows if one.stage == step.stage and isinstance(one.row, Row)]
        facts = stage_facts(step.stage, kept, Limits(self._version, step.stage, document.source)) if kept else []
        if step.stage == "filter" and step.outcome != "not built":
            facts += rule_facts(self._version, document, next(iter(step.reasons), ""))
        return facts

    def _skipped_wiki(self, rows: list[Found], everything: list[Found]) -> Step | None:
        kept = next((one.row for one in rows if one.stage == "dedup" and isinstance(one.row, Row)), None)
        if not kept or "wiki" not in self._version.stages or any(one.stage == "wiki" for one in everything):
            return None
        chosen = Limits(self._version, "wiki", kept.source).say("wiki.kinds", "wiki.sources")
        fact = f"no page for this {kept.metadata.get('kind')} ({chosen})"
        return Step("wiki", "skipped", "pages", facts=[self._screen.text(fact)])

    def _masked(self, origin: Origin) -> Origin:
        name = self._screen.name
        origin.file, origin.member, origin.key, origin.url = map(
            name, (origin.file, origin.member, origin.key, origin.url)
        )
        origin.headings = [opening(heading, self._screen) for heading in origin.headings]
        return origin
