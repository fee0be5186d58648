import random
import re

import pytest
from support.documents import document, heading, metrics, paragraph, write_params, write_shards

from corpusmill.chunk import ChunkParams, chunk_documents
from corpusmill.chunk.citations import article_number, citations
from corpusmill.core import Block, Record, Stage, read_folder
from corpusmill.readers.markdown import parse_markdown


def sections(*openings):
    """Each opening in a chunk of its own."""
    rng = random.Random(openings[0])
    return [
        block
        for n, text in enumerate(openings)
        for block in (heading(f"节{n}"), *parse_markdown(text).blocks, paragraph(rng, 25))
    ]


LIBRARY = [
    document("law/总则.md", sections("第十条 处理纠纷", "第十一条 特别规定"), title="中华人民共和国民法典"),
    document("law/人格权.md", sections("第一千零三十四条 个人信息"), title="中华人民共和国民法典"),
    document("隐私政策-2023.md", sections("3.2 旧的期限"), title="隐私政策"),
    document("隐私政策-2025.md", sections("3.1 范围", "3.2 新的期限"), title="隐私政策"),
    document("docs/安装.md", sections("开箱", "### 接线 Step\n\n接好电源")),
]


@pytest.fixture
def chunk(workspace):
    def run(records, **params):
        write_params(chunk=params)
        write_shards("in", records, target=3000)
        with Stage("chunk", ChunkParams) as stage:
            chunk_documents(stage, "in", "out")
        return list(read_folder("out", Record))

    return run


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("详见《隐私政策》第3.2条。", ["新的期限"]),
        ("依照民法典第一千零三十四条处理。", ["个人信息"]),
        ("依照《中华人民共和国民法典》第10条第二款、第十一条。", ["处理纠纷", "特别规定"]),
        ("违反本法第十条的，予以警告。", ["自己的条文"]),
        ("参见《隐私政策》。", ["范围"]),
        ("先看[接线](../安装.md#接线-step)。", ["接好电源"]),
        ("先看[安装](/docs/%E5%AE%89%E8%A3%85.html)。", ["开箱"]),
    ],
)
def test_the_citing_and_the_cited_chunk_share_a_stamp(chunk, text, cited):
    chunks = chunk([*LIBRARY, document("docs/faq/a.md", sections(text, "第十条 自己的条文"), title="问答")])
    (citing,) = (one for one in chunks if "[REF: " in one.text)
    targets = [
        next(one for one in chunks if f"[ID: {ref}]" in one.text) for ref in re.findall(r"REF: (\w+)", citing.text)
    ]
    assert len(targets) == len(cited) == metrics("chunk")["references"]["resolved"]
    assert all(words in target.text for words, target in zip(cited, targets, strict=True))


def test_references_that_lead_nowhere_are_counted(chunk):
    text = (
        "见《海外细则》第七条、刑法第十条、本法第九十条和[这里](gone.md)。读过《红楼梦》与[官网](https://example.com)。"
    )
    chunks = chunk([*LIBRARY, document("a.md", sections(text, "第十条 自己的条文"))])
    assert not any("[REF" in one.text for one in chunks)
    assert metrics("chunk")["references"] == {"resolved": 0, "dangling": 4, "no_room": 0}


def test_a_citation_moves_nothing_in_the_cited_document(chunk):
    def cited(chunks):
        return {one.id: one.blocks() for one in chunks if one.source != "a.md"}

    assert cited(chunk(LIBRARY)) == cited(chunk([*LIBRARY, document("a.md", "详见《隐私政策》第3.2条。")]))


def test_stamps_never_push_a_chunk_past_its_limit(chunk):
    law = document("法.md", sections(*(f"第{number}条 条文" for number in range(1, 40))), title="某法")
    citing = document("a.md", "".join(f"依照《某法》第{number}条处理。" for number in range(1, 40)) * 3)
    chunks = chunk([law, citing], max_chars=300)
    assert max(len(one.text) for one in chunks) <= 300
    assert metrics("chunk")["references"]["no_room"] > 0


@pytest.mark.parametrize(
    ("numeral", "number"), [("十", "10"), ("二十一", "21"), ("一百零五", "105"), ("一〇三", "103")]
)
def test_chinese_numerals(numeral, number):
    assert article_number(numeral) == number


def test_any_text_can_be_searched_for_citations():
    rng = random.Random(0)
    parts = ["第", "条", "《", "》", "十", "3", ".", "本法", "、", "款", "（", "）", "之一", " ", "节", "３"]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=12))
        assert len(list(citations(Block("paragraph", text)))) <= text.count("第") + text.count("《")
