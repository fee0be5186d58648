from pathlib import Path

import pytest
from openpyxl import load_workbook
from support.generating import (
    chunk,
    pages,
    read_lines,
    run_stage,
    said,
    samples,
    scripted_server,
    set_params,
    turns,
    warranty_article,
    warranty_chat,
    write_rows,
)

from corpusmill.cli.main import main as command_line

CHATS = [(f"怎么更换{part}？", f"=打开前盖，抽出{part}。") for part in ("硒鼓", "墨盒", "纸盒", "滚轮", "电池")]


def main(words):
    try:
        return command_line(words)
    except SystemExit as stop:
        return stop.code


def write_chats(chats):
    write_rows("data/scored", [chunk(chat[0], turns(*chat), document=chat[0]) for chat in chats])


@pytest.fixture
def built(workspace):
    Path("stages").mkdir()
    Path("stages/clean.py").touch()
    set_params()
    write_chats(CHATS)
    write_rows("data/deduped", [warranty_chat(months) for months in range(11, 15)])
    run_stage("samples")
    run_stage("wiki")


def exported(*flags):
    Path("review.xlsx").unlink(missing_ok=True)
    assert main(["review", "export", *flags]) == 0
    return load_workbook("review.xlsx").active


def hand_back(sheet, **cells):
    for place, value in cells.items():
        sheet[place] = value
    sheet.parent.save("review.xlsx")
    return main(["review", "import"])


def test_a_sample_stands_beside_its_source_and_nothing_is_a_formula(built):
    write_rows("data/scored", [chunk("a", turns(*CHATS[0]), source="=1+1.txt"), chunk("b", turns(*CHATS[1]), "B")])
    run_stage("samples")
    _, row = exported().rows
    assert [cell.value for cell in row[:4]] == [
        None,
        "[Q] {}\n\n[A] {}".format(*CHATS[0]),
        "用户：{}\n\n客服：{}".format(*CHATS[0]),
        "=1+1.txt",
    ]
    assert row[3].data_type == "s"


def test_verdicts_outlive_rebuilds_and_lapse_when_the_text_changes(built):
    edit = "[Q] 怎么更换滚轮？\n[A] 请送修，或致电13812345678。"
    assert (
        hand_back(exported(), A2="accept", A3=" 拒绝 ", A4="Regenerate", B5=edit.replace("，或致电13812345678", ""))
        == 0
    )
    for _ in range(2):
        assert run_stage("samples")["removed"] == {"rejected_in_review": 1, "sent_back": 1}
        assert [said(sample)[1] for sample in samples("qa")] == [CHATS[0][1], "请送修。", CHATS[4][1]]
    assert hand_back(exported(), B2=edit) == 0
    assert "13812345678" not in Path("data/reviews/verdicts.jsonl").read_text()
    write_chats([(CHATS[1][0], "按下卡扣，取出墨盒。")])
    assert run_stage("samples")["kinds"]["qa"] == 1


def test_a_param_admits_only_approved_samples(built):
    set_params(samples={"approved_only": True})
    assert run_stage("samples")["kinds"] == {"text": 5, "qa": 0, "continuation": 0, "dialogue": 0}
    hand_back(exported(), A3="accept")
    run_stage("samples")
    assert [said(sample) for sample in samples("qa")] == [list(CHATS[1])]
    assert exported().max_row == 1 + 4


def test_a_spot_check_is_seeded_and_its_accuracy_is_a_metric(built):
    def keys(seed):
        return [cell.value for cell in exported("--pages", "--count=2", f"--seed={seed}")["F"]]

    assert keys(0) == keys(0) != keys(1)
    hand_back(exported("--pages"), A2="accept", A3="accept", A4="reject", B5="# 保修\n\n## 期限\n\n一年。")
    metrics = run_stage("wiki")
    assert metrics["spot_check"] == {"judged": 4, "accepted": 2, "accuracy": 0.5}
    assert metrics["methods"] == {"source": 2, "edited": 1}
    assert read_lines("data/ledger/wiki/shard.jsonl")[0]["reason"] == "rejected_in_review"
    assert "#### 期限\n\n一年。" in Path("data/wiki/wiki.md").read_text()


def test_a_page_that_was_sent_back_is_written_again(built):
    with scripted_server(
        lambda r: warranty_article(r["prompt"]).replace("范围", "期限" if r["seed"] else "范围")
    ) as server:
        set_params(llm=server.llm)
        run_stage("wiki")
        hand_back(exported("--pages"), A2="regenerate")
        assert run_stage("wiki")["kept"] == 4
    assert ["## 保修期限" in page["article"] for page in pages()].count(True) == 1
    assert len(server.requests) == 5


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"A3": "maybe"}, "row 3: the verdict must be one of"),
        ({"A3": "accept", "F3": None}, "row 3: its key is missing"),
        ({"B3": "no marks"}, "row 3: an edited sample must keep"),
        ({"A3": "edit"}, "row 3: the verdict is edit, but"),
        ({"F1": "id"}, "has no columns"),
    ],
)
def test_an_unclear_row_is_named_and_nothing_is_imported(built, capsys, cells, message):
    assert hand_back(exported(), A2="accept", **cells) == 2
    assert message in capsys.readouterr().err
    assert not Path("data/reviews/verdicts.jsonl").exists()


def test_a_rearranged_sheet_gives_the_same_verdicts(built):
    sheet = exported()
    hand_back(sheet, A2="accept", A4="reject")
    before = Path("data/reviews/verdicts.jsonl").read_bytes()
    Path("data/reviews/verdicts.jsonl").unlink()
    sheet["B2"] = sheet["B2"].value.replace(" ", "\xa0").replace("\n", "\r\n")
    sheet.insert_rows(1, 2)
    sheet.insert_cols(2)
    assert hand_back(sheet, A1="First round", A3="Verdict ", B3="notes", B4="fine") == 0
    assert Path("data/reviews/verdicts.jsonl").read_bytes() == before


def test_an_export_overwrites_no_workbook_and_an_import_takes_nothing_else(built, capsys):
    Path("review.xlsx").write_text("verdict,text,key")
    assert (main(["review", "export"]), main(["review", "import"])) == (2, 2)
    assert "is not a workbook" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("请致电13812345678。", "placeholder"), ("见[REF: 附录]。", "marker"), ("请送修。" * 400, "long_answer")],
    ids=["phone", "marker", "long"],
)
def test_an_import_names_the_edit_that_will_be_dropped(built, capsys, answer, reason):
    assert hand_back(exported(), B2="[Q] 怎么更换硒鼓？\n[A] 请送修。", B3=f"[Q] 怎么更换墨盒？\n[A] {answer}") == 0
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "will be dropped" in line)
    assert f"row 3: this edited sample will be dropped as `{reason}`" in warning
    assert run_stage("samples")["removed"] == {reason: 1}


def test_an_import_with_no_verdicts_writes_nothing(built, capsys):
    assert hand_back(exported()) == 0
    assert "holds no verdicts" in capsys.readouterr().err
    assert not Path("data/reviews/verdicts.jsonl").exists()


def test_an_edited_page_keeps_its_lines_apart(built):
    hand_back(exported("--pages"), B2="# 保修\n\n主机一年\n电池半年")
    run_stage("wiki")
    assert "# 保修\n\n主机一年  \n电池半年" in [page["article"] for page in pages()]
