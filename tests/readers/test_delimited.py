import csv
import gzip
import io
import random

import pytest
from support.reading import read

TEXTS = ["水泵停了，先看热继电器; 再看电源。", '面板显示"E1",表示缺相。\n请检查进线。']
ROWS = [["编号", "内容"], ["1", TEXTS[0]], ["2", TEXTS[1]]]
PRICES = "| 型号 | 单价 |\n| --- | --- |\n| 甲 | 1,5 |\n| 乙 | 2 |"


def saved(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("above", [[], [["内容"], []], [["导出时间", "2025-03-01"], []]])
def test_as_people_save_it(tmp_path, delimiter, encoding, above):
    rows = [*above, *ROWS[:2], ["", ""], ROWS[0], ROWS[2]]
    found = read(tmp_path / "a.csv", saved(rows, delimiter).encode(encoding))
    assert (found.texts, [raw.key for raw in found.documents], found.faults) == (TEXTS, ["1", "2"], [])


def test_declared_separator_and_compression(tmp_path):
    assert read(tmp_path / "a.csv.gz", gzip.compress(f"sep=^\n{saved(ROWS, '^')}".encode())).texts == TEXTS


def test_one_column(tmp_path):
    assert read(tmp_path / "a.csv", "text\nStop the pump, then wait.\nOpen the valve, slowly.\n").texts == [
        "Stop the pump, then wait.",
        "Open the valve, slowly.",
    ]


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'3,"never closed', "invalid_csv"),
        (b"3,one,too many", "invalid_csv"),
        (b"3,a\xff", "bad_bytes"),
        (b"3,", "no_text"),
    ],
)
def test_a_bad_row_costs_itself_alone(tmp_path, bad, reason):
    found = read(tmp_path / "a.csv", saved(ROWS).encode() + bad + b"\n4,plain\n" + saved(ROWS[1:]).encode())
    assert (found.texts, found.faults) == ([*TEXTS, "plain", *TEXTS], [(reason, 5)])


def test_bare_quotes_in_tsv_stay(tmp_path):
    assert read(tmp_path / "a.tsv", 'id\ttext\n1\t"Stop" means stop.\n').texts == ['"Stop" means stop.']


def test_a_table_without_text_is_one_document(tmp_path):
    found = read(tmp_path / "a.csv", "配件价格;\n;\n型号;单价\n甲;1,5\n\n乙;2\n注：均含税。;\n")
    assert found.texts == [f"# 配件价格\n\n{PRICES}\n\n注：均含税。"]
    assert (found.documents[0].title, found.documents[0].key) == ("配件价格", None)


def test_a_value_that_spells_a_text_field_is_no_header(tmp_path):
    [text] = read(tmp_path / "a.csv", "column,type\nname,text\nage,int\n").texts
    assert text.endswith("| name | text |\n| age | int |")


def test_what_programs_leave_behind_goes(tmp_path):
    found = read(tmp_path / "a.csv", 'Unnamed: 0,code,price\n0,="007",NaN\n')
    assert found.texts == ["|  | code | price |\n| --- | --- | --- |\n| 0 | 007 |  |"]


def test_a_huge_table_names_the_mend(tmp_path):
    [refusal] = read(tmp_path / "a.csv", "a,b\n" + f"{'x' * 999},1\n" * 1100, max_document_mb=1).refusals
    assert refusal.reason == "too_large"
    assert "text_fields" in refusal.message


@pytest.mark.parametrize("seed", range(10))
def test_any_text_comes_back(tmp_path, seed):
    chance = random.Random(seed)
    texts = ["首" + "".join(chance.choices('泵阀a ,;|\t\n"', k=20)) + "尾" for _ in range(30)]
    content = saved([["id", "text"], *enumerate(texts)], chance.choice(",;\t|"))
    assert [raw.markup for raw in read(tmp_path / "a.csv", content).documents] == texts
