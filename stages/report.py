"""Sum the build up in one offline page, and write its main distributions for `dvc plots`."""

from corpusmill.core import Stage
from corpusmill.report import ReportParams, build_report

if __name__ == "__main__":
    with Stage("report", ReportParams) as stage:
        build_report(stage, target="reports/index.html", plots="reports/plots")
