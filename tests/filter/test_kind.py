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
        ("manual", "滴灌安装手册.pdf", [CHINESE]),
        ("manual", "会议纪要写作指南.md", [CHINESE]),
        ("manual", "a.md", ["第一条命令开阀。", CODE, "第二条命令计时。", CODE, "第三条命令关阀。"]),
        ("article", "烂根的处理办法.md", [CHINESE]),
        ("article", "compost-in-ten-minutes.md", [CHINESE]),
    ],
)
def test_kind(kind, source, parts):
    assert document_kind(make_record(*parts, source=source)) == kind


def test_a_record_is_not_named_by_its_file():
    assert document_kind(make_record(CHINESE, source="手册与纪要.jsonl", key="7")) == "article"
