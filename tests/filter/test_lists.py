import json
import random
from pathlib import Path

import pytest
from support.filtering import CHINESE, ENGLISH, judge, make_record

from corpusmill.core import Block, UsageError
from corpusmill.core.params import convert_params
from corpusmill.filter import FilterParams, load_lists
from corpusmill.filter.lists import Lists

MACHINE_TEXT = {"machine_text": {"enabled": True}}
STYLES = {
    "human": ["今儿风真大", "棚膜又破了", "唉，白忙活", "回头再说吧", "苗子蔫了", "累得够呛", "谁拿了我的剪子"],
    "machine": ["综上所述", "具有重要意义", "值得注意的是", "显著提升效率", "提供有力支撑", "从多个维度", "深入探讨"],
}


def in_style(label, seed):
    return "，".join(random.Random(seed).sample(STYLES[label], 6)) + "。"


def test_the_shipped_lists_are_empty():
    assert load_lists(Path(__file__).parents[2] / "data/lists/filter", FilterParams()) == Lists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_list_is_read_as_people_save_it(tmp_path, encoding, newline):
    text = "# 不能出现在训练数据里的项目名称\r\n\r\n 夜莺计划 \r\nProject Owl\r\n"
    (tmp_path / "blocked_words.txt").write_bytes(text.replace("\r\n", newline).encode(encoding))
    lists = load_lists(tmp_path, FilterParams())
    assert judge(make_record(CHINESE, "详见夜莺计划。"), lists).detail["list_line"] == 3
    assert judge(make_record(CHINESE, "详见PROJECT OWL。"), lists).detail["list_line"] == 4


def test_a_blocked_word_counts_in_code_and_addresses_but_not_inside_another_word():
    lists = Lists(blocked_words=("owl", "spam.example"))
    assert judge(make_record(ENGLISH, Block("code", "owl = 1")), lists).reason == "blocked_words"
    assert judge(make_record(ENGLISH, fields={"url": "http://spam.example/a"}), lists).reason == "blocked_words"
    assert judge(make_record(ENGLISH, "Use a bowl, slowly."), lists).metadata["language"] == "en"


def test_sensitive_words_are_judged_by_their_rate_and_not_repeated_in_the_ledger():
    lists = Lists(sensitive_words=("病株",))
    drop = judge(make_record(CHINESE), lists)
    assert (drop.reason, drop.detail["value"]) == ("sensitive_words", round(1000 / len(CHINESE), 4))
    assert "病株" not in str(drop)
    assert judge(make_record(CHINESE), lists, sensitive_words={"max_per_1000_chars": 20}).text == CHINESE


def test_machine_text_is_learnt_from_the_users_labels_in_any_order(tmp_path):
    lines = [json.dumps({"text": in_style(label, seed), "label": label}) for label in STYLES for seed in range(30)]
    params = convert_params("filter", {"by_source": {"docs": MACHINE_TEXT}}, FilterParams)
    learnt = []
    for order in (lines, lines[::-1]):
        (tmp_path / "machine_text.jsonl").write_text("\n".join(order))
        learnt.append(load_lists(tmp_path, params))
    assert learnt[0] == learnt[1]
    assert judge(make_record(in_style("machine", 99)), learnt[0], **MACHINE_TEXT).reason == "machine_text"
    assert judge(make_record(in_style("human", 99)), learnt[0], **MACHINE_TEXT).metadata["kind"] == "article"


@pytest.mark.parametrize(
    ("content", "message"), [("", "has 0 human and 0 machine"), ('\n{"text": "a", "label": "ai"}', "line 2")]
)
def test_missing_or_wrong_labels_are_explained(tmp_path, content, message):
    (tmp_path / "machine_text.jsonl").write_text(content)
    with pytest.raises(UsageError, match=message):
        load_lists(tmp_path, convert_params("filter", MACHINE_TEXT, FilterParams))
