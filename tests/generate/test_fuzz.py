"""Replies and records are anyone's text: none may crash the code, or make its work grow faster than the text."""

import cProfile
import random

import pytest
from support.generating import chunk, document, turns

from corpusmill.core import Block
from corpusmill.generate.check import check_article
from corpusmill.generate.llm.tidy import tidy_reply
from corpusmill.generate.markdown import headings, open_fence
from corpusmill.generate.samples import SamplesParams
from corpusmill.generate.samples.extract import extract_samples
from corpusmill.generate.samples.write import read_grade, read_pairs
from corpusmill.generate.wiki.pages import draft_page

CHARACTERS = '\n\n\n  #`|*->.,，。？：:《》“”"[]()\\/%$0159一二两十百千万亿零点半年月日天元不没的每a\x00\r²٣½①\u2028'
MARKUP = "# ;## ;```;~~~;---;|---|;1. ;<think>;</think>;好的：;Q: ;A: ;http://;[PHONE_MASKED]"
WORDS = "十点;保修;谢谢;你好;请问;左侧;右侧;第三条 ;may ;one ;hundred ;not ;pm"
PIECES = [*CHARACTERS, *MARKUP.split(";"), *WORDS.split(";")]
SOURCE = "网关保修24个月，不含配件。QG-200 的售价是1280元。\n\n| 型号 | 售价 |\n|---|---|\n| QG-500 | 2680元 |"
REPEATED = "---\n;好的：\n;1,;1.;a-;a/;one ;- ;> ;| 1元 ;Q: ;<think>;](;http://;谢谢，"
RUNS = [*' \n#`|*->[(<《“"1一万a的不，', *REPEATED.split(";")]


def noise(draw):
    return "".join(draw.choices(PIECES, k=draw.randint(1, 40)))


def judge(reply):
    read_pairs(reply)
    read_grade(reply)
    return check_article(tidy_reply(reply), SOURCE)


def calls(function, text):
    with cProfile.Profile() as profile:
        function(text)
    return sum(entry.callcount for entry in profile.getstats())


def test_any_reply_and_source_get_a_verdict():
    draw = random.Random(0)
    for _ in range(1500):
        reply, source = noise(draw), noise(draw)
        tidied = tidy_reply(reply)
        assert all(line.strip() in reply for line in tidied.split("\n"))
        assert all(problem.reason for problem in judge(reply) + check_article(f"# 保修\n\n{tidied}", source))


def test_any_record_gives_a_page_with_one_title_and_samples_with_answers():
    draw = random.Random(1)
    for _ in range(400):
        texts = [noise(draw).strip() or "a" for _ in range(4)]
        prose = [Block("heading", texts[0].replace("\n", " "), 2), *(Block("paragraph", text) for text in texts[1:])]
        for kind, blocks in (
            ("dialogue", turns(*texts)),
            ("log", prose[1:]),
            ("article", prose),
            ("article", prose[1:]),
        ):
            if draft := draft_page(document("a", blocks, kind=kind)):
                assert [level for level, _ in headings(draft.page.article)].count(1) == 1
                assert not open_fence(draft.page.article)
            for found in extract_samples([chunk("a", blocks), chunk("b", blocks, "B")], SamplesParams()):
                assert all(message.content.strip() for sample in found.samples for message in sample.messages)


def test_work_grows_in_step_with_the_reply():
    def reply(count):
        lines = (f"QG-{n} 不含配件，售价{n}元。\n\n| QG-{n} | {n}元 |\n" for n in range(1000, 1000 + count))
        return "---\n" * count + "# 保修\n\n" + "".join(lines)

    judge(reply(1))
    assert calls(judge, reply(200)) < 4.4 * calls(judge, reply(50))


@pytest.mark.parametrize("run", RUNS)
def test_a_long_run_of_one_thing_is_refused(run):
    """A pattern that backtracks over the run takes minutes here, where all of them take seconds."""
    assert judge("# 保修\n\n保修" + run * (20_000 // len(run)) + "。")
