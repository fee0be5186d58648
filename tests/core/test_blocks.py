import random

import pytest
from support.documents import document, random_block

from corpusmill.core import Block, render_markdown, table_block, table_rows


@pytest.mark.parametrize("seed", range(20))
def test_spans_give_the_blocks_back(seed):
    rng = random.Random(seed)
    blocks = [random_block(rng) for _ in range(12)]
    assert document("a.md", blocks).blocks() == blocks


def test_canonical_markdown():
    blocks = [
        Block("heading", "安装", 2),
        Block("item", "断电", label="1."),
        Block("item", "先拔网线", 1),
        Block("code", "```\nls", label="sh"),
        Block("turn", "你好", label="用户"),
        Block("turn", "Hello", label="Agent"),
    ]
    assert (
        render_markdown(blocks)
        == "## 安装\n\n1. 断电\n    - 先拔网线\n\n````sh\n```\nls\n````\n\n用户：你好\n\nAgent: Hello"
    )


def test_table_cells_survive_pipes_line_breaks_and_short_rows():
    table = table_block([["a|b", "c\nd"], ["\\"], ["---", ""]])
    assert table_rows(table) == [["a|b", "c d"], ["\\", ""], ["---", ""]]
