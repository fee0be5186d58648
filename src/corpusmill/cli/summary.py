"""`corpusmill summary`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from corpusmill.core.metrics import read_metrics
from corpusmill.core.project import require_project

# Where, what, and the metric that counts it.
_OUTPUTS = (
    ("data/cleaned", "cleaned documents", "clean.kept"),
    ("data/deduped", "documents after filters and dedup", "dedup.kept"),
    ("data/chunks", "chunks", "chunk.chunks"),
    ("data/scored", "scored chunks that passed the checker", "score.kept"),
    ("data/wiki/wiki.md", "the wiki, with its pages in data/wiki/pages", ""),
    ("data/dataset", "the dataset for LLaMA-Factory", ""),
    ("data/ledger", "every dropped record, with its reason", ""),
    ("models/finetuned/*", "a fine-tuned checkpoint", ""),
    ("metrics", "the numbers: `dvc metrics show`", ""),
    ("reports/index.html", "the report", ""),
    ("mlflow.db", "MLflow's runs: `mlflow ui --backend-store-uri sqlite:///mlflow.db`", ""),
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Paths are relative to the project."


def run(arguments: Namespace) -> int:
    project = require_project()
    metrics = read_metrics(project)
    made: list[tuple[Path, str]] = []
    for pattern, what, metric in _OUTPUTS:
        count = f"{metrics[metric]:,} " if metric in metrics else ""
        made += ((path.relative_to(project), count + what) for path in sorted(project.glob(pattern)))
    if not (project / _OUTPUTS[0][0]).exists():
        print("Nothing is built yet: run `dvc repro`.")
        return 0
    width = max(len(str(path)) for path, _ in made)
    print("\n".join(["Made:", *(f"  {path!s:<{width}}  {what}" for path, what in made)]))
    return 0
