import os
import shutil

import pytest
from filelock import FileLock
from support.pages import MARKUP
from support.projects import Project

_ADVERT = "限时特价！全网最低价！买一送一！全国包邮！点击链接立即抢购，错过再等一年！厂家直销，加微信领取优惠券！"
_TEA = [
    "茶园位于海拔八百米的山坡上，土壤偏酸，排水良好。",
    "春茶在清明前后采摘，只取一芽一叶，茶园当天就要完成摊晾。",
    "杀青的锅温决定香气，师傅靠手感判断茶叶何时出锅。",
    "揉捻之后用炭火慢慢烘干，茶园的仓库必须保持干燥。",
    "入冬以前，茶园要修剪枝条并施一次有机肥。",
    "雨水多的年份，茶园容易发生病害，需要及时疏通沟渠。",
]


def _change(project):
    """A week's edits, with markup in every place that the page quotes, and a gate that they fail."""
    for place, sentence in enumerate(_TEA):
        others = "".join(
            f"第{place + 1}片茶园{tail}。"
            for tail in ("由合作社管理", "每年都要登记产量和用工", "设有自己的气象站和蓄水池")
        )
        project.write(f"data/raw/tea/{place}.txt", f"{sentence}{others}")
    project.write("data/raw/<b id=injected>/<img src=x>.txt", f"{_ADVERT}\n\n{_ADVERT}\n\n`{MARKUP}`")
    steps = "先检查电源和天线，再登录管理页面查看信号强度。如果仍然离线，请联系 13812345678，并附上这段页面代码。"
    project.write("data/raw/notes/页面代码.md", f"# 页面代码\n\n{steps}\n\n```html\n{MARKUP}\n```\n")
    policy = project.path / "data/raw/policies/员工休假管理办法.md"
    policy.write_text(policy.read_text("utf-8").replace("个工作日", "个自然日", 1), "utf-8")
    (project.path / "data/raw/manuals/edge-scripting-guide.md").unlink()
    project.set_param("filter.min_chars", 60)
    project.set_param("gates.few_drops", {"metric": "filter.dropped", "max": 1})
    project.run("dvc", "repro", code=255)
    project.run("corpusmill", "diff", "--html", "main")


@pytest.fixture(scope="session")
def changed_sample(built_sample, tmp_path_factory):
    """The sample after `_change`, with reports/index.html and reports/diff.html. It is shared: change only a copy."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with FileLock(shared / "changed.lock"):
        if not (shared / "changed").exists():
            project = built_sample.copy(tmp_path_factory.mktemp("changing") / "project")
            _change(project)
            project.copy(shared / "changed")
    return Project(shared / "changed")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
