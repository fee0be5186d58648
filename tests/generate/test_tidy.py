import pytest

from corpusmill.generate.llm.tidy import tidy_reply

ARTICLE = "# 保修\n\n主机保修两年。\n\n```sh\nqlctl status\n```\n\n配件不保修"


@pytest.mark.parametrize(
    "reply",
    [
        ARTICLE,
        f"好的，以下是整理后的条目：\n\n{ARTICLE}",
        f"Sure! Here is the article.\n\n---\n\n{ARTICLE}\n\n---\nLet me know if you need more.",
        f"```markdown\n{ARTICLE}\n```",
        f"```markdown\n{ARTICLE}",
        f"<think>先想想。\n# 不是标题</think>\n下面是结果：\n````md\n{ARTICLE}\n````\n希望这对您有帮助！",
        f"先想想</think>{ARTICLE}".replace("\n", "\r\n"),
    ],
)
def test_only_the_article_is_left_with_its_last_line(reply):
    assert tidy_reply(reply) == ARTICLE


def test_reasoning_that_never_ends_is_no_reply():
    assert tidy_reply("<think>先想想\n# 保修") == ""


def test_an_answer_that_opens_like_a_preamble_stays():
    assert tidy_reply("当然可以退货。\n运费自理。") == "当然可以退货。\n运费自理。"
