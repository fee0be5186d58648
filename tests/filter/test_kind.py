import json

import pytest
from support.filtering import CHINESE, make_record

from corpusmill.core import Block
from corpusmill.filter.kind import document_kind

CODE = Block("code", "water --all")
CLAUSES = ["第一条 为管好温室，制定本规则。", "第二条 通风口每天打开。", "第三条 病株移出棚外。"]


@pytest.mark.parametrize(
    ("kind", "source", "parts"),
    [
        ("dialogue", "a.jsonl", [Block("turn", "在吗", label="客户"), Block("turn", "在的", label="客服")]),
        ("regulation", "a.md", CLAUSES),
        ("regulation", "温室管理办法-2025.docx", [CHINESE]),
        ("regulation", "privacy-policy.md", [CHINESE]),
        ("minutes", "周例会纪要.md", [CHINESE]),
        ("minutes", "0612.md", ["会议时间：周四", "主持人：场长", "参会人员：各组组长", CHINESE]),
        ("minutes", "0612.md", ["Attendees: all", "Agenda: frost", "Action items: buy fleece"]),
        ("log", "a.txt", ["08:10 开棚", "09:30 浇水", "16:45 关棚"]),
        ("log", "值班日志.txt", [CHINESE]),
        ("log", "七月巡检记录.docx", [CHINESE]),
        ("manual", "系统日志说明.md", [CHINESE]),
        ("dialogue", "a.jsonl", [Block("turn", "怎么开", label="客户"), Block("turn", "", label="客服"), *[CODE] * 3]),
        ("manual", "滴灌安装手册.pdf", [CHINESE]),
        ("manual", "会议纪要写作指南.md", [CHINESE]),
        ("manual", "a.md", ["第一条命令开阀。", CODE, "第二条命令计时。", CODE, "第三条命令关阀。"]),
        ("article", "烂根的处理办法.md", [CHINESE]),
        ("article", "compost-in-ten-minutes.md", [CHINESE]),
    ],
)
def test_kind(kind, source, parts):
    assert document_kind(make_record(*parts, source=source)) == kind


MINUTES = ["时间：2025年3月10日", "主持：场长", "参会：各组组长", "记录：文书", "## 决议", "1. 三号棚四月底停用。"]


@pytest.mark.parametrize("name", ["0310.md", "0310.txt", "周会.md"])
@pytest.mark.parametrize(
    "lines",
    [
        MINUTES,
        ["".join(MINUTES[:4]), *MINUTES[4:]],
        ["**时间**：周一", "**参加人员**：各组组长", "**待办事项**：", "- 补种三号棚"],
        ["时  间：周一", "主 持 人：场长", "出 席：各组组长", "记 录：文书", CHINESE],
        ["| 时间 | 周一 | 地点 | 二楼 |\n| --- | --- | --- | --- |\n| 主持 | 场长 | 记录 | 文书 |", CHINESE],
        ["Date: 10 March", "Participants: all growers", "## Decisions", "- Close house three."],
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_minutes_are_known_by_their_fields(clean_file, name, lines, gap):
    [record], _ = clean_file(name, gap.join(lines))
    assert document_kind(record) == "minutes"


@pytest.mark.parametrize(
    ("kind", "source", "parts"),
    [
        ("minutes", "0310周会.md", [Block("heading", "结论", 2), CHINESE]),
        ("minutes", "standup.md", ["Date: Monday", "Present: all", CHINESE]),
        ("minutes", "育苗手册评审.md", MINUTES),
        ("article", "周会通知.md", ["时间：周一", "地点：二楼", "参会人员：各组组长", "主持：场长"]),
        ("article", "讲座.md", ["时间：周一", "地点：二楼", "主持人：场长", CHINESE]),
        ("article", "试验.md", ["时间：周一", "记录：发芽九成", "结论：可以推广"]),
        ("article", "怎样开好周会.md", [CHINESE, "请大家按时参加", "并做好记录", "再作决定"]),
    ],
)
def test_a_meeting_must_have_taken_place(kind, source, parts):
    assert document_kind(make_record(*parts, source=source)) == kind


def test_a_record_is_not_named_by_its_file():
    assert document_kind(make_record(CHINESE, source="手册与纪要.jsonl", key="7")) == "article"


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.jsonl"])
@pytest.mark.parametrize(
    "stamp",
    [
        "2025-03-01 09:00:0{}",
        "[2025/3/1 09:0{}]",
        "2025-03-01T09:00:0{}.120Z INFO",
        "- 3月1日 09:0{}",
        "2025年3月1日09:0{}",
        "Mar  1 09:00:0{} pump-2",
        "I0301 09:00:0{}.120",
        '10.0.0.1 - - [01/Mar/2025:09:00:0{} +0800] "GET /"',
    ],
)
def test_a_log_is_known_after_cleaning(clean_file, name, stamp):
    log = "\n\n".join(f"{stamp.format(second)} 第{second}号苗床的阀门已经打开。" for second in range(4))
    [record], _ = clean_file(name, json.dumps({"text": log}) if name.endswith(".jsonl") else log)
    assert document_kind(record) == "log"


def test_a_few_quoted_entries_make_no_log(clean_file):
    [record], _ = clean_file("a.txt", f"{CHINESE}\n\n" * 5 + "2025-03-01 09:00:01 阀门打开。\n" * 3)
    assert document_kind(record) == "article"
