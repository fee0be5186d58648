"""What the three pages and the plots say of a real project."""

import json
import shutil

import pytest
from support.pages import MARKUP, cells, read_page

from corpusmill.cli import main


@pytest.fixture
def copy(changed_sample, tmp_path, monkeypatch):
    """For commands in this process, called from a subfolder."""
    project = changed_sample.copy(tmp_path / "project")
    monkeypatch.chdir(project.path / "data")
    monkeypatch.delenv("DVC_ROOT", raising=False)
    return project


def test_the_report_is_built_when_a_gate_has_failed(changed_sample):
    page = read_page(changed_sample.path / "reports/index.html")
    assert "few_drops" in page.select_one(".banner.failed").text
    assert cells(page.select_one("#gates"))[0][:2] == ["failed", "few_drops"]


def test_the_funnel_and_the_drops_agree_with_the_outputs(changed_sample):
    page = read_page(changed_sample.path / "reports/index.html")
    funnel = {row[0].split()[0]: row[4] for row in cells(page.select_one("#funnel table"))}
    for stage, folder in {"clean": "cleaned", "filter": "filtered", "dedup": "deduped", "score": "scored"}.items():
        assert int(funnel[stage]) == len(changed_sample.rows(f"data/{folder}"))
        listed = {row[1]: int(row[4]) for row in cells(page.select_one("#reasons")) if row[0] == stage}
        assert listed == changed_sample.metrics(stage).get("reasons", {})


def test_copies_masks_and_pages_are_shown_with_their_text(changed_sample):
    page = read_page(changed_sample.path / "reports/index.html")
    assert page.select("#duplicates .sides del")
    assert page.select("#duplicates .sides ins")
    masks = changed_sample.metrics("clean")["masks"]
    assert sorted(int(row[2]) for row in cells(page.select_one("#masks"))) == sorted(masks.values())
    articles = {f"pages/{row['id']}.md": row for row in changed_sample.rows("data/wiki/generated")}
    pairs = page.select("#wiki .sides")
    assert len(pairs) == 20
    for source, article in (pair("figure") for pair in pairs):
        assert source.div.text.split()[:3] == articles[article.code.text]["input"].split()[:3]


@pytest.mark.parametrize("name", ["index.html", "diff.html"])
def test_no_page_holds_personal_data_or_a_local_path(changed_sample, name):
    text = (changed_sample.path / "reports" / name).read_text("utf-8")
    assert "13812345678" not in text
    assert str(changed_sample.path.parent) not in text


def test_dvc_plots_compares_the_distributions(copy):
    plots = json.loads(copy.run("dvc", "plots", "diff", "main", "--json").stdout)
    assert "errors" not in plots
    points = {name: plot["content"]["data"]["values"] for name, [plot] in plots["data"].items()}
    assert len(points) == 7
    assert all({point["rev"] for point in own} == {"main", "workspace"} for own in points.values())
    tea = [(point["rev"], point["count"]) for point in points["reports/plots/sources.csv"] if point["folder"] == "tea"]
    assert tea == [("workspace", "6")]
    lengths = [point["chars"] for point in points["reports/plots/document_length.csv"] if point["rev"] == "main"]
    assert lengths == sorted(lengths)


def write_run(project, name):
    losses = {"rows": 4, "tokens": 90, "base_loss": 3.0, "tuned_loss": 2.25, "change": -0.75}
    steps = {"1-pt": {"samples": 9, "tokens": 900, "updates": 2, "first_loss": 3.1, "last_loss": 2.4}}
    answer = {"text": MARKUP, "problems": ["repetition"], "finished": True}
    files = {
        "metrics/train": {"model": "tiny", "result": "adapter", "dataset_hash": "0.dir", "updates": 2}
        | {"steps": steps | {"2-sft": {"updates": 0}}},
        "metrics/plots/train": [{"update": 1, "step": "1-pt", "loss": 3.1}, {"update": 2, "step": "1-pt", "loss": 2.4}],
        "metrics/evaluate": {"validation": losses | {"by_source": {"tea": losses}}, "pinned": {"rows": 0}},
        "models/evaluation": {
            "answers": [{"question": "多久？", "reference": "", "base": answer, "tuned": answer}],
            "worst": [{"id": "ab", "source": "a.md", "tuned_loss": 5.0, "tokens": [["<h2>", None], ["茶", 9.0]]}],
        },
    }
    for folder, content in files.items():
        project.write(f"{folder}/{name}.json", json.dumps(content))


def test_the_full_report_adds_losses_and_the_gates_on_them(copy):
    write_run(copy, "first")
    write_run(copy, "unevaluated")
    (copy.path / "metrics/evaluate/unevaluated.json").unlink()
    assert main(["report", "--base", "main"]) == 0
    page = read_page(copy.path / "reports/full.html")
    training = page.select_one("#training")
    assert ["folder tea", "4", "3.000", "2.250", "-0.750"] in cells(training)
    assert len(training.select("polyline")) == 2
    assert training.select_one(".heat3").text == "茶"
    assert all(text in training.text for text in (MARKUP, "not been evaluated", "another version of the dataset"))
    assert {"held_out_loss", "drift"} <= {code.text for code in page.select("#gates code")}


def test_the_page_is_in_chinese_and_the_same_from_an_empty_cache(copy):
    assert main(["report", "--language", "zh", "-o", "first.html"]) == 0
    shutil.rmtree(copy.path / ".corpusmill/cache")
    assert main(["report", "--language", "zh", "-o", "second.html"]) == 0
    first, second = (copy.path / "data" / name for name in ("first.html", "second.html"))
    assert first.read_bytes() == second.read_bytes()
    page = read_page(first)
    assert page.html["lang"] == "zh-CN"
    assert [heading.text for heading in page.select("h1, h2, nav a") if heading.text.isascii()] == []
    assert "还没有训练过模型" in page.text


def test_a_missing_output_is_one_line_that_says_what_to_run(copy, capsys):
    shutil.rmtree(copy.path / "data/scored")
    with pytest.raises(SystemExit, match="1"):
        main(["report"])
    assert capsys.readouterr().err == "corpusmill report: data/scored is missing: run `dvc repro` or `dvc pull`\n"


def test_the_comparison_shows_each_cause_and_the_edited_words(changed_sample):
    causes = read_page(changed_sample.path / "reports/diff.html").select_one("#causes")
    titles = {summary.b.text for summary in causes("summary") if summary.b}
    assert {"New file", "Edited file", "Deleted file", "filter.min_chars: 30 → 60"} <= titles
    assert "工作日" in causes.find("del").text
    assert "自然" in causes.find("ins").text


def test_drift_agrees_with_the_gate_and_names_what_came(copy):
    page = read_page(copy.path / "reports/diff.html")
    judged = [float(row[2].split()[2]) for row in cells(page.select_one("#gates")) if row[1].startswith("drift")]
    assert sorted(judged) == sorted(float(span.text.split()[1]) for span in page.select(".divergence"))
    assert len(judged) == 4
    uses = sum(row["text"].count("茶园") for row in copy.rows("data/deduped"))
    assert any(row[0].startswith("茶园 tea/") and row[1:3] == ["0", str(uses)] for row in cells(page.find(id="drift")))
    assert len(page.select(".scatter :is(.before, .main)")) == len(copy.rows("data/deduped"))
    assert "manuals/edge-scripting-guide.md" in [dot.text for dot in page.select(".scatter .lost")]


def test_a_revision_is_reported_from_the_cache_and_leaves_nothing_in_the_side_cache(copy, built_sample):
    copy.set_param("report.language", "zh")
    before = copy.contents(".corpusmill/cache")
    assert main(["diff", "--html", "workspace", "main"]) == 0
    page = read_page(copy.path / "reports/diff.html")
    assert page.h1.text == "数据变更"
    assert int(cells(page.select_one("#funnel table"))[0][3]) == built_sample.metrics("clean")["in"]
    assert copy.contents(".corpusmill/cache") == before


def test_an_old_version_shows_nothing_that_is_masked_today(copy):
    copy.set_param("clean.mask.patterns", {"place": "茶园"})
    assert main(["diff", "--html", "main"]) == 0
    page = read_page(copy.path / "reports/diff.html")
    assert "茶园" not in page.text
    assert "another clean.mask" in page.text


@pytest.mark.parametrize("revisions", [["main", "main"], ["workspace", "empty"], ["empty", "workspace"]])
def test_versions_that_are_equal_or_empty_still_give_a_page(copy, revisions):
    tree = copy.run("git", "hash-object", "-wt", "tree", "/dev/null").stdout.strip()
    copy.run("git", "tag", "empty", copy.run("git", "commit-tree", "-m", "Nothing", tree).stdout.strip())
    assert main(["diff", "--html", *revisions]) == 0
    page = read_page(copy.path / "reports/diff.html")
    assert ("No record differs" in page.text) == (revisions[0] == revisions[1])
    assert bool(page.find(id="funnel")) == (revisions[1] != "empty")
    assert page.select(".scatter circle")
