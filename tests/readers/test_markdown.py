import random

import pytest

from corpusmill.core import render_markdown
from corpusmill.readers.markdown import parse_markdown


@pytest.mark.parametrize(
    ("source", "canonical"),
    [
        ("标题\n===\n\n* 甲\n    + 乙\n\n3) 丙\n4) 丁", "# 标题\n\n- 甲\n    - 乙\n3. 丙\n4. 丁"),
        ("**注意：**先*断电*，再 __拆__ 机", "注意：先断电，再 拆 机"),
        ("自动\n迁移 and\nso on  \n下一行", "自动迁移 and so on\n下一行"),
        ("> **警告：**\n>\n> 不要带电插拔。", "警告：不要带电插拔。"),
        ("见[手册][m]![图](data:image/png;base64,AAAA)。\n\n[m]: a.md", "见手册。"),
        ("甲<!-- 旧 -->乙\n\n<!--\n\n草稿\n\n-->\n丙", "甲乙\n\n丙"),
        ("返回 List<String>，若 a<b 且 c>d &amp; e", "返回 List<String>，若 a<b 且 c>d & e"),
        ('按 <kbd>Tab</kbd><Badge text="新"/>，得 2<sup>32</sup>', "按 Tab，得 2^32"),
        ("<ruby>路<rt>lù</rt></ruby>由器", "路由器"),
        ("损失 $a_i * b_i * c_i$，`a  *b*` 与 x_1", "损失 $a_i * b_i * c_i$，`a  *b*` 与 x_1"),
        ("**bold**text 与 un*believ*able", "boldtext 与 un*believ*able"),
        ("2*3*4 与 2 * 3，通配符 *.txt 和 *.md", "2*3*4 与 2 * 3，通配符 *.txt 和 *.md"),
        ("$$\na_1 *b*\n$$", "$$\na_1 *b*\n$$"),
        ("~~~rust,ignore\nlet  a = **b;\n~~~", "```rust\nlet  a = **b;\n```"),
        (
            "a | b\n--|--\n1 |\n`x \\| y` | 2 | 3",
            "| a | b |  |\n| --- | --- | --- |\n| 1 |  |  |\n| `x \\| y` | 2 | 3 |",
        ),
        ("1. 表：\n\n   |a|\n   |-|\n   |1|", "1. 表：\n\n| a |\n| --- |\n| 1 |"),
        ("<details>\n<summary>更多</summary>\n\n**内容**\n\n</details>\n\n<script>x()</script>", "更多\n\n内容"),
        ("<table><tr><th>a<th>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        (
            '::: tip 提示\n正文\n:::\n\n{{< copyable "sql" >}}\n\n适用于 {{{ .starter }}}',
            "提示\n\n正文\n\n适用于 starter",
        ),
        ("## 安装 {#install}\n\n见注[^1]。\n\n[^1]: 仅限室内", "## 安装\n\n见注。\n\n仅限室内"),
        ("[客服]: 您好\n\n[顾客]: 退货", "[客服]: 您好\n\n[顾客]: 退货"),
        ("$$\na\n- b\n\n=\n$$\n\n$$c$$", "$$\na\n- b\n\n=\n$$\n\n$$\nc\n$$"),
        ("in *$HOME/bin*, so put it in `$PATH` or `x`", "in $HOME/bin, so put it in `$PATH` or `x`"),
        ("规格：\na | b\n--|--\n1 | 2\n以上。", "规格：\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n\n以上。"),
        ("> |a|b|\n> |-|\n> |1|2|3|", "| a | b |  |\n| --- | --- | --- |\n| 1 | 2 | 3 |"),
        ("匹配 [^a-z] 的字符[^9]", "匹配 [^a-z] 的字符"),
        ("<div>\n见[手册][m]\n</div>\n\n[m]: a.md", "见手册"),
        ("**138**00138000，138**0013**8000，**5**GB", "13800138000，13800138000，5GB"),
        ("2**10 与 3**2", "2**10 与 3**2"),
        ("在[ADDRESS_MASKED](东门)。", "在[ADDRESS_MASKED](东门)。"),
        ("时间：3月10日\n**主持**：行政部\n议题：搬迁\n安排", "时间：3月10日\n主持：行政部\n议题：搬迁安排"),
        ("Q1：能退吗？\nA：能。\n\nQ: Why?\nA: It is\nlaw.", "Q1：能退吗？\nA：能。\n\nQ: Why?\nA: It is law."),
        ("包括：\n（一）设备；\n（二）耗材。", "包括：\n（一）设备；\n（二）耗材。"),
        ("It has two\nParts: one and\nthe other.", "It has two Parts: one and the other."),
        ('标注类型 <sup class="badge" />，或<sup></sup>', "标注类型 ，或"),
        ("原价~~100元~~80元，3~5天或7~9天", "原价~~100元~~80元，3~5天或7~9天"),
    ],
)
def test_canonical_form(source, canonical):
    assert render_markdown(parse_markdown(source).blocks) == canonical


@pytest.mark.parametrize(
    "front", ["---\ntitle: 指南\nversion: 1.10\n---", '+++\ntitle = "指南"\nversion = "1.10"\n+++']
)
def test_front_matter_becomes_fields(front):
    parsed = parse_markdown(f"{front}\n正文".replace("\n", "\r\n"))
    assert (parsed.title, parsed.fields, render_markdown(parsed.blocks)) == ("指南", {"version": "1.10"}, "正文")


def test_text_between_two_rules_is_not_front_matter():
    assert "第一段" in render_markdown(parse_markdown("---\n第一段\n\n---\n第二段").blocks)


def test_links_and_anchors_travel_with_their_block():
    (title, text) = parse_markdown("## 安装 {#setup}\n\n见[**手册**](a.md#b)。").blocks
    assert (title.label, text.links) == ("setup", ("[手册](a.md#b)",))


def test_no_mix_of_syntax_loses_plain_text():
    rng = random.Random(0)
    marks = ["# ", "\n", "\n\n", "- ", "1. ", "> ", "*", "**", "_", "`", "|", "|-|\n", "$", "\\", "&", "    ", "---"]
    for _ in range(2000):
        source = "文" + "".join(rng.choice(marks) + "文" * rng.randint(0, 1) for _ in range(12))
        assert render_markdown(parse_markdown(source).blocks).count("文") == source.count("文"), source


@pytest.mark.parametrize("fence", ["```", "~~~"])
def test_code_is_never_respelt(fence):
    code = "2*3*4\n[客服]: 您好\na|b\n-|-\n1|2|3\nend\n$$\n- x\n$$"
    assert [(block.kind, block.text) for block in parse_markdown(f"{fence}\n{code}\n{fence}").blocks] == [
        ("code", code)
    ]


@pytest.mark.parametrize(
    ("source", "title"),
    [("前言\n\n# 指南\n\n## 安装", "指南"), ("## 概述\n\n### 细节", "概述"), ("## 概述\n\n# 遗留问题", "")],
)
def test_the_title_is_never_a_late_heading(source, title):
    assert parse_markdown(source).title == title


@pytest.mark.parametrize(
    "unit", ["*", "> ", "- ", "[", "![a](", "`a", "$$\n", "$`", "|-|\n", "\n|", "<b>", "**文", "<div>\n", "[a]: b\n"]
)
def test_a_long_run_of_syntax_is_read(unit):
    assert parse_markdown(f"起\n\n{unit * 20_000}止").blocks[0].text == "起"
