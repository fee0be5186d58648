"""One offline HTML page about a build, and its main distributions for `dvc plots`."""

from corpusmill.report.build import build_report
from corpusmill.report.params import ReportParams

__all__ = ["ReportParams", "build_report"]
