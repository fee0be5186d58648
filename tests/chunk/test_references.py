import random
import re
from collections import Counter

import pytest
from support.documents import document, heading, metrics, paragraph, write_params, write_shards

from corpusmill.chunk import ChunkParams, chunk_documents
from corpusmill.chunk.citations import article_number, citations, count_citations
from corpusmill.chunk.references import STAMP_DIGITS, stamp_lines
from corpusmill.core import Block, Drop, Markers, Record, Stage, make_id, read_folder
from corpusmill.core.shards import encode_rows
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
    document("解释一.md", sections("第一条 头一部"), title="关于适用《民法典》的解释（一）"),
    document("解释二.md", sections("第一条 第二部"), title="关于适用《民法典》的解释（二）"),
    document("保险法.md", sections("第十条 保险合同")),
    document("docs/安装.md", sections("开箱", "### 接线 Step\n\n接好电源")),
]


@pytest.fixture
def chunk(workspace):
    def run(records, dropped=(), shard_bytes=3000, **params):
        write_params(chunk=params)
        write_shards("in", records, target=shard_bytes)
        write_shards("ledger", dropped)
        with Stage("chunk", ChunkParams) as stage:
            chunk_documents(stage, "in", "out", "ledger")
        return list(read_folder("out", Record))

    return run


@pytest.mark.parametrize(
    ("text", "cited"),
    [
        ("详见《隐私政策》第3.2条。", ["新的期限"]),
        ("依照民法典第一千零三十四条处理。", ["个人信息"]),
        ("依照《中华人民共和国民法典》第10条第二款、第十一条。", ["处理纠纷", "特别规定"]),
        ("违反本法第十条的，予以警告。", ["自己的条文"]),
        ("参照民法典第十条第二款的规定和第十一条的规定。", ["处理纠纷", "特别规定"]),
        ("民法典第十一条另有规定的，依照本法第十条。", ["特别规定", "自己的条文"]),
        ("见民法典第十一条。其余依照第十条。", ["特别规定", "自己的条文"]),
        ("依照民法典 第 10 条处理。", ["处理纠纷"]),
        ("依照《关于适用〈民法典〉的解释（一）》第一条。", ["头一部"]),
        ("依照《关于适用《民法典》的解释（二）》第一条。", ["第二部"]),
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


def test_each_source_has_its_own_strategy(chunk):
    documents = [document(name, [paragraph(random.Random(0), 100)]) for name in ("books/a.md", "web/a.md")]
    chunks = chunk(documents, by_source={"books": {"strategy": "document"}})
    assert Counter(one.source for one in chunks) == {"books/a.md": 1, "web/a.md": 2}


def test_references_that_lead_nowhere_are_counted(chunk):
    text = (
        "见《海外细则》第七条、刑法第十条、本法第九十条和[这里](gone.md)。读过《红楼梦》与[官网](https://example.com)。"
    )
    chunks = chunk([*LIBRARY, document("a.md", sections(text, "第十条 自己的条文"))])
    assert not any("[REF" in one.text for one in chunks)
    assert metrics("chunk")["references"] == {"resolved": 0, "dangling": 4, "dangling_links": 1, "no_room": 0}


@pytest.mark.parametrize("law", ["农业保险法", "香港基本法", "日本民法", "该法"])
def test_a_law_that_is_missing_is_not_taken_for_one_with_a_like_name(chunk, law):
    chunk([*LIBRARY, document("a.md", sections(f"依照{law}第十条处理。", "第十条 自己的条文"))])
    assert [metrics("chunk")["references"][name] for name in ("resolved", "dangling")] == [0, 1]


def test_an_ordinal_is_no_citation(chunk):
    chunk([document("a.md", [*sections("先执行第 2 条语句。"), heading("2. 备份"), *sections("备份")])])
    assert set(metrics("chunk")["references"].values()) == {0}


@pytest.mark.parametrize(("date", "cited"), [("2011", []), ("2018", [2018]), ("2020-12-29", [2018]), ("2024", [2023])])
def test_a_statute_cites_the_edition_of_its_own_day(chunk, date, cited):
    editions = [document(f"公司法({year}-10-26).md", f"第五条 {year}", title="公司法") for year in (2018, 2023)]
    chunks = chunk([*editions, document(f"解释({date}).md", "第一条 依照公司法第五条处理。")])
    assert [int(one.blocks()[0].text[-4:]) for one in chunks if "[ID: " in one.text] == cited


def test_a_link_to_a_dropped_copy_leads_to_its_twin(chunk):
    kept, citing = document("new/a.md", "正文"), document("b.md", parse_markdown("见[这里](old/a.md)。").blocks)
    first, second = chunk([kept, citing], [Drop("0" * 20, "old/a.md", "duplicate", {"twin": kept.id})])
    assert f"[REF: {first.id[:10]}]" in second.text


def test_a_citation_moves_nothing_in_the_cited_document(chunk):
    def cited(chunks):
        return {one.id: one.blocks() for one in chunks if one.source != "a.md"}

    assert cited(chunk(LIBRARY)) == cited(chunk([*LIBRARY, document("a.md", "详见《隐私政策》第3.2条。")]))


def test_how_documents_are_sharded_and_what_was_cached_change_no_stamp(chunk):
    rng = random.Random(0)
    laws = [document(f"law/某法({1960 + n}).md", f"第{n % 7}条 条文{n}", title="某法") for n in range(60)]
    rows = [Record.from_blocks(make_id(n), sections(f"记录{n}"), {"source": "docs/rows.md"}) for n in range(4)]
    cites = ("依照某法第{}条。", "见《某法》第{}条。", "见[这里](rows.md)与[旧的](old{}.md)。")
    texts = (rng.choice(cites).format(rng.randrange(8)) for _ in range(30))
    citing = [document(f"docs/{n}.md", parse_markdown(text).blocks) for n, text in enumerate(texts)]
    dropped = [Drop(make_id(n), f"docs/old{n}.md", "duplicate", {"twin": laws[n].id}) for n in range(5)]
    for documents in (laws + rows + citing, laws[:-9] + rows[:-1] + citing):
        apart = chunk(documents, dropped, shard_bytes=600)
        assert sum("[REF: " in one.text for one in apart) > 20
        together = chunk(list(read_folder("in", Record)), dropped, shard_bytes=10**9)
        assert {one.id: one for one in apart} == {one.id: one for one in together}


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


def chinese(number):
    digits = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    text = "".join("零一二三四五六七八九"[int(digit)] + unit * (digit != "0") for digit, unit in digits)
    return re.sub("^一十", "十", re.sub("零+", "零", text).strip("零"))


def test_every_article_number_is_read_back():
    assert [article_number(chinese(number)) for number in range(1, 10_000)] == list(map(str, range(1, 10_000)))


def test_random_lists_of_citations_are_read_back():
    rng = random.Random(0)
    for _ in range(1000):
        text, expected = "依照", []
        for name in rng.sample(["公司法", "隐私政策", "员工手册"], rng.randint(1, 3)):
            text += f"《{name}》" + rng.choice(["", "（2020年修正）", "中", "第三章"])
            for number in rng.sample(range(1, 1300), rng.randint(1, 3)):
                text += f"第{rng.choice([chinese(number), number, f' {number} '])}条"
                text += rng.choice(["", "第二款", "第一款第（三）项", "的规定"]) + rng.choice(
                    ["、", "和", "或者", "，"]
                )
                expected.append((name, str(number)))
        assert [(one.name, one.anchor) for one in citations(Block("paragraph", text))] == expected


TEXT_PARTS = [
    *"第条《》〈〉十零千3.、款（） 节３。见\n",
    "本法",
    "之一",
    "民法典",
    "第十条",
    "第3.2条",
    "《隐私政策》",
    "²",
    "٣",
]
LINK_PARTS = [*"/.#?%()[]: \\\0", "..", "../", "docs", "安装", ".md", ".html", "%E5", "http", "//"]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_cited_every_ref_has_its_id_and_every_chunk_fits(chunk, seed):
    rng = random.Random(seed)

    def noise(parts, most):
        return "".join(rng.choices(parts, k=rng.randint(1, most)))

    blocks = [
        Block("paragraph", "文" + noise(TEXT_PARTS, 30), links=(f"[文]({noise(LINK_PARTS, 6)})",)) for _ in range(1000)
    ]
    for block in blocks:
        assert len(list(citations(block))) <= count_citations(block.text) + 1
    documents = [document(f"docs/{n}.md", blocks[n::20], title=noise(TEXT_PARTS, 3)) for n in range(20)]
    chunks = chunk([*LIBRARY, *documents], max_chars=400)
    refs, ids = (re.findall(rf"\[{name}: (\w+)\]", "".join(one.text for one in chunks)) for name in ("REF", "ID"))
    assert refs
    assert sorted(set(refs)) == sorted(ids)
    assert max(len(one.text) for one in chunks) <= 400


def test_stamping_a_line_is_stamping_its_record():
    rng, markers = random.Random(0), Markers(id='"{}\\')
    for number in range(300):
        text = "".join(rng.choices(["文", '"', "\\", "\n", '","metadata":', ","], k=rng.randrange(6)))
        record = Record(make_id(number), text, {"text": text, "metadata": text})
        stamped = stamp_lines(encode_rows([record]), markers, [record.id], {})
        record.text += f'\n"{record.id[:STAMP_DIGITS]}\\'
        assert stamped == encode_rows([record])
