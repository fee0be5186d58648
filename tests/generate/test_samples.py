"""Samples with no model."""

import random

import pytest
from support.generating import chunk, read_lines, run_stage, said, samples, set_params, turns, write_rows

from corpusmill.core import Block
from corpusmill.generate.samples.questions import QuestionIndex

PROSE = "打开前盖，握住把手，把旧硒鼓平着抽出来。撕掉新硒鼓的封条，左右摇晃几次，再推到底。"
MORE = "合上前盖以后，打印机会自动校准。校准期间不要断电，否则需要从面板上重新开始一次。"


def section(heading="更换硒鼓", text=PROSE):
    return [Block("heading", heading, 2), Block("paragraph", text)]


@pytest.fixture
def build(workspace):
    def run(*chunks, **params):
        set_params(samples=params)
        write_rows("data/scored", chunks)
        return run_stage("samples")

    return run


@pytest.mark.parametrize(("grade", "kinds"), [("A", ["text", "qa"]), ("B", ["text", "continuation"]), ("C", ["text"])])
def test_the_grade_decides_the_kind(build, grade, kinds):
    made = chunk("a", section(text=PROSE + MORE * 2), grade)
    build(made)
    assert [sample.kind for sample in samples()] == kinds
    assert samples()[0].text == made.text
    assert all(sample.metadata["chunk"] == made.id and sample.metadata["document"] == "d" for sample in samples())


def test_a_heading_gives_a_question_that_names_its_document_and_a_plain_answer(build):
    build(
        chunk("a", [*section("3.1 更换硒鼓", f"3.1 {PROSE}"), Block("item", "先断电"), Block("code", "ls", label="sh")])
    )
    question, answer = said(*samples("qa"))
    assert "《打印机手册》" in question
    assert "“更换硒鼓”" in question
    assert answer == f"{PROSE}\n\n- 先断电\n\n```sh\nls\n```"


def test_a_faq_gives_its_own_questions(build):
    marked = Block("paragraph", "问：打印机支持双面打印吗？\n答：支持。")
    build(chunk("a", [*section("打印机的硒鼓怎么更换？"), marked, *section("如何安装？")], title="常见问题"))
    assert [said(sample)[0] for sample in samples("qa")] == [
        "打印机的硒鼓怎么更换？",
        "打印机支持双面打印吗？",
        "关于《常见问题》：如何安装？",
    ]


@pytest.mark.parametrize(
    "blocks",
    [
        section(text=PROSE + "位置如下图。"),
        section(text=PROSE + "步骤如下："),
        section("参考资料"),
        [
            *section(text="请阅读："),
            *[Block("item", "硒鼓的选购与更换指南", links=("[硒鼓的选购与更换指南](a.md)",))] * 4,
        ],
    ],
)
def test_a_section_that_does_not_answer_gives_no_pair(build, blocks):
    assert build(chunk("a", blocks))["kinds"]["qa"] == 0


def test_half_a_section_is_no_answer(build):
    assert build(chunk("a", section()), chunk("b", [Block("paragraph", MORE)]))["kinds"]["qa"] == 0


@pytest.mark.parametrize(
    ("text", "reason"),
    [("请拨[PHONE_MASKED]。", "placeholder"), ("价格有待补充。", "placeholder"), ("见[REF: 附录]。", "marker")],
)
def test_no_answer_holds_a_mask_a_gap_or_a_marker(build, text, reason):
    assert build(chunk("a", section(text=PROSE + text)))["kinds"]["qa"] == 0
    assert read_lines("data/ledger/samples/shard.jsonl")[0]["reason"] == reason


def test_a_continuation_is_cut_at_a_sentence_end_and_stops_before_links(build):
    text = PROSE + MORE + PROSE
    build(chunk("a", [Block("paragraph", text), Block("heading", "另请参阅", 2), Block("item", "墨盒")], "B"))
    prompt, rest = said(*samples("continuation"))
    assert prompt.endswith("。")
    assert prompt.partition("\n\n")[2] + rest == text


def test_a_continuation_does_not_break_off(build):
    build(chunk("a", [Block("paragraph", PROSE + MORE + PROSE + "然后我在")], "B"))
    assert said(*samples("continuation"))[1].endswith(PROSE)


def test_an_answer_does_not_open_with_a_hatnote(build):
    build(chunk("a", [*section(text="主条目：硒鼓"), Block("paragraph", PROSE)]))
    assert said(*samples("qa"))[1] == PROSE


def test_a_dialogue_gives_pairs_that_stand_alone_and_one_multi_turn_sample(build):
    kept = ["怎么更换硒鼓？", PROSE, "它能回收吗？", "可以回收。"]
    build(chunk("a", turns("你好", "您好", *kept, "回收点的电话呢？", "是[PHONE_MASKED]。", "谢谢", "不客气")))
    assert [said(sample) for sample in samples("qa")] == [kept[:2]]
    assert [said(sample) for sample in samples("dialogue")] == [kept]


@pytest.mark.parametrize(("opening", "kept"), [("好的，最后再", ""), ("那能再", "能"), ("游玩结束后可以", "可以")])
def test_a_later_question_loses_its_ties_to_the_earlier(build, opening, kept):
    build(chunk("a", turns("怎么更换硒鼓？", PROSE, f"{opening}帮我找一家经济型的酒店。", "推荐松风酒店。")))
    assert said(samples("qa")[1]) == [f"{kept}帮我找一家经济型的酒店。", "推荐松风酒店。"]


@pytest.mark.parametrize(
    "exchange",
    [
        ("订单 20250709153 怎么还没发货？", "汇款时没有备注。"),
        ("我要退掉硒鼓。", "已为您办理退款。"),
        ("硒鼓怎么退？", "请提供订单号。"),
    ],
)
def test_one_customers_case_teaches_nothing(build, exchange):
    assert build(chunk("a", turns(*exchange)))["kinds"]["qa"] == 0


def test_the_same_question_is_kept_once(build):
    asked = ("怎么更换硒鼓？", "请问如何更换硒鼓", "怎么更换墨盒？")
    build(*(chunk(text, turns(text, PROSE), document=text) for text in asked))
    assert [said(sample)[0] for sample in samples("qa")] == [asked[0], asked[2]]
    assert read_lines("data/ledger/samples/shard.jsonl")[0]["detail"]["twin"] == samples("qa")[0].id


def test_near_twins_are_found_among_many_and_another_figure_is_no_twin():
    draw, index = random.Random(0), QuestionIndex(0.9)
    questions = [" ".join("".join(draw.choices("bcdfghkmp", k=6)) for _ in range(20)) for _ in range(120)]
    assert not any(index.twin(str(place), question) for place, question in enumerate(questions))
    assert [index.twin("x", f"{question} quickly") for question in questions] == list(map(str, range(120)))
    assert index.twin("y", f"{questions[0]} 2024") is None


def test_options_that_need_a_model_say_so(build, capsys):
    with pytest.raises(SystemExit, match="2"):
        build(chunk("a", section()), augment=["style"])
    assert "set llm.backend" in capsys.readouterr().err
