import random

import pytest
from support.reading import json_lines, read

ASKED, ANSWERED = "天线怎么装？", "竖直拧紧即可。"
EXCHANGE = f"用户：{ASKED}\n\n客服：{ANSWERED}"


@pytest.mark.parametrize("name", ["text", "TEXT", "Content", " body ", "正文", "内容（必填）"])
def test_text_field_in_any_spelling(tmp_path, name):
    found = read(tmp_path / "a.jsonl", json_lines({"ID": 7, "标题": "天线", name: ANSWERED, "tags": ["安装"]}))
    [raw] = found.documents
    assert (found.texts, raw.key, raw.title, raw.fields) == ([ANSWERED], "7", "天线", {"tags": ["安装"]})


def test_first_filled_field_wins_and_the_rest_is_kept(tmp_path):
    found = read(tmp_path / "a.jsonl", json_lines({"body": "后者", "text": " ", "content": "前者"}))
    assert found.texts == ["前者"]
    assert found.documents[0].fields == {"body": "后者", "text": " "}


def test_unknown_field_is_named_and_can_be_configured(tmp_path):
    [refusal] = read(tmp_path / "a.jsonl", json_lines({"摘要": ANSWERED})).refusals
    assert refusal.reason == "no_text"
    assert "摘要" in refusal.message
    assert read(tmp_path / "a.jsonl", text_fields=("摘要",)).texts == [ANSWERED]


@pytest.mark.parametrize(
    "record",
    [
        {"messages": [{"role": "user", "content": ASKED}, {"role": "assistant", "content": ANSWERED}]},
        {"conversations": [{"from": "human", "value": ASKED}, {"from": "gpt", "value": ANSWERED}]},
        {"conversation": [{"human": ASKED, "assistant": ANSWERED}]},
        {"utterances": [f"用户：{ASKED}", f"客服: {ANSWERED}"]},
        {"dialog": [{"Speaker": "Customer", "Text": f"<b>{ASKED}</b>"}, {"speaker": "agent", "text": ANSWERED}]},
        {"messages": [["user", ASKED], ["bot", ANSWERED]]},
        {"messages": json_lines([{"role": "user", "content": ASKED}, {"role": "ai", "content": ANSWERED}]).strip()},
        [
            {"role": "user", "content": [{"type": "image_url"}, {"type": "text", "text": ASKED}]},
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "assistant", "content": ANSWERED},
        ],
        {"messages": [{"role": "ＵＳＥＲ", "content": ASKED}, {"role": "Assistant:", "content": ANSWERED}]},
        {"问题": ASKED, "答案": ANSWERED},
        {"Question": ASKED, "Answer": ANSWERED},
        {"title": ASKED, "answer": ANSWERED},
        {"instruction": ASKED, "input": "", "output": ANSWERED},
        {"input": ASKED, "output": ANSWERED},
    ],
)
def test_dialogue_shapes(tmp_path, record):
    found = read(tmp_path / "a.jsonl", json_lines(record))
    assert found.texts == [EXCHANGE]
    assert [block.role for block in found.documents[0].blocks] == ["user", "assistant"]


def test_alpaca_in_english(tmp_path):
    record = {
        "system": "Be brief.",
        "history": [["Hi", "Hello"]],
        "instruction": "Add.",
        "input": "2*3, 4",
        "output": 10,
    }
    assert read(tmp_path / "a.jsonl", json_lines(record)).texts == [
        "System: Be brief.\n\nUser: Hi\n\nAssistant: Hello\n\nUser: Add.\n2*3, 4\n\nAssistant: 10"
    ]


def test_speakers_of_their_own_keep_their_names(tmp_path):
    messages = [{"speaker": name, "text": "好的"} for name in ("A", "B", "访客1024", "主持人")]
    [raw] = read(tmp_path / "a.jsonl", json_lines({"utterances": messages})).documents
    assert [(b.label, b.role) for b in raw.blocks] == [("A", ""), ("B", ""), ("访客1024", "user"), ("主持人", "")]


def test_a_list_of_paragraphs_is_no_dialogue(tmp_path):
    assert read(tmp_path / "a.jsonl", json_lines({"text": ["第一段。", "第二段。"]})).texts == ["第一段。\n\n第二段。"]


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_message_rows_are_grouped_and_put_in_order(tmp_path, seed):
    rows = [
        f"S{session},{('客户', '坐席')[turn % 2]},第{turn}句,2025/3/1 9:{turn:02},网页\n"
        for session in range(4)
        for turn in range(12)
    ]
    random.Random(seed).shuffle(rows)
    found = read(tmp_path / "a.csv", "会话 ID,角色,内容,时间,渠道\n" + "".join(rows))
    assert sorted(raw.key for raw in found.documents) == ["S0", "S1", "S2", "S3"]
    for raw in found.documents:
        assert [block.text for block in raw.blocks] == [f"第{turn}句" for turn in range(12)]
        assert [block.role for block in raw.blocks] == ["user", "assistant"] * 6
        assert (raw.fields["渠道"], len(raw.fields["时间"])) == ("网页", 12)


def test_a_sender_without_a_session_is_only_a_field(tmp_path):
    found = read(tmp_path / "a.jsonl", json_lines({"from": "行政部", "text": "甲"}, {"from": "行政部", "text": "乙"}))
    assert found.texts == ["甲", "乙"]


def test_other_fields_reach_the_metadata_masked(clean_file):
    [record], _ = clean_file("a.jsonl", json_lines({"text": ANSWERED, "备注": {"手机": "13900001111"}}))
    assert record.metadata["fields"] == {"备注": {"手机": "[PHONE_MASKED]"}}
