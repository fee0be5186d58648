import json
import random
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from support.documents import document, heading, ledger, metrics, paragraph, sentence, write_params, write_shards

from corpusmill.core import Block, Record, Stage, read_folder
from corpusmill.dedup import DedupParams, candidates, deduplicate, matching

NOTICE = Block(
    "paragraph",
    "本手册的内容仅供参考，公司保留随时修改的权利，修改以后恕不另行通知，请以官方网站上发布的最新文本为准。",
)


@pytest.fixture
def dedup(workspace):
    def run(records, **sections):
        write_params(**sections)
        write_shards("in", records, target=20_000)
        with Stage("dedup", DedupParams) as stage:
            deduplicate(stage, "in", "out", "reference", "evaluation")
        kept = {record.source: record for record in read_folder("out", Record)}
        assert sorted([*kept, *ledger("dedup")]) == sorted(record.source for record in records)
        return kept

    return run


def body(seed, paragraphs=10):
    rng = random.Random(seed)
    return [paragraph(rng) for _ in range(paragraphs)]


@pytest.mark.parametrize("method", ["minhash", "simhash"])
def test_copies_go_and_related_documents_stay(dedup, method):
    records = []
    for seed in range(30):
        original, other = body(seed, 20), body(seed + 100, 20)
        edited = [*original[:-1], Block("paragraph", original[-1].text[:-20])]
        forms = {"a": original, "copy": original, "edit": edited, "related": original[:10] + other[:10]}
        records += (document(f"{seed}/{name}", blocks) for name, blocks in forms.items())
    kept = dedup(records, dedup={"method": method})
    assert {source.partition("/")[2] for source in kept} == {"a", "related"}
    assert len(kept) == 60
    assert (ledger("dedup")["3/copy"].reason, ledger("dedup")["3/edit"].reason) == ("duplicate", "near_duplicate")
    assert ledger("dedup")["3/edit"].detail["twin"] == kept["3/a"].id


@pytest.mark.parametrize("method", ["minhash", "simhash"])
@pytest.mark.parametrize("similarity", [0.7, 0.85])
def test_pairs_just_over_the_limit_are_found(dedup, method, similarity):
    shared = round(100 * 2 * similarity / (1 + similarity)) + 1
    records = []
    for seed in range(100):
        rng = random.Random(seed)
        lines = [Block("item", sentence(rng, 10)) for _ in range(200 - shared)]
        records += document(f"{seed}a", lines[:100]), document(f"{seed}b", lines[-100:])
    assert 100 <= len(dedup(records, dedup={"method": method, "similarity": similarity})) <= 103


def test_the_exact_method_keeps_near_copies(dedup):
    records = [document("a", body(0)), document("copy", body(0)), document("near", [*body(0), heading("附")])]
    assert set(dedup(records, dedup={"method": "exact"})) == {"a", "near"}


@pytest.mark.parametrize(
    ("stays", "goes"),
    [
        ({"source": "规范v1.10.md"}, {"source": "规范v1.9.md"}),
        ({"source": "longer.md", "fields": {"date": "2025-01-02"}}, {"source": "a.md", "fields": {"date": "2024-12"}}),
        ({"source": "policy.md"}, {"source": "policy (copy).md"}),
    ],
)
def test_the_keeper_is_the_newest_and_then_the_plainest(dedup, stays, goes):
    assert set(dedup([document(blocks=body(0), **metadata) for metadata in (goes, stays)])) == {stays["source"]}


def test_nothing_is_dropped_along_a_chain(dedup):
    blocks = body(0, 60)
    records = [document(f"v{9 - step}", blocks[2 * step : 2 * step + 40]) for step in range(6)]
    kept = dedup([*records, document("copy-of-second", records[1].blocks())], dedup={"paragraphs": {"enabled": False}})
    assert set(kept) == {"v9", "v7", "v5"}
    assert all(row.detail["twin_source"] in kept for row in ledger("dedup").values())


def test_an_effective_date_picks_the_edition_and_the_summary_tells(dedup, capsys):
    editions = {"办法（2025版）.md": 2025, "办法（最新修订）.md": 2026, "办法.md": 2019}
    records = [
        document(name, [*body(0), Block("paragraph", f"本办法自{year}年1月1日起施行。")])
        for name, year in editions.items()
    ]
    assert set(dedup(records)) == {"办法（最新修订）.md"}
    assert "numbers differ from the kept twin's in 2: see data/ledger/dedup" in "".join(capsys.readouterr())


def test_the_newer_policy_stays_and_its_numbers_are_flagged(dedup):
    editions = {"差旅-2025-06.md": 600, "差旅-2024-03.md": 500}
    records = [
        document(name, [*body(0), Block("paragraph", f"住宿每晚{limit}元。")]) for name, limit in editions.items()
    ]
    assert set(dedup(records)) == {"差旅-2025-06.md"}
    detail = ledger("dedup")["差旅-2024-03.md"].detail
    assert (detail["numbers_differ"], detail["numbers"], detail["twin_numbers"]) == (True, ["500"], ["600"])
    assert set(dedup(records, sources={"rules": [{"match": "*2024*", "trust": 1}]})) == {"差旅-2024-03.md"}


def test_pages_from_one_template_both_stay(dedup):
    def page(verb, title):
        return document(verb, [heading(title, 1), Block("code", f"{verb} admin;"), *body(0)], title=title)

    assert len(dedup([page("GRANT", "GRANT ROLE"), page("REVOKE", "REVOKE ROLE")])) == 2
    untitled = [
        document(name, [Block("paragraph", f"The {name} is small. A {name} is cheap. Buy a {name}."), *body(0)])
        for name in ("router", "switch")
    ]
    assert len(dedup(untitled)) == 2


def test_one_changed_sentence_is_no_new_subject(dedup):
    sentences = ["The lock of the lock box needs a lock key.", "A pipe joins the pipe bend to the pipe end."]
    assert len(dedup([document(text[:3], [Block("paragraph", text), *body(0)]) for text in sentences])) == 1


def test_a_repost_under_another_headline_goes(dedup):
    posts = [document(title, [heading(title, 1), *body(0)], title=title) for title in ("新品发布", "行业快讯")]
    assert len(dedup(posts)) == 1


def test_short_records_go_by_edit_distance_unless_a_fact_differs(dedup):
    text = "网关断电以后，请等待30秒再重新上电，指示灯变成绿色就说明设备已经恢复，可以继续使用。"
    forms = {
        "a": text,
        "typo": text.replace("已经", "已"),
        "number": text.replace("30", "90"),
        "not": text.replace("可以", "不可"),
    }
    assert set(dedup([document(name, form) for name, form in forms.items()])) == {"a", "number", "not"}


def test_thousands_of_copies_leave_one(dedup):
    assert len(dedup([document(f"{number:04}", [NOTICE]) for number in range(3000)])) == 1
    assert metrics("dedup")["reasons"] == {"duplicate": 2999}


@pytest.mark.parametrize("own", [lambda n: f"编号{n}", lambda n: "不" * (n % 40) + "无" * (n // 40)])
def test_a_flood_of_look_alikes_costs_a_few_comparisons_each(dedup, monkeypatch, own):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "1")
    spies = [Mock(wraps=function) for function in (matching.compare_documents, matching.same_paragraph)]
    monkeypatch.setattr(matching, "compare_documents", spies[0])
    monkeypatch.setattr(matching, "same_paragraph", spies[1])
    assert len(dedup([document(str(n), NOTICE.text * 2 + own(n)) for n in range(400)])) > 300
    assert all(spy.call_count <= 10 * 400 for spy in spies)


def test_a_short_policy_with_a_new_number_replaces_its_older_edition(dedup):
    editions = [document(f"补贴-{year}.md", f"{NOTICE.text}补贴为{year % 100}元。") for year in (2023, 2025)]
    assert set(dedup(editions)) == {"补贴-2025.md"}
    assert ledger("dedup")["补贴-2023.md"].detail["numbers_differ"]


def test_a_repeated_notice_stays_in_one_document(dedup):
    reworded = Block("paragraph", NOTICE.text.replace("为准。", "为准吧。"))
    notices = [NOTICE, NOTICE, reworded]
    kept = dedup([document(str(n), [*body(n, 5 - n), heading("声明"), notice]) for n, notice in enumerate(notices)])
    assert ["声明" in record.text for record in kept.values()].count(True) == 1
    assert kept["0"].blocks()[-1] == NOTICE
    assert kept["2"].blocks() == body(2, 3)
    assert kept["2"].metadata["removed_paragraphs"] == 1


@pytest.mark.parametrize(
    "blocks",
    [
        pytest.param([*body(1), NOTICE, Block("code", "make")], id="explains code"),
        pytest.param([*body(1), heading("-u"), NOTICE, heading("-v"), *body(2)], id="is a whole section"),
        pytest.param([*body(1), Block("turn", NOTICE.text, label="客服")], id="is a turn"),
        pytest.param([*body(1), Block("paragraph", NOTICE.text.replace("恕不", "将会"))], id="says the opposite"),
        pytest.param([*body(1), Block("paragraph", "注意"), NOTICE, *body(2)], id="has a label"),
        pytest.param([*body(1), NOTICE, Block("paragraph", "例如，价格会变。"), *body(2)], id="is referred to"),
        pytest.param([heading("修改手册", 1), NOTICE, *body(1)], id="explains its heading"),
        pytest.param([b for pair in zip(body(0, 30)[:8], body(1, 8), strict=True) for b in pair][1:], id="holes"),
    ],
)
def test_a_repeated_paragraph_stays_where_it_is_needed(dedup, blocks):
    kept = dedup([document("first", [*body(0, 30), NOTICE]), document("second", blocks)])
    assert kept["second"].blocks() == blocks


def test_a_warning_stays_on_every_page_but_a_notice_goes_from_anywhere(dedup):
    warning = Block("paragraph", "警告：" + sentence(random.Random(0), 50))
    pages = [[*body(n, 9 - n)[:n], NOTICE, *body(n, 9 - n)[n:], warning] for n in range(3)]
    kept = dedup([document(str(n), blocks) for n, blocks in enumerate(pages)])
    assert all(warning in record.blocks() for record in kept.values())
    assert [source for source, record in kept.items() if NOTICE in record.blocks()] == ["0"]


def test_both_editions_of_an_amended_law_stay_whole(dedup):
    def law(year):
        articles = [*body(0, 3), *body(year, 12)]
        blocks = [Block("paragraph", f"第{number}条 {block.text}") for number, block in enumerate(articles, 1)]
        return document(f"法({year})", blocks, kind="regulation")

    laws = [law(2018), law(2023)]
    assert dedup(laws) == {record.source: record for record in laws}


def test_only_our_own_copy_of_a_reference_document_goes(dedup):
    known = document("known", body(0))
    Path("reference").mkdir()
    Path("reference/public.md").write_text(known.text + "另有一句。")
    assert set(dedup([known, document("new", body(1))])) == {"new"}
    row = ledger("dedup")["known"]
    assert (row.reason, row.detail["twin_source"]) == ("in_reference", "reference/public.md")


def test_a_document_that_holds_a_test_question_goes(dedup):
    question = sentence(random.Random(9), 30)
    Path("evaluation").mkdir()
    rows = [{"question": question, "answer": "是"}, {"text": "太短"}]
    Path("evaluation/test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    leaking = document("leak", [*body(0), Block("paragraph", f"请问，{question}")])
    assert set(dedup([leaking, document("clean", body(0))])) == {"clean"}
    assert ledger("dedup")["leak"].reason == "in_evaluation"
    assert metrics("dedup")["evaluation_too_short"] == 1


def test_a_reference_outranks_a_trusted_newer_copy_and_loses_nothing(dedup):
    ours = [document(f"政策-{year}.md", body(0)) for year in (2024, 2025)]
    Path("reference").mkdir()
    Path("reference/dump.jsonl").write_text("".join(json.dumps({"id": n, "text": ours[0].text}) + "\n" for n in "ab"))
    assert dedup(ours, sources={"rules": [{"match": "政策*", "trust": 1}]}) == {}
    assert metrics("dedup")["reasons"] == {"in_reference": 2}


def test_a_leak_is_found_through_case_and_punctuation_but_a_shared_phrase_is_none(dedup):
    question = (
        "A train leaves the depot at nine and covers ninety miles before noon, stopping twice for ten minutes; "
        "what is its mean speed while it is moving, to the nearest mile an hour?"
    )
    Path("evaluation").mkdir()
    Path("evaluation/test.csv").write_text(f'question,answer\n"{question}",34\n')
    texts = {"leak": question.upper().replace(",", " -"), "phrase": " ".join(question.split()[:15])}
    assert set(dedup([document(name, [*body(name), Block("paragraph", text)]) for name, text in texts.items()])) == {
        "phrase"
    }
    assert ledger("dedup")["leak"].detail["value"] == 1


def test_no_documents(dedup):
    assert dedup([]) == {}


def test_the_size_of_the_batches_changes_no_verdict(dedup, monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "1")
    rng = random.Random(0)
    records = []
    for number in range(60):
        blocks = body(rng.randrange(15))
        blocks[rng.randrange(10)] = paragraph(rng)
        records.append(document(f"{number}.md", blocks))
    outcomes = []
    for chars in (1, 10**9):
        monkeypatch.setattr(candidates, "_BATCH_CHARS", chars)
        shutil.rmtree(".corpusmill", ignore_errors=True)
        outcomes.append((dedup(records, dedup={"similarity": 0.6}), ledger("dedup")))
    assert outcomes[0] == outcomes[1]
    assert len(outcomes[0][0]) < 20


def test_a_new_document_repeats_no_comparison_of_the_others(dedup, monkeypatch):
    monkeypatch.setenv("CORPUSMILL_WORKERS", "1")
    pairs = [document(f"{seed}{side}.md", [heading(side), *body(seed)]) for seed in range(20) for side in "ab"]
    assert len(dedup(pairs)) == 20
    monkeypatch.setattr(matching, "compare_documents", spy := Mock(wraps=matching.compare_documents))
    assert len(dedup([document("0.md", body("new")), *pairs])) == 21
    assert not spy.called


@pytest.mark.parametrize("space", ["  ", "\n", "\n\n\n", "\t", "\x1f", "\u00a0", " \u3000"])
def test_copies_that_differ_in_white_space_are_exact(dedup, space):
    texts = [gap.join(["Stop", "the", "泵", "first."]) for gap in (" ", space)]
    dedup([document(f"{number}.md", text) for number, text in enumerate(texts)])
    assert metrics("dedup")["reasons"] == {"duplicate": 1}
