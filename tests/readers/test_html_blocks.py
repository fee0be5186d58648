import random
import re

import pytest

from corpusmill.core import Block, render_markdown, table_rows
from corpusmill.readers import UnreadableError
from corpusmill.readers.html_blocks import fragment_blocks


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<h2>安装<a href="#x">¶</a></h2>先接线', "## 安装\n\n先接线"),
        ("<h2>Unclosed<div>first</div><div>second</div>", "## Unclosed\n\nfirst\n\nsecond"),
        ("<p>先断电\n  再接线</p><p>power\n off</p>", "先断电再接线\n\npower off"),
        ("甲<br>乙<br> <br>丙", "甲\n乙\n\n丙"),
        ("<p>a <b>bo</b>ld&nbsp;word &lt;name&gt;</p>", "a bold word <name>"),
        ("<ruby>泵<rp>(</rp><rt>bèng</rt><rp>)</rp></ruby>房", "泵房"),
        ("a<script>x()</script><style>p{}</style><!-- note --><button>Copy</button>b", "ab"),
        ('<p hidden>a</p><p style="DISPLAY: none">b</p><p>c</p>', "c"),
        ('<div role="tabpanel" hidden>second tab</div>', "second tab"),
        ('2<sup>16</sup>, H<sub>2</sub>O, 1<sup>st</sup><sup><a href="#n">3</a></sup>', "2^16, H_2O, 1st"),
        ("run <code>a`b</code> or <code>ls</code>", "run `` a`b `` or `ls`"),
        ("<ol start=9><li><p>a</p><ul><li>b</ul><li>c<li value=2>d</ol>", "9. a\n    - b\n10. c\n2. d"),
        ("<ol type=a><li>x<li>y</ol><ol type=I start=4><li>z</ol>", "a. x\nb. y\nIV. z"),
        ("<ul><li></li></ul>after", "after"),
        ('<pre><code class="language-c">if (a)\n\tb(&amp;c);\n</code></pre>', "```c\nif (a)\n\tb(&c);\n```"),
        ('<pre><div><span class="lineno">1</span>a</div><div>&nbsp;b<br>c</div></pre>', "```\na\n b\nc\n```"),
        ('<table><tr><td class="gutter"><pre>1</pre><td><pre>x = 1</pre></table>', "```\nx = 1\n```"),
        (
            "<math display=block><mfrac><mi>a</mi><msqrt><mn>2</mn></msqrt></mfrac></math>",
            "$$\n\\frac{a}{\\sqrt{2}}\n$$",
        ),
        ('so <script type="math/tex">x<y</script>.', "so $x<y$."),
        (
            '<math><mi>x</mi><annotation encoding="application/x-tex">x_1</annotation></math><i class="katex-html">x1',
            "$x_1$",
        ),
        ("<p>\\[ a + b \\]</p>", "$$\na + b\n$$"),
        ('<?xml version="1.0"?><html><head><title/></head><body>in</body></html> after', "in after"),
        ("<table><tr><td>menu<td><table><tr><td>text</table></table>", "menu\n\ntext"),
        ("", ""),
    ],
)
def test_markup_becomes_blocks(html, markdown):
    assert render_markdown(fragment_blocks(html)) == markdown


def test_links_stay_beside_their_words():
    html = '<p><a href="/%E8%A1%A8">form</a> <a href="javascript:go()">go</a><a href="/i"><img></a></p>'
    assert fragment_blocks(html) == [Block("paragraph", "form go", links=("/表",))]


def test_merged_cells_are_carried():
    caption, title, table = fragment_blocks(
        "<table><caption>表1</caption><tr><td colspan=3>库存"
        "<tr><th rowspan=2>仓库<th colspan=2>数量<tr><th>入<th>出"
        "<tr><td rowspan=2>东区<td>1<td>a|b<tr><td colspan=2>盘点中<tr hidden><td>x<td>y"
        "<tr><td colspan=3>截至周五</table>"
    )
    assert (caption.text, title.text) == ("表1", "库存")
    assert table_rows(table) == [
        ["仓库", "数量 入", "数量 出"],
        ["东区", "1", "a|b"],
        ["东区", "盘点中", "盘点中"],
        ["截至周五", "", ""],
    ]


def test_unclosed_tags_may_nest_past_the_recursion_limit():
    assert fragment_blocks("<font>字" * 1500)[0].text == "字" * 1500


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<div>" * 2001, "too_deep"),
        ("<table><tr><th>a" + "<td colspan=1000 rowspan=0>b" * 20 + "<tr><td>c" * 1000, "too_large"),
    ],
    ids=["nesting", "spans"],
)
def test_limits(html, reason):
    with pytest.raises(UnreadableError) as error:
        fragment_blocks(html)
    assert error.value.refusal.reason == reason


@pytest.mark.parametrize("seed", range(10))
def test_no_word_is_lost_however_tags_are_mixed(seed):
    chance = random.Random(seed)
    names = ["p", "div", "ul", "ol", "li", "table", "tr", "td", "th", "caption", "pre", "code", "h2", "b", "br", "sup"]
    for _ in range(30):
        html = "".join(f"<{chance.choice(('', '', '/'))}{chance.choice(names)}> w{n} " for n in range(25))
        found = re.findall(r"w\d+", render_markdown(fragment_blocks(html)))
        assert sorted(found) == sorted(f"w{n}" for n in range(25)), html


def test_a_list_under_a_numbered_heading_is_not_nested():
    html = "<ol><li><h1>职责</h1><ol><li>接线<ul><li>拍照</li></ul></li></ol></li></ol>"
    assert [(block.kind, block.level) for block in fragment_blocks(html)] == [("heading", 1), ("item", 0), ("item", 1)]
