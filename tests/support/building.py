"""The data stages in this process and on tiny shards, so that a test can afford many builds."""

import random
import runpy
import shutil
from contextlib import chdir

from support.projects import REPOSITORY, Project

STAGES = ("clean", "filter", "dedup", "chunk", "score", "profile", "wiki", "samples", "dataset")


def bare_project(built_sample, path):
    """The sample's params, lists and checker, with no documents and no cache."""
    unwanted = shutil.ignore_patterns(".git", ".dvc", ".corpusmill", "raw", "mlflow.db", "reports")
    shutil.copytree(built_sample.path, path, ignore=unwanted)
    (path / "data/raw").mkdir()
    return Project(path)


def build(project, stages=STAGES):
    """Everything that the stages write."""
    with chdir(project.path):
        for stage in stages:
            runpy.run_path(f"stages/{stage}.py", run_name="__main__")
    return outputs(project)


def outputs(project):
    return project.contents("data") | project.contents("metrics")


def differences(first, second):
    return sorted(name for name in first.keys() | second.keys() if first.get(name) != second.get(name))


def sample_paragraphs():
    texts = (path.read_text("utf-8") for path in sorted((REPOSITORY / "data/raw").glob("[mp]*/*.md")))
    paragraphs = (part for text in texts for part in text.split("\n\n"))
    return sorted({part for part in paragraphs if len(part) > 60 and part[0].isalpha() and "\n" not in part})


def made_up_document(rng: random.Random, paragraphs):
    """Documents share paragraphs and cite one another, so that a change to one can affect others."""
    number = rng.randrange(8)
    sections = (f"## 第{place}章 事项{place}\n\n{text}" for place, text in enumerate(rng.sample(paragraphs, 4), 1))
    return "\n\n".join([f"# 管理办法{number}", *sections, f"其余事项详见《管理办法{rng.randrange(8)}》第2章。\n"])
