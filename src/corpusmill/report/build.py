"""The `report` stage, and the page that other commands add to."""

from collections.abc import Sequence
from pathlib import Path

from corpusmill.core import Stage, load_params
from corpusmill.core.cache import write_by_rename
from corpusmill.core.project import PARAMS_FILE
from corpusmill.report.facts import Facts, gather
from corpusmill.report.layout import Section
from corpusmill.report.page import render_page
from corpusmill.report.params import ReportParams
from corpusmill.report.plots import write_plots
from corpusmill.report.sections import data_sections
from corpusmill.report.sections.overview import Verdicts, banner, gates, headline_figures
from corpusmill.report.wording import Words


def build_report(stage: Stage[ReportParams], target: str, plots: str) -> None:
    facts = gather(stage)
    page = report_page(facts, Words(stage.params.language))
    write_by_rename(Path(target), page)
    shown = {"examples": len(facts.examples), "pairs": len(facts.pairs), "pages": len(facts.pages)}
    stage.metrics |= shown | {"bytes": len(page), "plots": write_plots(facts, Path(plots))}
    stage.summary = f"{target}, {len(page) / 1000:,.0f} kB"


def outside_the_pipeline(project: Path) -> Stage[ReportParams]:
    """For a command: the stage's params and cached jobs, with none of its outputs written."""
    stage = Stage("report", ReportParams)
    stage.params = load_params("report", ReportParams, project / PARAMS_FILE)
    return stage


def report_page(
    facts: Facts,
    words: Words,
    *,
    title: str = "",
    verdicts: Verdicts | None = None,
    leading: Sequence[Section] = (),
    style: str = "",
) -> bytes:
    """`leading` sections follow the gates. `verdicts` default to those that `validate` recorded."""
    verdicts = facts.metric("validate.verdicts", []) if verdicts is None else verdicts
    sections = [gates(verdicts, words), *leading, *data_sections(facts, words)]
    opening = banner(verdicts, words), headline_figures(facts, words)
    return render_page(words, title or words("title"), opening, sections, style)
