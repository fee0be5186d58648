"""The wiki with no model."""

import re
from pathlib import Path
from urllib.parse import unquote

import mistune
import pytest
from bs4 import BeautifulSoup
from support.generating import document, pages, read_lines, run_stage, set_params, turns, warranty_chat, write_rows

from corpusmill.core import Block
from corpusmill.core.blocks import table_block
from corpusmill.generate.wiki.pages import draft_page
from corpusmill.generate.wiki.parts import split_parts
from corpusmill.readers.markdown import parse_markdown


def article(blocks, **metadata):
    return draft_page(document("a", blocks, **metadata)).page.article


def build(records, **params):
    set_params(wiki=params)
    write_rows("data/deduped", records)
    return run_stage("wiki")


def rendered(path):
    html = mistune.create_markdown(escape=False, plugins=["table"])(Path(path).read_text())
    return BeautifulSoup(html, "html.parser")


def outline(path):
    return [(tag.name, tag.text) for tag in rendered(path).find_all(re.compile(r"h\d"))]


def test_a_dialogue_becomes_questions_and_answers_without_greetings():
    chat = turns(
        *("你好，在吗？", "您好，请问有什么可以帮您？"),
        *("请问怎么更换硒鼓？", "好的，打开前盖，抽出旧硒鼓。您看可以吗？"),
        *("明白了，它能回收吗？", "可以回收。"),
        *("谢谢", "不客气，祝您生活愉快！"),
    )
    assert article(chat) == (
        "# 更换硒鼓的方法\n\n## 怎么更换硒鼓？\n\n打开前盖，抽出旧硒鼓。\n\n**追问**：它能回收吗？\n\n可以回收。"
    )


@pytest.mark.parametrize(
    ("question", "title"),
    [
        ("调用接口返回 429 是什么原因？", "调用接口返回 429 的原因"),
        ("P1 和 P2 有什么区别？", "P1 和 P2 的区别"),
        ("历史数据能保存多久？", "历史数据的保存时间"),
        ("打印机一直卡纸怎么办？", "打印机一直卡纸：处理办法"),
        ("打印机能直接装在室外吗？", "打印机能否直接装在室外"),
        ("合同到期了，怎么续费？", "合同到期了：续费的方法"),
        ("打印机外壳摸起来烫手，正常吗？", "打印机外壳摸起来烫手"),
        ("我带孩子出来玩，帮我找一个门票免费的景点游玩吧。", "门票免费的景点"),
        ("How do I replace the toner?", "How to replace the toner"),
        ("What is the warranty period?", "The warranty period"),
        ("Does it print on both sides?", "Does it print on both sides?"),
    ],
)
def test_a_title_is_the_question_without_the_asking(question, title):
    assert article(turns(question, "见下文的说明。")).startswith(f"# {title}\n")


def test_a_long_question_stands_below_its_title():
    question = "我下周要带父母去外地过节，麻烦帮我推荐一家有电梯的酒店，离车站近一些最好，价格倒是无所谓。"
    assert f"**问题**：{question}\n\n推荐松风酒店。" in article(turns(question, "推荐松风酒店。"))


def test_an_answer_that_was_all_personal_data_goes_and_the_choice_stays():
    chat = turns(
        *("推荐一家经济型的酒店吧", "松风酒店和竹影酒店都不错。"),
        *("我选竹影酒店，电话是多少？", "电话是[PHONE_MASKED]。"),
        *("这家有停车位吗？", "有免费停车位。"),
    )
    assert article(chat).endswith("都不错。\n\n**追问**：我选竹影酒店，这家有停车位吗？\n\n有免费停车位。")


def test_a_log_becomes_steps():
    log = [Block("paragraph", "[INFO] 停止服务\n[WARN] 重试\n[WARN] 重试\n```启动\n  at main")]
    assert article(log, source="notes/操作日志-重启.txt", kind="log") == (
        "# 操作日志：重启\n\n## 步骤\n\n1. 停止服务\n2. [WARN] 重试（连续 2 次）\n3. \\```启动  \n      at main"
    )


def test_a_note_gets_headings_and_keeps_its_order():
    texts = ["门禁试点", "门禁装了两个月。", "有个坑：断电后门会锁死。", "下一步要加装电池。"]
    assert article([Block("paragraph", text) for text in texts], kind="article") == (
        "# 门禁试点\n\n## 概述\n\n{}\n\n## 问题与注意事项\n\n{}\n\n## 后续事项\n\n{}".format(*texts[1:])
    )


def test_only_chosen_records_get_a_page_and_nothing_vanishes(workspace):
    manual = document("m", [Block("paragraph", "手册正文。")], "manuals/a.md", "article")
    metrics = build([warranty_chat(12), manual, document("hello", turns("你好", "您好"))])
    assert [metrics[name] for name in ("in", "kept", "dropped", "skipped")] == [2, 1, 1, 1]
    assert read_lines("data/ledger/wiki/shard.jsonl")[0]["reason"] == "no_content"
    (page,) = pages()
    assert page["input"] == warranty_chat(12).text
    text = Path(f"data/wiki/pages/{page['id']}.md").read_text()
    assert text.endswith("来源：support/chats.jsonl · 由原文语句整理，未使用模型\n")


def test_an_empty_wiki_is_fine(workspace):
    assert build([])["entries"] == 0
    assert outline("data/wiki/wiki.md") == [("h1", "Wiki")]


def test_the_merged_wiki_has_one_h1_and_moves_every_heading_but_not_code(workspace):
    blocks = [Block("heading", f"第{level}级", level) for level in range(1, 5)]
    blocks += (Block("code", "# 注释", label="sh"), Block("paragraph", "# 不是标题 <script>x</script>"))
    build([document("a", blocks, "notes/a.md", "article")])
    levels = [("h1", "知识库"), ("h2", "目录"), ("h2", "notes"), *((f"h{n + 2}", f"第{n}级") for n in range(1, 5))]
    assert outline("data/wiki/wiki.md") == levels
    assert rendered("data/wiki/wiki.md").code.text == "# 注释\n"
    assert rendered("data/wiki/wiki.md").script is None


def test_records_that_ask_the_same_share_an_entry(workspace):
    asked = [
        "怎么更换硒鼓？",
        "你好，请问如何更换硒鼓",
        "怎么更换硒鼓呢？",
        "怎么更换墨盒？",
        "这个怎么换？",
        "这个怎么换？",
    ]
    answers = ["抽出旧硒鼓，再装入新的，然后合上前盖。", "先打开前盖。", "先打开前盖。", *["按下卡扣。"] * 3]
    metrics = build([document(str(n), turns(*pair)) for n, pair in enumerate(zip(asked, answers, strict=True))])
    text = Path("data/wiki/wiki.md").read_text()
    assert (metrics["kept"], metrics["entries"], text.count("条记录问到")) == (6, 4, 1)
    assert "先打开前盖。\n\n> 3 条记录问到这个问题" in text


def test_topics_come_from_a_field_then_a_keyword_then_the_folder(workspace):
    records = [document(verb, turns(f"怎么{verb}硒鼓？", "打开前盖。")) for verb in ("更换", "清洁", "回收")]
    records += [document("t", turns("怎么开票？", "填写抬头。"), fields={"Topic": "财务"}), warranty_chat(12)]
    build(records)
    assert [text for name, text in outline("data/wiki/wiki.md") if name == "h2"] == ["目录", "硒鼓", "财务", "support"]


@pytest.mark.parametrize("size", [200_000, 50])
def test_every_link_leads_somewhere_in_one_file_or_many(workspace, size):
    build(
        [warranty_chat(months) for months in (12, 24, 36)] + [document("a", turns("几点开门？", "九点。"))],
        max_file_chars=size,
    )
    files = [Path("data/wiki/wiki.md"), *Path("data/wiki/topics").glob("*.md")]
    assert len(files) == (3 if size == 50 else 1)
    assert sum(file.read_text().count("配件不在保修范围内") for file in files) == 3
    for file in files:
        page = rendered(file)
        assert len(page.find_all("h1")) == 1
        for target in (link["href"] for link in page.find_all("a", href=True)):
            assert page.find(id=target[1:]) if target[0] == "#" else (file.parent / unquote(target)).is_file()


def test_parts_are_cut_between_exchanges_then_sentences():
    chat = turns(*["怎么更换硒鼓？", "打开前盖。" * 20] * 6)
    assert [[block.role for block in part] for part in split_parts(chat, 250)] == [["user", "assistant"] * 2] * 3
    text = "打开前盖，抽出旧硒鼓。" * 100
    pieces = [block.text for part in split_parts([Block("paragraph", text)], 250) for block in part]
    assert "".join(pieces) == text
    assert all(len(piece) <= 250 and piece.endswith("。") for piece in pieces)


LINES = "要不要同步给客户\n测试机在三楼\n2. 再看日志\nAsk first\nThen restart"


@pytest.mark.parametrize(
    "blocks",
    [[Block("paragraph", LINES)], turns("怎么更换硒鼓？", LINES)],
    ids=["paragraph", "answer"],
)
def test_lines_stay_apart_when_a_page_is_read_back(blocks):
    read = parse_markdown(article(blocks, kind="note")).blocks
    assert set(LINES.split("\n")) <= {line for block in read for line in block.text.split("\n")}


def test_code_formulas_tables_and_lists_get_no_line_breaks():
    blocks = [Block("code", "a\nb"), Block("formula", "x\ny"), table_block([["a"], ["b"]]), *[Block("item", "一")] * 2]
    assert " \n" not in article(blocks, kind="note")


@pytest.mark.parametrize(
    ("speakers", "role"), [(("用户A", "用户B"), "user"), (("老周", "小李"), ""), (("[NAME_MASKED]",) * 2, "")]
)
def test_a_talk_between_colleagues_is_kept_to_its_last_word(speakers, role):
    told = ["面单打出来是空白的", "纸是不是装反了？", "是的", "翻过来再试", "翻面以后还要重启驱动才正常"]

    def chat(*texts):
        said = (Block("turn", text, 0, speakers[place % 2], role) for place, text in enumerate(texts))
        return [Block("turn", "会话已开始", 0, "系统", "system"), *said]

    page = article(chat("在吗", "在的", *told, "好的", "谢谢"))
    assert re.findall(r"(?:：|: )(.+)", page) == told
    assert draft_page(document("a", chat("在吗", "在的", "谢谢"))) is None
