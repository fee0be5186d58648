"""Samples with no model."""

import random

import pytest
from msgspec.structs import replace
from support.generating import chunk, read_lines, run_stage, said, samples, set_params, turns, write_rows

from corpusmill.core import Block, Executor, make_id
from corpusmill.core.blocks import table_block
from corpusmill.generate.placeholders import has_placeholder
from corpusmill.generate.samples.asked import index_questions
from corpusmill.generate.samples.questions import Question, QuestionIndex, part_hashes
from corpusmill.generate.samples.twins import find_twins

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


@pytest.mark.parametrize("similarity", [0.6, 0.9])
def test_twins_across_shards_are_those_that_one_index_finds(tmp_path, similarity):
    draw, words = random.Random(0), [f"word{letter}" for letter in "bcfhkmnpqrtvw"]
    marks = ["", " 1", " 2", *(f' "{word}"' for word in words)]
    texts = (" ".join(sorted(draw.sample(words, draw.choice([1, 11, 12])))) + draw.choice(marks) for _ in range(400))
    asked = [(make_id(place), text) for place, text in enumerate(texts)]
    shards = [asked[:150], [], asked[150:151], asked[151:]]
    found = find_twins(Executor(tmp_path, ""), [index_questions(shard, similarity) for shard in shards], similarity)
    index = QuestionIndex(similarity)
    assert found == [{name: twin for name, text in shard if (twin := index.twin(name, text))} for shard in shards]
    assert 100 < sum(map(len, found)) < 400


@pytest.mark.parametrize("similarity", [0.5, 0.75, 0.9, 0.95])
def test_questions_that_are_just_alike_enough_share_a_part(similarity):
    draw = random.Random(0)
    for union in range(2, 90):
        words = [str(draw.random()) for _ in range(union)]
        shared = next(count for count in range(union + 1) if count >= similarity * union)
        cut = draw.choice([shared, draw.randint(shared, union)])
        first, second = (Question(0, 1, own) for own in (words[:cut], words[:shared] + words[cut:]))
        assert set(part_hashes(first, similarity)) & set(part_hashes(second, similarity))


@pytest.mark.parametrize(
    ("text", "is_there"),
    [
        *((text, True) for text in ("见（略）", "此处省略", "型号是#AB。", "{{{ .name }}}", "[Your name]", "TODO: x")),
        *((text, False) for text in ("策略", "此处填好", "见#AB", "型号是#ABC", "[Yours]", "TODOS", "to be filled")),
    ],
)
def test_a_placeholder_is_more_than_its_cue(text, is_there):
    assert has_placeholder(text) == is_there


def test_options_that_need_a_model_say_so(build, capsys):
    with pytest.raises(SystemExit, match="2"):
        build(chunk("a", section()), augment=["style"])
    assert "set llm.backend" in capsys.readouterr().err


ASKED, TOLD = "退货的运费由谁承担？", "由买家承担。"


@pytest.mark.parametrize("grade", "ABC")
@pytest.mark.parametrize(
    "blocks",
    [
        turns(ASKED, TOLD),
        section(ASKED, TOLD),
        section(f"Q1：{ASKED}", TOLD),
        [Block("paragraph", f"Q1：{ASKED}A：{TOLD}"), Block("paragraph", "Q2：那它要收费吗？A：不收费。")],
        [Block("item", ASKED, label="1."), Block("paragraph", TOLD)],
        [table_block([["序号", "问题", "答案"], ["1", ASKED, TOLD], ["2", "保修多久？", ""]])],
    ],
)
def test_a_pair_that_the_source_states_is_a_sample_at_any_grade(build, blocks, grade):
    build(chunk("a", blocks, grade, title="常见问题"))
    assert [said(sample) for sample in samples("qa")] == [[ASKED, TOLD]]
    assert build(chunk("a", blocks, "C", title="常见问题"), faq_grades=["A"])["kinds"]["qa"] == 0


@pytest.mark.parametrize(
    "pair", [["能开专用发票吗？", "可以。"], ["How long does it take to get a refund?", "A week."]]
)
def test_a_short_row_of_a_faq_sheet_is_a_sample(build, pair):
    build(chunk("a", turns(*pair), "C"))
    assert [said(sample) for sample in samples("qa")] == [pair]


def test_turns_marked_as_questions_are_pairs_unless_they_lean(build):
    texts = [ASKED, TOLD, "那要多久？", "三天。", "整机保修多久？", "一年。"]
    build(chunk("a", [replace(turn, label="问答"[place % 2]) for place, turn in enumerate(turns(*texts))], "C"))
    assert [said(sample) for sample in samples("qa")] == [texts[:2], texts[4:]]


def test_a_question_keeps_no_colon_and_an_answer_no_empty_label(build):
    labels = [Block("paragraph", "**现象**："), Block("paragraph", "**处理方式**：")]
    headings = [Block("heading", "异常处理：", 2), Block("heading", "卡纸告警:", 3)]
    build(chunk("a", [*headings, *labels, Block("paragraph", PROSE)]))
    question, answer = said(*samples("qa"))
    assert "“异常处理”下的“卡纸告警”" in question
    assert answer == f"**处理方式**：\n\n{PROSE}"


@pytest.mark.parametrize(
    "promise",
    [
        "好的，工程师明天上午上门，请保持电话畅通。",
        "我这边帮您申请补发一个。",
        "稍后会有专员联系您。",
        "已安排师傅处理。",
        "我马上反馈给仓库。",
        "I'll send you a new scanner.",
        "An engineer will visit tomorrow morning.",
    ],
)
def test_a_chat_is_learnt_up_to_a_promise_made_in_one_case(build, promise):
    build(chunk("a", turns("怎么更换硒鼓？", PROSE, "换了还是不行。", promise), "B"))
    assert [said(sample) for sample in samples() if sample.messages] == [["怎么更换硒鼓？", PROSE]]


@pytest.mark.parametrize(
    "rule",
    [
        "今天下单，明天送达。",
        "如果重启无效，我们会安排工程师上门。",
        "退款会在三个工作日内到账。",
        "请稍后重新提交。",
        "我为您推荐原装硒鼓。",
        "If you order by noon, it will ship today.",
    ],
)
def test_a_rule_is_no_promise(build, rule):
    assert build(chunk("a", turns("硒鼓坏了怎么办？", rule)))["kinds"]["qa"] == 1


def test_a_question_in_a_manual_is_no_faq(build):
    build(chunk("a", [*section(), *section("清洁滚轮"), *section("需要帮助？")], "B"))
    assert not samples("qa")
