"""The manual's links lead somewhere, and its example of a stage runs."""

import re

import pytest
from support.projects import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("README*.md"), *REPOSITORY.glob("docs/*.md")])
FENCED = re.compile(r"^(`{3,})(\w*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = [(page.parent / name if name else page, anchor) for name, anchor in links(page)]
    assert [(path, anchor) for path, anchor in targets if not path.exists()] == []
    assert [(path, anchor) for path, anchor in targets if anchor and anchor not in anchors(path)] == []


@pytest.mark.parametrize("name", ["README.md", "README.zh-CN.md"])
def test_the_readme_lists_every_page(name):
    listed = {target for target, _ in links(REPOSITORY / name)}
    assert {f"docs/{page.name}" for page in REPOSITORY.glob("docs/*.md")} <= listed


def test_the_example_stage_runs(project):
    manual = (REPOSITORY / "docs/architecture.md").read_text("utf-8")
    (script,) = (code for _, language, code in FENCED.findall(manual) if language == "python")
    project.write("stages/drop_drafts.py", script)
    project.set_param("drop_drafts.word", "隐私政策")
    project.run("python", "-P", "stages/drop_drafts.py")
    assert [row["source"] for row in project.rows("data/ledger/drop_drafts")] == ["policies/隐私政策.md"]
    assert len(project.rows("data/final")) == len(project.rows("data/filtered")) - 1
