"""One record's way, on a built project."""

import json
import random
import re

import pytest
from support.history import FOOTER, PHONE, PRIVATE_NAME, SHARED, TIPS

from corpusmill.review.trace.passage import squeeze
from corpusmill.review.trace.why import why
from corpusmill.review.version import open_versions


@pytest.fixture(scope="module")
def ask(history):
    """The answer to a query, from one opened version."""
    with open_versions(history.path, "HEAD") as (version,):
        yield lambda query, **options: why(version, query, **options)


def trail(answer):
    (only,) = answer.trails
    return only


def outcomes(trail):
    return {step.stage: step.outcome for step in trail.steps}


def test_a_dropped_file_has_its_value_limit_and_param(history, command):
    text = command(history.path, "why", f"data/raw/{PRIVATE_NAME}").out
    assert "too_short: 54 against the limit 100 (filter.by_source.clients.min_chars)" in text
    assert "set filter.by_source.clients.min_chars to 54 or less" in text
    assert "clients/[PHONE_MASKED]-回访.md" in text
    assert "13900139000" not in text
    assert "in the dataset: 1 row" in command(history.path, "why", PRIVATE_NAME, "--rev", "base").out


def test_the_rules_that_would_drop_it_next_are_named(ask):
    step = trail(ask("junk/advert.txt")).steps[-1]
    assert (step.stage, list(step.reasons)) == ("filter", ["advert"])
    assert any(fact.startswith("repetition would drop it too") for fact in step.facts)


def test_a_kept_file_goes_through_every_stage(history, ask):
    source = "manuals/安装手册.md"
    found = trail(ask(source))
    assert outcomes(found)["wiki"] == "skipped"
    for step in found.steps:
        folder = {"clean": "cleaned", "filter": "filtered", "dedup": "deduped", "chunk": "chunks", "score": "scored"}
        rows = history.rows(f"data/{folder.get(step.stage, step.stage)}") if step.stage != "wiki" else []
        assert step.kept == sum(row["metadata"]["source"] == source for row in rows)
    facts = " ".join(fact for step in found.steps for fact in step.facts)
    assert all(words in facts for words in ("filter.min_chars is 30", "score.min_score is 0.7", "wiki.kinds"))


def test_a_file_is_found_however_it_is_written(history, command):
    def found(folder, name):
        return [one["origin"]["file"] for one in json.loads(command(folder, "why", name, "--json").out)["trails"]]

    raw, wanted = history.path / "data/raw", ["data/raw/stock/备件管理.md"]
    for name in ("备件管理.md", "stock/", "./data/raw/stock", "st*/备件*", str(raw / "stock/备件管理.md")):
        assert found(history.path, name) == wanted
    assert found(raw / "junk", "../stock/备件管理.md") == wanted


def test_every_ledger_row_is_explained(history, ask):
    drops = {
        (folder.name, row["reason"]): row
        for folder in (history.path / "data/ledger").iterdir()
        for row in history.rows(folder)
    }
    assert len(drops) > 10
    for (stage, reason), drop in drops.items():
        (step,) = [step for step in trail(ask(drop["id"], most=20)).steps if step.stage == stage]
        (verdict,) = [verdict for verdict in step.drops if verdict.id == drop["id"]]
        assert verdict.reason == reason
        assert verdict.remedy or verdict.detail["message"]


def test_a_sample_leads_back_to_its_lines(history, ask):
    rows = [row for row in history.rows("data/dataset") if row["metadata"]["source"].endswith(".md")]
    rows = [row for row in rows if row["metadata"]["kind"] == "qa" and "繁體" not in row["metadata"]["source"]]
    for row in random.Random(1).sample(rows, 15):
        origin = trail(ask(row["id"][:12])).origin
        assert origin.file == f"data/raw/{row['metadata']['source']}"
        lines = (history.path / origin.file).read_text().splitlines()[origin.lines[0] - 1 : origin.lines[1]]
        raw, answer = squeeze(re.sub(r"\]\(.*?\)", "", "\n".join(lines))), squeeze(row["conversations"][1]["value"])
        assert answer[-8:] in raw[-30:]
        assert answer[:8] in raw[:30]


def test_a_chunk_of_a_pdf_leads_back_to_its_pages(history, ask):
    chunks = [row for row in history.rows("data/chunks") if row["metadata"]["source"].endswith(".pdf")]
    pages = [trail(ask(f"[REF: {chunk['id'][:10]}]")).origin.pages for chunk in chunks]
    assert pages == [(chunk["spans"][0]["page"], chunk["spans"][-1]["page"]) for chunk in chunks]
    assert len(set(pages)) > 1


def test_a_wiki_page_leads_back_to_its_record(history, ask):
    source = "support/dialogues.jsonl"
    page = [row for row in history.rows("data/wiki/generated") if row["metadata"]["source"] == source][-1]
    found = trail(ask(f"data/wiki/pages/{page['id']}.md"))
    line = (history.path / "data/raw" / source).read_text().splitlines()[found.origin.lines[0] - 1]
    assert json.loads(line)["id"] == found.origin.key
    assert list(outcomes(found)) == ["clean", "filter", "dedup", "wiki", "dataset"]


def test_a_line_of_the_dataset_is_one_row(history, ask):
    row = history.rows("data/dataset/sft_train.jsonl")[6]
    found = trail(ask("data/dataset/sft_train.jsonl:7"))
    assert (found.id, found.steps[-1].facts) == (row["id"], ["data/dataset/sft_train.jsonl, line 7"])
    assert {step.kept for step in found.steps} == {1}


def test_records_with_no_key_keep_their_own_lines(ask):
    trails = ask(TIPS[0]).trails
    assert [one.origin.lines for one in trails] == [(2, 2), (8, 8)]
    assert sorted(outcomes(one)["dedup"] for one in trails) == ["dropped", "kept"]
    assert trail(ask("tips.jsonl:5")).text == TIPS[1]


@pytest.mark.parametrize(
    ("text", "file", "is_whole"),
    [
        ("维修通常需要 十个\n自然日", "manuals/保修说明.md", True),
        ("維修通常需要十個自然日", "manuals/保修说明.md", True),
        (f"紧急情况可以拨打{PHONE}", "manuals/保修说明.md", True),
        ("维修通常需要十个自然日。\\n修好的设备会恢复出厂设置", "manuals/保修说明.md", True),
        ("维修通常需要十个自然日，修好的设备会恢复出厂设置，这句是后加的", "manuals/保修说明.md", False),
        ("EXPORT the configuration of at least one", "manuals/firmware-upgrade-guide.md", True),
    ],
)
def test_a_text_is_found_in_any_spelling(ask, text, file, is_whole):
    answer = ask(text)
    assert (answer.found_as, trail(answer).origin.file, not answer.notes) == ("text", f"data/raw/{file}", is_whole)
    assert trail(answer).result.startswith("in the dataset")
    assert PHONE not in repr(answer)


def test_a_question_that_a_stage_wrote_leads_to_its_sample(history, ask):
    rows = (
        row for row in history.rows("data/samples") if row["kind"] == "qa" and "《" in row["messages"][0]["content"]
    )
    sample = next(rows)
    assert trail(ask(sample["messages"][0]["content"])).id == sample["id"]


def test_a_passage_that_is_cut_from_a_kept_document_says_where(ask):
    def last(one):
        return one.steps[-1].stage, list(one.steps[-1].reasons)

    assert (last(found := trail(ask(FOOTER))), found.origin.lines) == (("filter", ["removed_lines"]), (17, 17))
    assert sorted(map(last, ask(SHARED).trails)) == [("dataset", []), ("dedup", ["removed_paragraphs"])]
    assert last(trail(ask("manuals/常见问题.md:3"))) == ("clean", ["not_in_text"])


def test_many_records_give_one_summary(history, ask):
    answer = ask("data/raw")
    steps = {step.stage: step for step in trail(answer).steps}
    assert answer.records == history.metrics("clean")["in"]
    assert steps["dataset"].kept == len(history.rows("data/dataset"))
    for stage in ("clean", "filter", "dedup", "score", "wiki", "dataset"):
        assert steps[stage].reasons == history.metrics(stage).get("reasons", {})
    assert len(answer.matches) == 5


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["no such text anywhere"], 1),
        (["0" * 20], 1),
        (["13999999999"], 1),
        (["[(*\\"], 1),
        (["\udcff\udcfe"], 1),
        (["长" * 5000], 1),
        (["data/dataset/pt_train.jsonl:99999"], 1),
        (["manuals/保修说明.md:99999"], 1),
        (["manuals/价目表.xlsx:1"], 1),
        ([" "], 2),
        (["stock", "--most", "0"], 2),
        (["stock", "--rev", "nowhere"], 2),
    ],
)
def test_what_is_not_found_gets_one_line(history, command, words, code):
    said = command(history.path, "why", *words)
    assert (said.code, said.out, said.error.count("\n")) == (code, "", 1)


def test_a_file_that_is_not_built_yet_says_so(history, tmp_path, command):
    project = history.copy(tmp_path / "project")
    project.write("data/raw/new.md", "维修")
    assert "run `dvc repro`" in command(project.path, "why", "new.md").error


def test_a_name_cannot_steer_the_terminal(history, command):
    text = command(history.path, "why", "接地电阻不应大于四欧姆").out
    assert "防雷.md" in text
    assert not {"\x1b", "\u202e"} & set(text)
