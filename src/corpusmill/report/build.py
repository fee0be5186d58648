"""The `report` stage, and the fuller page that commands make."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from corpusmill.core import Stage, load_params
from corpusmill.core.cache import write_by_rename
from corpusmill.report.facts import Facts, gather
from corpusmill.report.layout import Section
from corpusmill.report.page import render_page
from corpusmill.report.params import Language, ReportParams
from corpusmill.report.plots import write_plots
from corpusmill.report.runs import read_runs
from corpusmill.report.sections import data_sections
from corpusmill.report.sections.overview import Verdicts, banner, gates, headline_figures
from corpusmill.report.sections.training import training
from corpusmill.report.wording import Words


def build_report(stage: Stage[ReportParams], target: str, plots: str) -> None:
    facts = gather(stage)
    page = _page(facts, Words(stage.params.language), facts.metric("validate.verdicts", []))
    write_by_rename(Path(target), page)
    shown = {"examples": len(facts.examples), "pairs": len(facts.pairs), "pages": len(facts.pages)}
    stage.metrics |= shown | {"bytes": len(page), "plots": write_plots(facts, Path(plots))}
    stage.summary = f"{target}, {len(page) / 1000:,.0f} kB"


def outside_the_pipeline(language: Language | None = None) -> Stage[ReportParams]:
    """For a command in the project's folder: the stage's params and cached jobs, with none of its outputs written."""
    stage = Stage("report", ReportParams)
    params = load_params("report", ReportParams)
    stage.params = replace(params, language=language or params.language)
    return stage


def full_report(stage: Stage[ReportParams], verdicts: Verdicts, dataset_hash: str) -> bytes:
    """With the training results, which the stage can't have: it runs before `train`."""
    words = Words(stage.params.language)
    return _page(gather(stage), words, verdicts, [training(read_runs(Path()), dataset_hash, words)])


def _page(facts: Facts, words: Words, verdicts: Verdicts, leading: Sequence[Section] = ()) -> bytes:
    opening = banner(verdicts, words), headline_figures(facts, words)
    return render_page(words, words("title"), opening, [gates(verdicts, words), *leading, *data_sections(facts, words)])
