import json

import pytest
from support.filtering import CHINESE, judge

CODE = 'if ready:\n\n    print("Ａ <b>這裡</b> &amp;")\n# 註釋\n客服：不是說話'


def dialogue(name, answer):
    turns = [("用户", "怎么打印状态？"), ("客服", answer), ("用户", "好的，谢谢你。")]
    if name == "a.txt":
        return "\n".join(f"{speaker}：{text}" for speaker, text in turns)
    return json.dumps({"messages": [{"role": speaker, "content": text} for speaker, text in turns]})


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
@pytest.mark.parametrize("before", ["可以这样写。\n", "可以这样写：", ""])
@pytest.mark.parametrize("fence", ["```", "````", "~~~"])
def test_code_in_a_turn_is_a_block_and_stays_verbatim(clean_file, name, before, fence):
    [record], _ = clean_file(name, dialogue(name, f"{before}{fence}python\n{CODE}\n{fence}\n然后运行Ａ。"))
    question, answer, code, rest, thanks = record.blocks()
    assert [(turn.kind, turn.role) for turn in (question, answer, thanks)] == [
        ("turn", role) for role in ("user", "assistant", "user")
    ]
    assert (answer.text, code.kind, code.label, code.text) == (before.strip(), "code", "python", CODE)
    assert (rest.text, rest.label) == ("然后运行A。", "")


def test_a_speaker_who_gives_only_code_outlasts_the_filter(clean_file):
    messages = [["user", CHINESE], ["assistant", "```sh\nwater --all\n```"], ["user", CHINESE + "\n返回顶部"]]
    [record], _ = clean_file("a.jsonl", json.dumps({"messages": messages}))
    kept = judge(record)
    assert "客服：\n\n```sh\nwater --all\n```" in kept.text
    assert kept.metadata["kind"] == "dialogue"


def test_an_indented_or_open_fence(clean_file):
    [record], _ = clean_file("a.txt", "1. 运行：\n   ```sh\n   water\n     --all\n   ```\n2. 再运行：\n```\nstop")
    assert [block.text for block in record.blocks() if block.kind == "code"] == ["water\n  --all", "stop"]
