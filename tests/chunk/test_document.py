import random
from collections import Counter
from itertools import pairwise

import pytest
from support.documents import document, heading, paragraph, random_block
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from corpusmill.chunk import ChunkParams
from corpusmill.chunk.document import cut_document
from corpusmill.chunk.params import WindowParams
from corpusmill.core import Block, Markers, table_block, table_rows


def cut(blocks, markers=None, **params):
    return cut_document(document("a.md", blocks, title="手册"), ChunkParams(**params), markers or Markers())


def content(blocks):
    texts = ("".join(map("".join, table_rows(b))) if b.kind == "table" else b.text for b in blocks)
    return "".join("".join(texts).split())


def word_tokenizer(folder, splitter):
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = splitter
    tokenizer.save(str(folder / "tokenizer.json"))
    return tokenizer


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(character in rest for character in part)


@pytest.mark.parametrize("seed", range(150))
def test_every_character_is_in_a_chunk_that_fits(seed):
    rng = random.Random(seed)
    blocks = [random_block(rng) for _ in range(rng.randint(1, 10))]
    limit = rng.choice([200, 300, 512, 1200, 1200, 3000])
    chunks = cut(blocks, max_chars=limit, strategy=rng.choice(["headings", "headings", "paragraphs"]))
    kept = [block for chunk in chunks for block in chunk.blocks()]
    assert not Counter(content(blocks)) - Counter(content(kept))
    assert is_subsequence(content(block for block in blocks if block.kind != "table"), content(kept))
    assert len({chunk.id for chunk in chunks}) == len(chunks)
    for chunk in chunks:
        assert len(chunk.text) + len("\n[ID: 0123456789]") <= limit
        assert chunk.text.startswith("[SECTION: ")
        assert chunk.spans[-1].kind != "heading"
        assert chunk.text.count("<CODE_START>") == chunk.text.count("<CODE_END>")


@pytest.mark.parametrize("seed", range(30))
def test_windows_and_whole_documents_hold_every_character_too(seed, tmp_path):
    rng = random.Random(seed)
    blocks = [random_block(rng) for _ in range(rng.randint(1, 6))]
    tokenizer = word_tokenizer(tmp_path, pre_tokenizers.Split(Regex(r"\S"), "isolated"))
    window = WindowParams(str(tmp_path), tokens=rng.choice([300, 2048]), overlap=rng.choice([0, 0.15, 0.5]))
    windows, whole = cut(blocks, strategy="window", window=window), cut(blocks, strategy="document")
    assert len(whole) == 1
    assert all(len(tokenizer.encode(chunk.text)) <= window.tokens for chunk in windows)
    for chunks in (windows, whole):
        assert not Counter(content(blocks)) - Counter(content(block for chunk in chunks for block in chunk.blocks()))
        assert all(chunk.spans[-1].kind != "heading" for chunk in chunks)


@pytest.mark.parametrize("seed", range(10))
def test_code_stays_with_its_lead_in_and_is_cut_between_functions(seed):
    rng = random.Random(seed)
    code = "".join(f"def f{number}():\n" + "    step()\n" * rng.randint(16, 20) for number in range(7))
    chunks = cut([paragraph(rng, 50), Block("paragraph", "代码如下："), Block("code", code)])
    assert not any(chunk.text.endswith("：") for chunk in chunks)
    assert all(block.text.startswith("def ") for chunk in chunks for block in chunk.blocks() if block.kind == "code")


def test_paragraphs_are_packed_whole():
    rng = random.Random(0)
    blocks = [paragraph(rng, 5) for _ in range(30)]
    chunks = cut(blocks, strategy="paragraphs")
    assert [block for chunk in chunks for block in chunk.blocks()] == blocks
    assert all(300 < len(chunk.text) <= 512 for chunk in chunks)


@pytest.mark.parametrize("seed", range(10))
def test_a_label_stays_with_what_it_introduces(seed):
    rng = random.Random(seed)
    labels = [Block(rng.choice(["item", "paragraph"]), f"方法{number}（推荐）") for number in range(20)]
    chunks = cut([block for label in labels for block in (label, paragraph(rng, rng.randint(3, 12)))])
    assert not any(chunk.blocks()[-1] in labels for chunk in chunks)


@pytest.mark.parametrize(
    ("metadata", "first", "opening"),
    [
        ({"title": "mysql Schema"}, [heading("`mysql` schema", 1)], "mysql Schema"),
        ({"format": "md"}, [], "part-7"),
        ({"format": "jsonl.gz", "language": "zh"}, [], "正文"),
        ({"format": "jsonl", "kind": "dialogue"}, [], "Dialogue"),
    ],
)
def test_the_path_opens_with_the_documents_name_once(metadata, first, opening):
    record = document("a/part-7.x", [*first, Block("paragraph", "好。")], **metadata)
    assert cut_document(record, ChunkParams(), Markers())[0].text.startswith(f"[SECTION: {opening}]\n")


def test_the_first_sheet_does_not_name_the_others():
    rng = random.Random(0)
    blocks = [block for name in ("Sheet1", "Sheet2") for block in (heading(name, 1), paragraph(rng, 30))]
    chunks = cut_document(document("库存.xlsx", blocks), ChunkParams(), Markers())
    assert {chunk.text.split("\n")[0] for chunk in chunks} == {"[SECTION: 库存 > Sheet1]", "[SECTION: 库存 > Sheet2]"}


@pytest.mark.parametrize("strategy", ["headings", "paragraphs", "document"])
@pytest.mark.parametrize("seed", range(10))
def test_a_speaker_who_sends_only_code_stays_with_it(strategy, seed):
    rng, blocks = random.Random(seed), []
    for _ in range(8):
        code = Block("code", "\n".join(["qlctl version"] * rng.randint(1, 40)), label="sh")
        blocks += Block("turn", "怎么查看版本？", label="客户", role="user"), Block("turn", "", label="客服"), code
    chunks = cut(blocks, strategy=strategy, max_chars=400)
    assert sum(span.label == "客服" for chunk in chunks for span in chunk.spans) == 8
    assert all(chunk.blocks()[-1].text for chunk in chunks)


def test_markers():
    blocks = [heading("安装"), heading("准备", 3), Block("item", "断电", label="3."), Block("item", "戴手套")]
    (chunk,) = cut([*blocks, Block("code", "ls", label="sh")])
    assert chunk.text == (
        "[SECTION: 手册 > 安装][SUBSECTION: 准备]\n<h2>安装</h2>\n\n<h3>准备</h3>\n\n"
        "3. [LIST]断电\n- [LIST]戴手套\n\n<CODE_START>sh\nls\n<CODE_END>"
    )
    assert chunk.metadata["headings"] == ["手册", "安装", "准备"]
    (renamed,) = cut(blocks[:1] + blocks[3:], Markers(list_item="<li>", section="§{}§"))
    assert renamed.text == "§手册 > 安装§\n<h2>安装</h2>\n\n- <li>戴手套"


def test_an_h2_starts_a_chunk_and_an_h3_only_in_a_long_section():
    rng = random.Random(0)
    sizes = {"甲": (10, 10), "乙": (10, 10), "丙": (35, 35)}
    blocks = []
    for name, (first, second) in sizes.items():
        blocks += [heading(name), paragraph(rng, first), heading(f"{name}下", 3), paragraph(rng, second)]
    assert [chunk.blocks()[0].text for chunk in cut(blocks)] == ["甲", "乙", "丙", "丙下"]


def test_small_neighbours_merge():
    rng = random.Random(0)
    assert len(cut([block for name in "甲乙丙丁" for block in (heading(name), paragraph(rng, 3))])) == 1


def test_prose_is_cut_at_sentence_ends():
    chunks = cut([paragraph(random.Random(0), 200)])
    assert all(chunk.text.endswith("。") and len(chunk.text) > 800 for chunk in chunks)


def test_a_long_table_repeats_its_header_and_keeps_its_rows_whole():
    rows = [[f"药品{number}", f"{number}毫克"] for number in range(300)]
    tables = [table_rows(chunk.blocks()[0]) for chunk in cut([table_block([["药品", "剂量"], *rows])])]
    assert len(tables) > 3
    assert all(table[0] == ["药品", "剂量"] for table in tables)
    assert [row for table in tables for row in table[1:]] == rows


def test_a_row_too_long_for_any_chunk_keeps_its_names():
    table = table_block([["药品", "说明", "剂量"], ["甲药", paragraph(random.Random(0), 80).text, "5毫克"]])
    assert cut([table])[-1].text.endswith("甲药 剂量：5毫克")


def test_long_code_is_cut_between_lines():
    lines = [f"    print({number})" for number in range(400)]
    parts = [chunk.blocks()[0] for chunk in cut([Block("code", "\n".join(lines), label="python")])]
    assert {part.label for part in parts} == {"python"}
    assert [line for part in parts for line in part.text.split("\n")] == lines


@pytest.mark.parametrize("seed", range(10))
def test_an_edit_to_the_first_section_leaves_later_chunks_alone(seed):
    rng = random.Random(seed)
    blocks = [block for n in range(40) for block in (heading(f"第{n}节"), paragraph(rng, rng.randint(2, 30)))]
    before = cut(blocks)
    blocks[1] = paragraph(rng, 100)
    assert cut(blocks)[3 - len(before) :] == before[3:]


def test_windows_overlap_and_fit(tmp_path):
    tokenizer = word_tokenizer(tmp_path, pre_tokenizers.Whitespace())
    sentences = [f"Step {number} is done." for number in range(1000)]
    window = WindowParams(str(tmp_path), tokens=400, overlap=0.15)
    chunks = cut([Block("paragraph", " ".join(sentences))], strategy="window", window=window)
    assert all(350 <= len(tokenizer.encode(chunk.text)) <= 400 for chunk in chunks[:-1])
    held = [{one for one in sentences if one in chunk.text} for chunk in chunks]
    assert set.union(*held) == set(sentences)
    assert {len(first & second) * 5 for first, second in pairwise(held)} == {60}


def test_embeddings_cut_where_the_subject_changes():
    cooking = [f"Simmer the {food} in butter with garlic and salt." for food in ("rice", "beans", "fish", "leeks")] * 2
    network = [f"The router drops {kind} packets at the firewall." for kind in ("UDP", "TCP", "DNS", "ICMP")] * 3
    chunks = cut(
        [Block("paragraph", " ".join(cooking + network))],
        strategy="embeddings",
        embedding_model="sentence-transformers/all-MiniLM-L6-v2",
        max_chars=750,
    )
    assert [chunk.blocks()[0].text for chunk in chunks] == [" ".join(cooking), " ".join(network)]
