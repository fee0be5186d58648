"""The page of `corpusmill diff --html`: the comparison, then the new version's own report."""

from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from corpusmill.clean.mask import MaskParams
from corpusmill.comparison.changes import causes, changes, headline
from corpusmill.comparison.distributions import compare_distributions
from corpusmill.comparison.documents import split_documents
from corpusmill.comparison.drift import outlier_card, picture_card, shift_card
from corpusmill.comparison.ngrams import find_outliers
from corpusmill.comparison.projection import project as project_documents
from corpusmill.comparison.snapshot import link_outputs
from corpusmill.core import Executor, Stage, load_params
from corpusmill.core.cache import write_by_rename
from corpusmill.core.params import convert_params
from corpusmill.gates import check_project
from corpusmill.report.build import outside_the_pipeline
from corpusmill.report.facts import gather
from corpusmill.report.layout import Section, cards, note
from corpusmill.report.markup import clip, tag
from corpusmill.report.page import asset, render_page
from corpusmill.report.params import ReportParams
from corpusmill.report.runs import read_runs
from corpusmill.report.sections import data_sections
from corpusmill.report.sections.overview import Verdicts, banner, gates
from corpusmill.report.sections.training import training
from corpusmill.report.wording import Words
from corpusmill.review.privacy import Screen, mask_params
from corpusmill.review.result import Diff
from corpusmill.review.store import MissingDataError
from corpusmill.review.version import Version

_NOTES = 8
_NOTE_CHARS = 400


def write_comparison(project: Path, diff: Diff, old: Version, new: Version, target: Path) -> None:
    with chdir(project), TemporaryDirectory(prefix="corpusmill-") as scratch:
        stage = outside_the_pipeline()
        # An old version may hold a source that has since been deleted, so none of this may stay in the side cache.
        stage.executor = Executor(Path(scratch, "jobs"), "diff")
        words, screen = Words(stage.params.language, "corpusmill.comparison"), Screen(old, new)
        notes = list(diff.notes)
        try:
            verdicts, report = _report(stage, new, Path(scratch, "outputs"), words, notes)
        except MissingDataError as error:
            verdicts, report = [], []
            notes.append(words("left_out.missing", reason=screen.text(str(error))))
        if new.is_workspace and new.stages:
            verdicts = screen.value(msgspec.to_builtins(check_project(project, old.commit or None)))
        judged = [gates(verdicts, words)] if verdicts else []
        opening = (
            banner(verdicts, words) if verdicts else None,
            headline(diff, words),
            [tag("p.banner.warned.remark", clip(text, _NOTE_CHARS)) for text in notes[:_NOTES]],
        )
        sections = [*judged, changes(diff, words), causes(diff, words), _drift(stage, old, new, screen, words), *report]
        page = render_page(words, words("comparison"), opening, sections, asset("corpusmill.comparison", "page.css"))
    write_by_rename(target, page)


def _report(
    stage: Stage[ReportParams], version: Version, root: Path, words: Words, notes: list[str]
) -> tuple[Verdicts, list[Section]]:
    """The verdicts that a version recorded, and its sections. If it can have none, `notes` gains the reason."""
    present = convert_params("clean.mask", load_params("clean", dict[str, Any]).get("mask") or {}, MaskParams)
    if "validate" not in version.stages:
        notes.append(words("left_out.unbuilt", version=version.label))
        return [], []
    if mask_params(version) != present:  # its examples could show what is masked today
        notes.append(words("left_out.masks", version=version.label))
        return [], []
    link_outputs(version, root)
    facts, runs = gather(stage, root), read_runs(root)
    trained = [training(runs, version.hash_of("data/dataset"), words)] if runs else []
    return facts.metric("validate.verdicts", []), [*trained, *data_sections(facts, words)]


def _drift(stage: Stage[ReportParams], old: Version, new: Version, screen: Screen, words: Words) -> Section:
    shifts = tag("div.cards.two", (shift_card(shift, words, screen.text) for shift in compare_distributions(old, new)))
    try:
        split = split_documents(stage.executor, old, new, stage.params.seed, screen.text)
    except MissingDataError as error:
        return Section("drift", (shifts, note(words("drift.missing", reason=screen.text(str(error))))))
    rose, fell = find_outliers(stage.executor, split)
    model = stage.params.embedding_model
    picture = picture_card(project_documents(split, model), split, model, words)
    outliers = outlier_card("rose", rose, words), outlier_card("fell", fell, words)
    return Section("drift", (shifts, cards(outliers), cards(picture)))
