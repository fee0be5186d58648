"""Two versions, compared stage by stage."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from corpusmill.core import CorpusmillError, UsageError
from corpusmill.core.project import DATA_STAGES, METRICS
from corpusmill.gates.staleness import stale_stages
from corpusmill.review.causes import Explainer, explain_clean
from corpusmill.review.compare import Changes, compare_ledger, compare_stage
from corpusmill.review.examples import Examples
from corpusmill.review.factors import Cause, Settings, in_order
from corpusmill.review.files import FileChanges
from corpusmill.review.moves import find_moved_documents, follow_moves, settle_ledger
from corpusmill.review.privacy import Screen
from corpusmill.review.reach import Suspects
from corpusmill.review.result import Diff, Factor, Story
from corpusmill.review.revisions import Git
from corpusmill.review.ripples import Ripples
from corpusmill.review.tables import TABLES, Table
from corpusmill.review.tally import Tally
from corpusmill.review.version import NOTHING, WORKSPACE, Version

EXAMPLES = 3


def choose_versions(project: Path, revisions: Sequence[str]) -> tuple[str, str]:
    """The names of the old and the new version, from arguments like those of `git diff`."""
    git = Git(project)
    if len(revisions) > 2 or not all(revisions):
        raise UsageError("give at most two revisions, and no empty one")
    if len(revisions) == 2:
        return revisions[0], revisions[1]
    if not revisions:
        return "HEAD" if git.find_commit("HEAD") else NOTHING, WORKSPACE
    for dots in ("...", ".."):
        if dots in revisions[0]:
            old, new = (name or "HEAD" for name in revisions[0].split(dots, 1))
            return git.merge_base(old, new) if dots == "..." else old, new
    return revisions[0], WORKSPACE


def diff_versions(old: Version, new: Version, examples: int = EXAMPLES) -> Diff:
    screen = Screen(old, new)
    settings = {stage: Settings(old, new, stage) for stage in ("collect", *TABLES)}
    changes = {stage: compare_stage(old, new, table) for stage, table in TABLES.items()}
    files = FileChanges(old, new, changes["clean"], screen)
    new_ids: dict[str, str] = {}
    for stage, own in changes.items():
        if stage == "clean":
            find_moved_documents(own, files, old, new)
        else:
            follow_moves(own, new_ids)
        own.rows = {side.id: delta for delta in own.deltas for side in (delta.old, delta.new) if side}
        new_ids |= {delta.old.id: delta.side.id for delta in own.deltas if delta.old and delta.change == "moved"}
        settle_ledger(own, new_ids, files, stage)
        suspects, upstream = Suspects(settings[stage]), [changes[name] for name in TABLES[stage].upstream]
        if stage == "clean":
            explain_clean(own, suspects, files, settings["collect"].everything(), old, new)
        else:
            Explainer(own, upstream, suspects, Ripples(stage, own, upstream, old, new)).explain()

    tally = Tally(Examples(old, new, changes, screen), screen, examples, changes)
    collect = _unfetched(old, new, settings["collect"])
    shown = ({"collect": collect} if collect.drop_causes else {}) | changes
    stages = {stage: tally.add_stage(stage, own) for stage, own in shown.items()}
    for stage, table in TABLES.items():
        stages[stage].before, stages[stage].after = _total(old, table), _total(new, table)
    idle = _without_effect((screen.factor(f) for own in settings.values() for f in own.everything()), tally.stories())
    notes = [note for version in dict.fromkeys((old, new)) for note in version_notes(version)]
    if files.unlisted and settings["clean"].everything():
        notes.append("The list of raw files is not here, so an edited file can't be told from a change to `clean`.")
    if changes["dataset"].reordered:
        notes.append("The dataset has the same rows in another order.")
    return Diff(old.label, new.label, stages, tally.stories(), idle, [screen.text(note) for note in notes])


def _without_effect(differing: Iterable[Factor], stories: list[Story]) -> list[Factor]:
    """An upgrade changes the code of every stage, so those stages are named together."""
    blamed = {(factor.kind, factor.name) for story in stories for factor in story.factors}
    idle = [factor for factor in dict.fromkeys(differing) if (factor.kind, factor.name) not in blamed]
    stages = ", ".join(factor.name for factor in idle if factor.kind == "code")
    return [factor for factor in idle if factor.kind != "code"] + ([Factor("code", stages)] if stages else [])


def _total(version: Version, table: Table) -> int | None:
    if table.stage not in version.stages:
        return 0
    with suppress(CorpusmillError, KeyError, ValueError):
        count = json.loads(version.path(f"{METRICS}/{table.stage}.json").read_bytes())[table.metric]
        return int(sum(count.values()) if isinstance(count, dict) else count)
    return None


def _unfetched(old: Version, new: Version, settings: Settings) -> Changes:
    """Pages that `collect` did fetch are files, and show at `clean`."""
    before, after = compare_ledger(old, new, "data/ledger/collect")
    both = {drop.source for drop in before.values()} & {drop.source for drop in after.values()}
    changes, factors = Changes([], before, after, (set(), set())), in_order(settings.everything())
    factors = factors if settings.both_built else (Factor("build"),)
    for drop in before.values():
        if drop.source not in both:
            changes.drop_causes["undropped", drop.id] = Cause(factors, rule=drop.reason)
    for drop in after.values():
        if drop.source not in both:
            changes.drop_causes["dropped", drop.id] = Cause(factors, rule=drop.reason)
    return changes


def version_notes(version: Version) -> Iterator[str]:
    """Why a version may not be what its reader takes it for."""
    name = "The workspace" if version.is_workspace else version.label
    if not version.commit and not version.is_workspace:
        lack = "commit yet" if Git(version.project).is_repository() else "git repository"
        yield f"There is no {lack}, so everything counts as new."
    elif not version.stages:
        yield f"{name} has no dvc.lock, so it counts as empty" + (": run `dvc repro`." if version.is_workspace else ".")
    elif stale := next(_stale(version), None):
        advice = ": run `dvc repro`" if version.is_workspace else ""
        yield f"{name} is not fully built ({stale}), so this shows its last build{advice}."


def _stale(version: Version) -> Iterator[str]:
    if version.is_workspace:
        stale = stale_stages(version.project)
        own = (stage for stage in DATA_STAGES if stage in stale and stage != "profile")  # it shapes no record
        yield from (f"{stage}: {stale[stage].partition('; run ')[0]}" for stage in own)
    for stage in TABLES:
        for path, md5 in version.hashes(stage, "deps").items():
            if path in version.makers and version.hash_of(path) != md5:
                yield f"{stage}: {path} changed"
